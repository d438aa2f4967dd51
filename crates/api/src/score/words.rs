//! What the words of two texts say, where no entry does.

use anyhow::Result;
use tsugi_ingest::association::{Text, Word, Words};

use super::Evidence;

/// A word in this share of all sentences counts half as much as a rare one.
const COMMON: f32 = 0.003;
/// A corpus is half believed about a word that it has this often.
const HALF_BELIEVED: f32 = 10.0;

/// A text's words as one corpus knows them.
struct Known<'a> {
    /// Each with its weight.
    words: Vec<(&'a str, Word<'a>, f32)>,
    earliness: f32,
    /// From 0 to 1, how well the corpus knows the text.
    belief: f32,
}

impl<'a> Known<'a> {
    fn new(text: &'a Text, source: &'a Words) -> Result<Known<'a>> {
        let mut known = Known { words: Vec::new(), earliness: 0.0, belief: 0.0 };
        for name in &text.words {
            let Some(word) = source.get(name)? else { continue };
            if text.main.as_ref().is_some_and(|(_, predicate)| predicate == name) {
                known.earliness = word.earliness;
            }
            known.belief += word.count / (word.count + HALF_BELIEVED) / text.words.len() as f32;
            let weight = COMMON / (COMMON + word.share);
            known.words.push((name, word, weight));
        }
        let total: f32 = known.words.iter().map(|(_, _, weight)| weight).sum();
        known.words.iter_mut().for_each(|(_, _, weight)| *weight /= total);
        Ok(known)
    }

    fn polarity(&self) -> f32 {
        libm::tanhf(self.words.iter().map(|(_, word, _)| word.polarity).sum())
    }
}

/// The evidence of words, averaged over the corpora by how well each knows the texts.
pub fn compare(first: &Text, second: &Text, sources: &[Words]) -> Result<Evidence> {
    let read = |source| anyhow::Ok([Known::new(first, source)?, Known::new(second, source)?]);
    let readings: Vec<_> = sources.iter().map(read).collect::<Result<_>>()?;
    let belief = |[first, second]: &[Known; 2]| (first.belief * second.belief).powi(2);
    let total: f32 = readings.iter().map(belief).sum();
    let mut evidence = Evidence::default();
    for reading in readings.iter().filter(|reading| belief(reading) > 0.0) {
        let ([first, second], share) = (reading, belief(reading) / total);
        for (name, word, weight) in &first.words {
            for (other_name, other, other_weight) in &second.words {
                let weight = share * weight * other_weight;
                if name == other_name {
                    evidence.overlap += weight;
                } else {
                    evidence.relatedness += weight * word.relatedness(other);
                    evidence.attraction += weight * word.attraction(other);
                    evidence.order += weight * word.precedes(other);
                }
            }
        }
        evidence.earliness += share * (first.earliness - second.earliness);
        evidence.agreement += share * first.polarity() * second.polarity();
    }
    Ok(evidence)
}
