//! Features of one phrase. They are hashes of words and tag names, so they outlive any parser or knowledge base.

use tsugi_analyze::{Connective, Form, Pos, Predicate, Sentence, SubPos};
use tsugi_core::hash;
use tsugi_thesaurus::DIMENSIONS;

use super::{bucket, saturate};
use crate::{Phrase, Role, mix, spelling, vectors::is_kanji};

/// How many numbers [`measure_phrase`] gives.
pub const PHRASE_INPUTS: usize = DIMENSIONS + 32;
/// Only this many of a phrase's last words, or last modifiers, are described.
const DESCRIBED: usize = 10;

/// How a sentence says that it follows the one before it.
#[derive(Clone, Copy, Default)]
pub enum Transition {
    #[default]
    Unsaid,
    Explains,
    Turns,
    Follows,
}

impl Transition {
    pub fn of(connective: Option<Connective>) -> Transition {
        match connective {
            None => Transition::Unsaid,
            Some(Connective::Explains) => Transition::Explains,
            Some(Connective::Turns) => Transition::Turns,
            Some(Connective::Follows(..)) => Transition::Follows,
        }
    }
}

/// Adds the hashed features that tell which content word a phrase has to `keys`, the word itself first.
pub fn describe_word(phrase: &Phrase, sentence: &Sentence, keys: &mut Vec<u64>) {
    let head = spelling(&sentence.words[phrase.shape.head]);
    let mut add = |template: u8, value: u64| keys.push(mix(template.into(), value));
    add(b'w', hash(head));
    add(b'z', phrase.text.chars().next_back().map_or(0, u64::from));
    head.chars().filter(|&character| is_kanji(character)).take(3).for_each(|character| add(b'j', character.into()));
}

/// Adds the other hashed features of a phrase to `keys`.
pub fn describe_phrase(
    phrases: &[Phrase],
    position: usize,
    sentence: &Sentence,
    predicate: Option<&Predicate>,
    keys: &mut Vec<u64>,
) {
    let phrase = &phrases[position];
    let shape = &phrase.shape;
    let start = phrases.len() - sentence.phrases.len();
    let words = sentence.phrases[position - start].words.clone();
    let head = &sentence.words[shape.head];
    let mut add = |template: u8, value: u64| keys.push(mix(template.into(), value));
    let ending = shape.ending as u64;

    add(b'p', mix(head.pos as u64, head.subpos as u64));
    add(b't', shape.tail);
    add(b'e', mix(ending, u64::from(shape.predicate) * 2 + u64::from(shape.nominal)));
    add(
        b'd',
        mix(
            phrase.dependency as u64,
            phrase.parent.map_or(0, |parent| 1 + u64::from(phrases[parent].bunsetsu == phrase.bunsetsu)),
        ),
    );
    add(b'g', phrase.parent.map_or(0, |parent| bucket(parent - position, 5)) as u64);
    add(b'r', phrase.rank.map_or(0, |rank| 1 + bucket(rank / 64, 9)) as u64);
    add(b'i', mix(bucket(position - start, 3) as u64, u64::from(phrase.sentence == 0)));
    add(b'n', phrase.namesake.map_or(0, |earlier| 1 + u64::from(phrases[earlier].sentence == phrase.sentence)));
    add(b'c', mix(bucket(position - phrase.compound, 2) as u64, bucket(phrase.children.len(), 3) as u64));
    add(b's', mix(script(&phrase.text), bucket(phrase.text.chars().count(), 4) as u64));
    if phrase.quotation != 0 {
        add(b'q', 0);
    }
    if shape.pronoun {
        add(b'P', mix(phrase.spelling, ending));
    }
    if shape.pronoun || phrase.parent.is_none() {
        add(b'C', mix(phrase.transition as u64, ending));
    }
    shape.categories.iter().for_each(|category| add(b'k', category as u64));
    for index in words.rev().take(DESCRIBED) {
        let word = &sentence.words[index];
        if index != shape.head && word.subpos != SubPos::空白 {
            add(if index < shape.head { b'<' } else { b'>' }, mix(hash(spelling(word)), word.pos as u64));
            if word.pos == Pos::接尾辞 {
                add(b'x', word.subpos as u64);
                word.categories.iter().for_each(|category| add(b'k', category as u64));
            }
        }
        if word.form != Form::None {
            add(b'f', word.form as u64);
        }
    }
    for &child in phrase.children.iter().rev().take(DESCRIBED) {
        add(b'm', mix(phrases[child].shape.ending as u64, u64::from(shape.predicate)));
    }
    if let Some(predicate) = predicate {
        add(b'V', mix(predicate.voice as u64, u64::from(predicate.potential)));
        add(b'M', mix(predicate.modality as u64, predicate.benefactive as u64));
        add(b'K', mix(predicate.kind as u64, u64::from(predicate.negated)));
    }
}

/// The scripts that a word is written in, a bit for each.
fn script(text: &str) -> u64 {
    let bit = |character: char| match character {
        'ぁ'..='ゖ' => 1,
        'ァ'..='ヾ' => 2,
        _ if is_kanji(character) => 4,
        _ if character.is_numeric() => 8,
        _ => 16,
    };
    text.chars().fold(0, |bits, character| bits | bit(character))
}

/// A phrase's word vector unless that is `hidden`, its word's habits, and how often its frames fill each slot.
pub fn measure_phrase(phrase: &Phrase, hidden: bool) -> [f32; PHRASE_INPUTS] {
    let mut inputs = [0.0; PHRASE_INPUTS];
    let (vector, rest) = inputs.split_at_mut(DIMENSIONS);
    let (habits, frames) = rest.split_at_mut(phrase.habits.len());
    habits.copy_from_slice(&phrase.habits.map(|habit| f32::from(habit) * (1.0 / 12.0)));
    if !hidden {
        vector.copy_from_slice(&phrase.named.vector.0.map(|value| f32::from(value) * (1.0 / 80.0)));
    }
    if let Some(valence) = &phrase.verbal {
        frames[0] = saturate(valence.count, 100.0);
        for &role in &Role::ALL[..=Role::To as usize] {
            frames[1 + role as usize] = valence.shares[role as usize].sqrt();
            let slot = phrase.usage().and_then(|usage| usage.slot(role));
            frames[6 + role as usize] = slot.map_or(0.0, |slot| slot.share.sqrt());
        }
    }
    if let Some(valence) = &phrase.nominal {
        frames[11] = saturate(valence.count, 30.0);
        // A noun that is rare, yet often has a modifier, needs one.
        frames[12] = saturate(valence.count * phrase.rank.unwrap_or(0) as f32, 200_000.0);
        frames[13] = 1.0;
    }
    inputs
}
