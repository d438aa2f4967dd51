//! Word vectors from raw text, for every kind of word: from its neighbours, its dependencies and its function words.

use std::cmp::Reverse;

use anyhow::{Result, ensure};
use foldhash::HashMap;
use tsugi_analyze::{Sentence, analyzer::Analyzer, format};
use tsugi_core::hash;
use tsugi_input::Source;
use tsugi_resolve::{Ending, Habits, Index, KIND, Shape, VERSION, Vectors, mix};
use tsugi_store::{
    Bytes,
    model::{Model, ModelWriter},
};
use tsugi_thesaurus::Vector;

use crate::thesaurus::vectors::factorize;

/// How many of the commonest words have vectors.
const WORDS: usize = 55_000;
/// A word or a context needs this many occurrences.
const FEWEST: usize = 6;
/// Only this many contexts of a word are kept, which bounds memory.
const MOST: usize = 40_000;
/// How many phrases on each side are neighbours.
const WINDOW: usize = 2;
/// How many phrases back a modifier, or an earlier use of the same word, is looked for.
const RECENT: usize = 30;
const HABITS: usize = size_of::<Habits>();

/// Learns word vectors from raw text.
pub fn learn_vectors(text: &[Source], analyzer: &Analyzer) -> Result<Vectors> {
    let mut contexts = Contexts::default();
    for source in text {
        tsugi_flow::ordered(
            tsugi_flow::batches(source.documents()?, 1 << 16, |piece| piece.text.len()),
            || (analyzer.worker(), Sentence::default()),
            |(worker, sentence), pieces| {
                let mut seen = Observations::default();
                for line in pieces.iter().flat_map(|piece| piece.text.lines()) {
                    for range in format::sentences(line) {
                        worker.parse(&line[range], sentence);
                        seen.add(sentence);
                    }
                }
                Ok(seen)
            },
            |seen| {
                contexts.add(&seen);
                Ok(())
            },
        )?;
    }
    let (words, vectors, habits) = contexts.factorize();
    ensure!(!words.is_empty(), "the text is too short to learn word vectors from");
    let mut writer = ModelWriter::new(KIND, VERSION);
    Vectors::write(&mut writer, Index::of(&words).slots(), &vectors, &habits);
    Vectors::new(&Model::new(Bytes::copy_of("the word vectors", &writer.finish()))?)
}

/// What a stretch of text shows of its words, which are hashes.
#[derive(Default)]
struct Observations {
    /// Each word of the text, with the habits that it shows there and the number of its contexts.
    uses: Vec<(u64, [bool; HABITS], usize)>,
    contexts: Vec<u64>,
}

impl Observations {
    fn add(&mut self, sentence: &Sentence) {
        let shapes: Vec<_> = sentence.phrases.iter().map(|phrase| Shape::of(sentence, phrase.words.clone())).collect();
        let words: Vec<_> = shapes.iter().map(|shape| hash(shape.word(sentence))).collect();
        let parent = |index: usize| sentence.phrases[index].head.map(|head| head.index);
        for (index, (shape, &word)) in shapes.iter().zip(&words).enumerate() {
            let start = self.contexts.len();
            let children = || (0..index).rev().take(RECENT).filter(|&child| parent(child) == Some(index));
            let dependency =
                |side, below: usize, other: usize| mix(mix(side, shapes[below].ending as u64), words[other]);
            self.contexts.push(mix(1, shape.tail));
            self.contexts.extend(parent(index).map(|parent| dependency(2, index, parent)));
            self.contexts.extend(children().map(|child| dependency(3, child, child)));
            self.contexts
                .extend(words[..index].iter().rev().take(WINDOW).chain(words[index + 1..].iter().take(WINDOW)));

            let has = |ending| children().any(|child| shapes[child].ending == ending && !shapes[child].pronoun);
            let habits = [
                has(Ending::Ga),
                has(Ending::Wo),
                has(Ending::Ni),
                has(Ending::No),
                has(Ending::Wa),
                has(Ending::Plain),
                has(Ending::Bare),
                has(Ending::Quotation),
                children().any(|child| shapes[child].pronoun && shapes[child].ending == Ending::Bare),
                children().next().is_none(),
                matches!(shape.ending, Ending::Ga | Ending::Wa),
                shape.ending == Ending::Wo,
                shape.ending == Ending::No,
                shape.ending == Ending::Bare,
                shape.predicate,
                self.uses.iter().rev().take(RECENT).any(|&(earlier, ..)| earlier == word),
            ];
            self.uses.push((word, habits, self.contexts.len() - start));
        }
    }
}

/// What the text has shown of one word.
#[derive(Default)]
struct Tally {
    uses: usize,
    habits: [usize; HABITS],
    /// The number of its contexts.
    seen: usize,
    /// A sample of them, which depends on the order of the text and on nothing else.
    kept: Vec<u32>,
}

/// The contexts of each word.
#[derive(Default)]
struct Contexts {
    numbers: HashMap<u64, u32>,
    words: HashMap<u64, Tally>,
}

impl Contexts {
    fn add(&mut self, observations: &Observations) {
        let mut contexts = observations.contexts.iter();
        for &(word, habits, count) in &observations.uses {
            let tally = self.words.entry(word).or_default();
            tally.uses += 1;
            tally.habits.iter_mut().zip(habits).for_each(|(sum, shown)| *sum += usize::from(shown));
            let Tally { seen, kept, .. } = tally;
            for &context in contexts.by_ref().take(count) {
                *seen += 1;
                // Reservoir sampling, so that every file counts alike.
                let place = if kept.len() < MOST { kept.len() } else { mix(word, *seen as u64) as usize % *seen };
                if place < MOST {
                    let next = self.numbers.len() as u32;
                    let number = *self.numbers.entry(context).or_insert(next);
                    if place == kept.len() { kept.push(number) } else { kept[place] = number }
                }
            }
        }
    }

    /// The hashes of the commonest words, their vectors and their habits.
    fn factorize(self) -> (Vec<u64>, Vec<Vector>, Vec<Habits>) {
        let mut words: Vec<_> = self.words.into_iter().filter(|(_, tally)| tally.uses >= FEWEST).collect();
        words.sort_unstable_by_key(|(word, tally)| (Reverse(tally.uses), *word));
        words.truncate(WORDS);
        let (words, mut tallies): (Vec<_>, Vec<_>) = words.into_iter().unzip();
        let mut totals = vec![0; self.numbers.len()];
        tallies.iter().flat_map(|tally| &tally.kept).for_each(|&context| totals[context as usize] += 1);
        let mut next = 0..;
        let columns: Vec<_> = totals.iter().map(|&total| if total >= FEWEST { next.next() } else { None }).collect();
        let count = |tally: &mut Tally| {
            tally.kept.sort_unstable();
            let runs = tally.kept.chunk_by(u32::eq);
            runs.filter_map(|run| Some((columns[run[0] as usize]?, run.len() as f32))).collect()
        };
        let vectors = factorize(&tallies.iter_mut().map(count).collect());
        // Coarse numbers compress to half the size.
        let coarse = |vector: Vector| Vector(vector.0.map(|value| ((i16::from(value) + 4).min(127) & !7) as i8));
        let habits = |tally: &Tally| tally.habits.map(|count| (225 * count / tally.uses).isqrt() as u8);
        (words, vectors.into_iter().map(coarse).collect(), tallies.iter().map(habits).collect())
    }
}
