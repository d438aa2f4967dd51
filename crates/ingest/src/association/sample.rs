//! The first windows of each shard, with their words as numbers and the commonest words thinned out.

use std::ops::ControlFlow;

use anyhow::Result;
use compact_str::CompactString;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use tsugi_core::hash;
use tsugi_flow::{Output, Sides, Stage, Values};

use super::{
    WINDOW_SAMPLE,
    window::{PRIORITY, Window},
};
use crate::{
    Totals, Vocabulary,
    plan::{Context, VOCABULARY},
    record::stage,
};

/// Ends a window or a clause, and is no word's number.
pub const END: u16 = u16::MAX;

/// The most numbers that one of the 256 shards gives.
const SHARD_NUMBERS: usize = 1 << 17;
/// A word is kept if it is in this many sentences, and among this many of the commonest words, compounds and predicates.
const LEAST_COUNT: u64 = 5;
const COMMONEST: usize = 90_000;
/// A word in more sentences than one in this many is thinned out, as in word2vec.
const THINNED_SHARE: u64 = 2500;
const LEAST_THINNED: u64 = 100;

#[derive(Default, Serialize, Deserialize)]
pub struct Shard {
    /// The number of sentences in the corpus.
    pub sentences: u64,
    /// The words by number, each with the number of sentences that have it.
    pub words: Vec<(CompactString, u64)>,
    /// The distinct words of each window, then [`END`].
    pub windows: Vec<u16>,
    /// The words of an earlier clause, [`END`], those of the later, [`END`], and so on.
    pub clauses: Vec<u16>,
}

struct Sampler {
    vocabulary: Vocabulary,
    least_count: u64,
    sentences: u64,
}

pub fn open(context: &Context, sides: &dyn Sides) -> Result<Box<dyn Stage>> {
    let (mut rank, mut least_count) = (0, LEAST_COUNT);
    sides.scan(VOCABULARY, &mut |key, _| {
        rank += 1;
        if rank < COMMONEST {
            return ControlFlow::Continue(());
        }
        least_count = least_count.max(key.first_chunk().map_or(0, |&count| !u64::from_be_bytes(count)));
        ControlFlow::Break(())
    })?;
    let sampler = Sampler {
        vocabulary: Vocabulary::load(context, sides)?,
        least_count,
        sentences: Totals::load(sides)?.sentences,
    };
    Ok(stage(move |_, windows, output| sampler.sample(windows, output)))
}

impl Sampler {
    fn sample(&self, windows: &mut dyn Values, output: &mut dyn Output) -> Result<()> {
        let mut shard = Shard { sentences: self.sentences, ..Shard::default() };
        // By a word's hash: its number, and its chance to be kept out of 2^16.
        let mut known: HashMap<u64, Option<(u16, u32)>> = HashMap::default();
        let (mut numbers, mut last) = (Vec::new(), 0);
        while shard.windows.len() + shard.clauses.len() < SHARD_NUMBERS
            && let Some(value) = windows.next()?
        {
            let digest = hash(value);
            if std::mem::replace(&mut last, digest) == digest {
                continue;
            }
            let window: Window = postcard::from_bytes(value.get(PRIORITY..).unwrap_or_default())?;
            let start = shard.windows.len();
            numbers.clear();
            for word in window.words {
                let key = hash(word);
                let entry = *known.entry(key).or_insert_with(|| self.add(word, &mut shard));
                numbers.push(entry.map(|(number, _)| number));
                let draw = ((key ^ digest).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as u32;
                if let Some((number, chance)) = entry
                    && draw < chance
                    && !shard.windows[start..].contains(&number)
                {
                    shard.windows.push(number);
                }
            }
            shard.windows.push(END);
            let number = |&place: &u8| match place {
                Window::END => Some(END),
                _ => *numbers.get(usize::from(place))?,
            };
            shard.clauses.extend(window.clauses.iter().filter_map(number));
        }
        output.emit(WINDOW_SAMPLE, b"", &postcard::to_stdvec(&shard)?)
    }

    fn add(&self, word: &str, shard: &mut Shard) -> Option<(u16, u32)> {
        let count = self.vocabulary.count(word);
        let number = u16::try_from(shard.words.len()).ok().filter(|&number| number != END)?;
        (count >= self.least_count && self.vocabulary.may_store(word)).then(|| {
            shard.words.push((word.into(), count));
            let thinned = (self.sentences / THINNED_SHARE).max(LEAST_THINNED);
            (number, ((thinned as f64 / count as f64).sqrt() * 65536.0) as u32)
        })
    }
}
