//! What raw text tells of words: their spellings, senses, classes and attachments.

mod clusters;
mod senses;

use std::cmp::Reverse;

use anyhow::Result;
use foldhash::HashMap;
use tsugi_analyze::{
    Pos, Sentence, SubPos,
    analyzer::{
        Analyzer, Worker,
        lexicon::Headword,
        preferences::{ANY, Preference, Preferences},
    },
    format::sentences,
};

use tsugi_input::Source;

use super::stock::Stock;

/// The links between neighbours inside a bunsetsu, which no particle or form has.
const NEXT: u32 = u32::MAX;
/// How many triples are kept for the parser, the commonest first.
const MOST_PREFERENCES: usize = 600_000;

/// A modifier, its link and its head, by their keys.
type Triple = [u32; 3];

/// The counts from raw text.
#[derive(Default)]
pub struct Survey {
    /// By the key of the lemma.
    spellings: HashMap<u32, u64>,
    /// The same in modern text alone.
    modern: HashMap<u32, u64>,
    triples: HashMap<Triple, u32>,
}

impl Survey {
    /// Parses text by a model in which kana still stands for itself.
    pub fn add(&mut self, analyzer: &Analyzer, source: &Source, is_modern: bool) -> Result<()> {
        let text = source.documents()?.map(|piece| Ok(piece?.text));
        let state = || (analyzer.worker(), Sentence::default());
        let read = |(worker, sentence): &mut (Worker, Sentence), text: String| {
            let mut found = (Vec::new(), Vec::new());
            for line in text.lines() {
                for bytes in sentences(line) {
                    worker.parse(&line[bytes], sentence);
                    observe(worker, sentence, &mut found.0, &mut found.1);
                }
            }
            Ok(found)
        };
        tsugi_flow::ordered(text, state, read, |(spellings, triples)| {
            for key in spellings {
                *self.spellings.entry(key).or_default() += 1;
                if is_modern {
                    *self.modern.entry(key).or_default() += 1;
                }
            }
            for triple in triples {
                let count = self.triples.entry(triple).or_default();
                *count = count.saturating_add(1);
            }
            Ok(())
        })
    }

    /// Sets the shares, representative spellings, clusters and preferences of a stock.
    pub fn inform(self, stock: &mut Stock) {
        let mut triples: Vec<(Triple, u32)> = self.triples.into_iter().collect();
        triples.sort_unstable();
        senses::share_out(&mut stock.headwords, &self.spellings, &triples);
        senses::respell(&mut stock.headwords, &self.modern);
        for word in &mut stock.headwords {
            let count = self.spellings.get(&Headword::key_of(&word.lemma, word.pos));
            word.frequency = count.map_or(0, |count| count.ilog2() as u8 + 1);
        }
        let keys: HashMap<u32, u32> = (stock.headwords.iter().filter(|word| word.is_usual_sense()))
            .map(|word| (Headword::key_of(&word.lemma, word.pos), word.key()))
            .collect();
        let rekey = |key: u32| keys.get(&key).copied().unwrap_or(key);
        let triples = summed(triples.into_iter().map(|([a, link, b], count)| ([rekey(a), link, rekey(b)], count)));
        let clusters = clusters::cluster(&triples);
        for word in &mut stock.headwords {
            let is_open = word.has_homophones() && !word.is_usual_sense();
            let key = if is_open { Headword::key_of(&word.lemma, word.pos) } else { word.key() };
            word.cluster = clusters.get(&key).copied().unwrap_or(0);
        }
        stock.preferences = Preferences::table(&preferences(triples));
    }
}

fn observe(worker: &Worker, sentence: &Sentence, spellings: &mut Vec<u32>, triples: &mut Vec<Triple>) {
    let (units, tokens) = (worker.units(), worker.tokens());
    for (at, word) in sentence.words.iter().enumerate() {
        // The verbs of という and について say nothing of how 言う and 付く are spelled.
        let before = sentence.words.get(at.wrapping_sub(1)).filter(|before| before.subpos == SubPos::格助詞);
        let is_particle = word.pos == Pos::動詞
            && before.is_some_and(|before| {
                matches!((&*before.lemma, &*word.lemma), ("と", "いう") | ("に", "つく" | "よる" | "おく" | "とる"))
            });
        if !is_particle {
            spellings.push(Headword::key_of(&word.lemma, word.pos));
        }
    }
    for (unit, bunsetsu) in units.iter().zip(&sentence.bunsetsu) {
        if let Some(head) = bunsetsu.head.filter(|head| head.reliable) {
            triples.push([unit.content.key, unit.link(), units[head.index].content.key]);
        }
        let words = &tokens[unit.words.start..unit.words.end.min(unit.content_at + 2)];
        triples.extend(words.array_windows().map(|[first, second]| [first.key, NEXT, second.key]));
    }
}

/// The total of each distinct key, in order.
fn summed<K: Ord + Copy>(counts: impl Iterator<Item = (K, u32)>) -> Vec<(K, u32)> {
    let mut counts: Vec<_> = counts.collect();
    counts.sort_unstable();
    counts.dedup_by(|later, kept| {
        let same = later.0 == kept.0;
        kept.1 = kept.1.saturating_add(if same { later.1 } else { 0 });
        same
    });
    counts
}

/// The mutual information of each modifier with its head, given the link, and of each link with its head.
fn preferences(mut triples: Vec<(Triple, u32)>) -> Vec<(Triple, Preference)> {
    triples.retain(|([_, link, _], _)| *link != NEXT);
    let totals = |keep: [bool; 3]| -> HashMap<Triple, u32> {
        let kept = |triple: Triple| std::array::from_fn(|at| if keep[at] { triple[at] } else { ANY });
        summed(triples.iter().map(|&(triple, count)| (kept(triple), count))).into_iter().collect()
    };
    let (by_modifier, by_head) = (totals([true, true, false]), totals([false, true, true]));
    let (links, heads) = (totals([false, true, false]), totals([false, false, true]));
    let all: f64 = triples.iter().map(|&(_, count)| u64::from(count)).sum::<u64>() as f64;
    let of = |totals: &HashMap<Triple, u32>, triple: Triple| f64::from(totals[&triple]);
    let pairs = triples.iter().filter(|(_, count)| *count > 1).map(|&([a, link, b], count)| {
        let expected = of(&by_modifier, [a, link, ANY]) * of(&by_head, [ANY, link, b]) / of(&links, [ANY, link, ANY]);
        ([a, link, b], count, libm::log2(f64::from(count) / expected) + 4.0)
    });
    let cases = by_head.iter().filter(|(_, count)| **count > 1).map(|(&[_, link, b], &count)| {
        let expected = of(&links, [ANY, link, ANY]) * of(&heads, [ANY, ANY, b]) / all;
        ([ANY, link, b], count, 1.5 * libm::log2(f64::from(count) / expected) + 9.0)
    });
    let mut found: Vec<_> = pairs.chain(cases).collect();
    found.sort_unstable_by_key(|&(triple, count, _)| (Reverse(count), triple));
    let preference = |count: u32, affinity: f64| Preference {
        magnitude: (count.ilog2() + 1).min(15) as u8,
        affinity: affinity.clamp(1.0, 15.0) as u8,
    };
    found
        .into_iter()
        .take(MOST_PREFERENCES)
        .map(|(triple, count, affinity)| (triple, preference(count, affinity)))
        .collect()
}
