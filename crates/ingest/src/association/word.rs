//! A word's record in the sealed file.
//!
//! It is the word's number in two bytes, four numbers of one byte, the vector at two bits an axis, and then a varint for
//! each partner: the step from the last partner's number, above four bits that say about how often each came first.

use anyhow::{Context, Result};
use foldhash::HashMap;
use tsugi_core::{hash, lanes::dot};
use tsugi_flow::Sides;
use tsugi_store::{KnowledgeBase, Table};

use super::vectors::{DIMENSIONS, SCALE, Vector};
use crate::{plan::TABLES, record::append};

/// The table's name holds its version: a file with another has no words for this release.
pub const TABLE: &str = "words-1";

/// The four values that lose least of a normal distribution, and the bound between the inner and the outer two.
const LEVELS: [f32; 4] = [-1.510, -0.453, 0.453, 1.510];
const OUTER: f32 = 0.982;
/// The counts that two bits stand for, once the larger of two counts is scaled down to the last.
const MEETINGS: [f32; 4] = [0.0, 1.0, 3.0, 8.0];
/// The steps of a one-byte number in a unit, for logarithms of counts and for log odds.
const COARSE: f32 = 6.0;
const FINE: f32 = 32.0;

/// What is known of a word by itself.
pub struct Facts {
    pub id: u16,
    pub count: u64,
    pub share: f32,
    pub polarity: f32,
    pub earliness: f32,
}

pub fn write(facts: &Facts, vector: &Vector, partners: impl Iterator<Item = (u16, [usize; 2])>, out: &mut Vec<u8>) {
    out.extend(facts.id.to_le_bytes());
    let logarithms = [facts.count as f32, facts.share].map(|number| libm::logf(number) * COARSE);
    let odds = [facts.polarity, facts.earliness].map(|odds| odds * FINE);
    out.extend([logarithms, odds].as_flattened().iter().map(|&number| libm::roundf(number) as i8 as u8));
    let outer = OUTER * SCALE / (DIMENSIONS as f32).sqrt();
    let level = |&x: &i8| [-outer, 0.0, outer].iter().filter(|&&bound| f32::from(x) >= bound).count() as u8;
    out.extend(vector.chunks(4).map(|axes| axes.iter().rev().fold(0, |byte, x| byte << 2 | level(x))));
    let mut last = 0;
    for (partner, counts) in partners {
        let scale = (MEETINGS[3] / counts[0].max(counts[1]) as f32).min(1.0);
        let level = |count| MEETINGS.array_windows().filter(|[a, b]| count as f32 * scale >= a.midpoint(*b)).count();
        let [first, second] = counts.map(|count| level(count) as u32);
        append(out, &(u32::from(partner - last) << 4 | first << 2 | second));
        last = partner;
    }
}

/// The words of a knowledge base. One that was not built from a corpus has none.
#[derive(Clone)]
pub struct Words(Table);

impl Words {
    /// The words of a knowledge base.
    pub fn new(knowledge_base: &KnowledgeBase) -> Words {
        Words(knowledge_base.table(TABLE))
    }

    /// A word as [`Terms`](super::Terms) gives it, unless it is too rare.
    pub fn get(&self, word: &str) -> Result<Option<Word<'_>>> {
        let read =
            |record| Word::read(record).with_context(|| format!("the knowledge base's record of {word} is cut short"));
        self.0.get(word)?.map(read).transpose()
    }
}

/// The same words while the corpus is being mined. There are at most 65,535.
pub struct LoadedWords(HashMap<u64, Box<[u8]>>);

impl LoadedWords {
    pub fn load(sides: &dyn Sides) -> Result<LoadedWords> {
        let (mut words, prefix) = (HashMap::default(), format!("{TABLE}\0"));
        sides.for_each(TABLES, &mut |key, record| {
            words.extend(key.strip_prefix(prefix.as_bytes()).map(|word| (hash(word), record.into())));
            Ok(())
        })?;
        Ok(LoadedWords(words))
    }

    pub fn get(&self, word: &str) -> Option<Word<'_>> {
        Word::read(self.0.get(&hash(word))?)
    }
}

/// What a corpus says about a word.
#[derive(Clone)]
pub struct Word<'a> {
    id: u16,
    /// Roughly how many sentences have it.
    pub count: f32,
    /// Roughly what share of the sentences have it.
    pub share: f32,
    /// Above zero if it goes with good things, and below if with bad ones.
    pub polarity: f32,
    /// The log odds that it is in the earlier of two clauses.
    pub earliness: f32,
    vector: [f32; DIMENSIONS],
    partners: &'a [u8],
}

impl<'a> Word<'a> {
    fn read(record: &'a [u8]) -> Option<Word<'a>> {
        let (id, rest) = record.split_first_chunk()?;
        let (numbers, rest) = rest.split_first_chunk::<4>()?;
        let (axes, partners) = rest.split_first_chunk::<{ DIMENSIONS / 4 }>()?;
        let [count, share, polarity, earliness] = numbers.map(|byte| f32::from(byte as i8));
        let vector = std::array::from_fn(|axis| LEVELS[usize::from(axes[axis / 4] >> (axis % 4 * 2) & 3)]);
        let length = dot(&vector, &vector).sqrt();
        Some(Word {
            id: u16::from_le_bytes(*id),
            count: libm::expf(count / COARSE),
            share: libm::expf(share / COARSE),
            polarity: polarity / FINE,
            earliness: earliness / FINE,
            vector: vector.map(|x| x / length),
            partners,
        })
    }

    /// How much two words belong to the same scenes: about 0 for unrelated words, and over 0.3 for close ones.
    pub fn relatedness(&self, other: &Word) -> f32 {
        dot(&self.vector, &other.vector)
    }

    /// About how often this word's clause comes before the other's, and how often after, up to a few times.
    pub fn meetings(&self, other: &Word) -> [f32; 2] {
        if self.id < other.id {
            let [before, after] = other.meetings(self);
            return [after, before];
        }
        let (mut rest, mut partner) = (self.partners, 0u32);
        while partner <= u32::from(other.id)
            && let Ok((code, after)) = postcard::take_from_bytes::<u32>(rest)
        {
            (rest, partner) = (after, partner.saturating_add(code >> 4));
            if partner == u32::from(other.id) {
                return [code >> 2, code].map(|level| MEETINGS[level as usize & 3]);
            }
        }
        [0.0; 2]
    }

    /// The log odds that this word's clause comes before the other's; 0 where the corpus does not say.
    pub fn precedes(&self, other: &Word) -> f32 {
        let [before, after] = self.meetings(other);
        libm::logf((before + 1.0) / (after + 1.0))
    }

    /// How much more often the two stand in joined clauses than chance would have it, as a logarithm.
    pub fn attraction(&self, other: &Word) -> f32 {
        let [before, after] = self.meetings(other);
        let expected = (0.5 * self.count * other.share).min(MEETINGS[3]);
        libm::logf((before + after + 0.4) / (expected + 0.4))
    }
}
