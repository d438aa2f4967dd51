//! What lists of ordered pairs teach about which event follows which, whatever the corpus says.
//!
//! It is a linear model of hashed features: the form of each event, and the words and kanji of one beside the other's.

use anyhow::{Result, ensure};
use tsugi_analyze::Marker;
use tsugi_core::hash;
use tsugi_store::model::{Model, ModelWriter, Section};

use super::Text;

const KIND: &str = "prior";
/// It changes whenever the features do.
const VERSION: u32 = 1;

/// The most words, and the most kanji, that are taken from the end of a text.
const CROSSED: usize = 12;

/// What the prior reads of one text.
#[derive(Default)]
pub struct Cues {
    form: Vec<(u64, f32)>,
    words: Vec<u64>,
    kanji: Vec<u64>,
}

impl Cues {
    /// The cues of a text.
    pub fn new(text: &Text) -> Cues {
        let words = text.words.iter().rev().take(CROSSED);
        let mut cues = Cues { words: words.clone().map(hash).collect(), ..Cues::default() };
        for kanji in words.flat_map(|word| word.chars()).filter(|&c| c >= '一').map(u64::from) {
            if cues.kanji.len() < CROSSED && !cues.kanji.contains(&kanji) {
                cues.kanji.push(kanji);
            }
        }
        let Some((main, _)) = &text.main else { return cues };
        let (printed, word) = (&main.printed, hash(&main.printed));
        let cases = main.arguments.iter().fold(0, |cases, argument| match argument.marker {
            Marker::Case(case) => cases | 1 << case as u64,
            _ => cases,
        });
        let form = [main.kind as u8, main.voice as u8, main.negated.into(), main.potential.into()];
        let mut put = |kind, cue, value| cues.form.push((mix(kind, cue), value));
        put(1, word, 1.0);
        put(2, hash(form), 1.0);
        put(3, cases, 1.0);
        put(4, mix(word, cases), 0.5);
        printed.chars().filter(|&c| c >= '一').take(CROSSED).for_each(|kanji| put(5, kanji.into(), 0.5));
        printed.char_indices().rev().take(3).for_each(|(start, _)| put(6, hash(&printed[start..]), 0.5));
        let nouns = main.arguments.iter().rev().map(|argument| hash(&argument.noun.head));
        nouns.clone().take(2).for_each(|noun| put(7, noun, 0.7));
        nouns.take(1).for_each(|closest| put(8, mix(word, closest), 0.7));
        cues
    }
}

fn mix(a: u64, b: u64) -> u64 {
    (a.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29) ^ b).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

/// The model, read in place.
pub struct Prior(Section<i8>);

impl Prior {
    /// How many weights it has.
    pub const WEIGHTS: usize = 1 << 22;
    /// A weight is a whole number of these.
    const STEP: f32 = 1.0 / 24.0;

    /// Opens a `prior` model.
    pub fn new(model: &Model) -> Result<Prior> {
        model.require(KIND, VERSION)?;
        let weights = model.section("weights")?;
        ensure!(weights.len() == Prior::WEIGHTS, "the prior model is damaged");
        Ok(Prior(weights))
    }

    /// The model file of [`Prior::WEIGHTS`] weights.
    pub fn write(weights: &[f32]) -> Vec<u8> {
        let steps: Vec<_> = weights.iter().map(|weight| libm::roundf(weight / Prior::STEP) as i8).collect();
        let mut writer = ModelWriter::new(KIND, VERSION);
        writer.add("weights", &steps);
        writer.finish()
    }

    /// Gives each feature of an ordered pair, as the number of its weight and its value.
    pub fn features(first: &Cues, second: &Cues, mut take: impl FnMut(usize, f32)) {
        let mut put = |kind, cue, value| take((mix(kind, cue) >> 32) as usize % Prior::WEIGHTS, value);
        for (position, cues) in [(1, first), (2, second)] {
            cues.form.iter().for_each(|&(cue, value)| put(position, cue, value));
        }
        for (earlier, later, weight) in [(&first.words, &second.words, 1.5), (&first.kanji, &second.kanji, 1.0)] {
            let value = weight / ((earlier.len() * later.len()) as f32).sqrt().sqrt();
            for (a, b) in earlier.iter().flat_map(|&a| later.iter().map(move |&b| (a, b))) {
                put(3, mix(a, b), value);
                put(4, if a == b { weight.to_bits().into() } else { mix(a.min(b), a.max(b)) }, value);
            }
        }
    }

    /// Above zero if the second text is more like what follows the first than the lists' other events are.
    pub fn of(&self, first: &Cues, second: &Cues) -> f32 {
        let (weights, mut sum) = (&*self.0, 0.0);
        Prior::features(first, second, |weight, value| sum += f32::from(weights[weight]) * value);
        sum * Prior::STEP
    }
}
