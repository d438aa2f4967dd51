//! Treebank sentences with some of their words respelled in hiragana, as chat and children's books have them.

use tsugi_analyze::{Pos, Sentence, SubPos, Word};

use super::stock::Stock;
use crate::random::Random;

/// The words of a sentence, with at least one respelled. It has no phrases.
pub fn respelled(sentence: &Sentence, stock: &Stock, random: &mut Random) -> Option<Sentence> {
    let mut variant = Sentence::default();
    let pos_at = |at: usize| sentence.words.get(at).map(|word| word.pos);
    for (at, word) in sentence.words.iter().enumerate() {
        let stands_alone =
            pos_at(at + 1) == Some(Pos::助詞) && !matches!(pos_at(at.wrapping_sub(1)), Some(Pos::名詞 | Pos::接頭辞));
        let chance_in_8 = match word.pos {
            Pos::動詞 | Pos::形容詞 | Pos::副詞 => 5,
            Pos::名詞 if stands_alone && word.subpos != SubPos::サ変名詞 && word.reading.chars().count() > 1 => 2,
            _ => 0,
        };
        let in_kana = (random.bits() % 8 < chance_in_8).then(|| stock.lemma_in_kana(word)).flatten();
        let start = variant.text.len();
        variant.text.push_str(if in_kana.is_some() { &word.reading } else { sentence.surface(word) });
        let lemma = in_kana.unwrap_or_else(|| word.lemma.clone());
        variant.words.push(Word { bytes: start..variant.text.len(), lemma, ..word.clone() });
    }
    (variant.text != sentence.text).then_some(variant)
}
