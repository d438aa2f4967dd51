//! The shards' samples as one, with the words numbered from the commonest.

use std::cmp::Reverse;

use anyhow::{Context, Result};
use compact_str::CompactString;
use foldhash::HashMap;
use tsugi_flow::Values;

use super::sample::{END, Shard};

/// Lists of words, each ended by [`END`].
#[derive(Default)]
pub struct Lists(Vec<Vec<u16>>);

impl Lists {
    pub fn iter(&self) -> impl Iterator<Item = &[u16]> {
        let lists = self.0.iter().flat_map(|shard| shard.split_inclusive(|&word| word == END));
        lists.map(|list| &list[..list.len() - 1])
    }
}

#[derive(Default)]
pub struct Corpus {
    pub sentences: u64,
    /// Each word, with the number of sentences that have it.
    pub words: Vec<(CompactString, u64)>,
    pub windows: Lists,
    clauses: Lists,
}

impl Corpus {
    pub fn read(shards: &mut dyn Values) -> Result<Corpus> {
        let mut corpus = Corpus::default();
        let mut known: HashMap<(CompactString, u64), u16> = HashMap::default();
        while let Some(value) = shards.next()? {
            let shard: Shard = postcard::from_bytes(value)?;
            // Once the numbers run out, what is still new is rare.
            let number = |word| match known.get(&word) {
                None if known.len() < END.into() => {
                    let number = known.len() as u16;
                    known.insert(word, number);
                    Some(number)
                }
                number => number.copied(),
            };
            let numbers: Vec<_> = shard.words.into_iter().map(number).collect();
            corpus.windows.0.push(renumbered(shard.windows, &numbers)?);
            corpus.clauses.0.push(renumbered(shard.clauses, &numbers)?);
            corpus.sentences = shard.sentences;
        }
        let mut words: Vec<_> = known.into_iter().collect();
        words.sort_unstable_by_key(|&((_, count), number)| (Reverse(count), number));
        let mut ranks = vec![None; words.len()];
        for ((word, number), rank) in words.into_iter().zip(0..) {
            ranks[usize::from(number)] = Some(rank);
            corpus.words.push(word);
        }
        for shard in corpus.windows.0.iter_mut().chain(&mut corpus.clauses.0) {
            *shard = renumbered(std::mem::take(shard), &ranks)?;
        }
        Ok(corpus)
    }

    /// The words of an earlier and a later clause.
    pub fn clause_pairs(&self) -> impl Iterator<Item = [&[u16]; 2]> {
        let mut clauses = self.clauses.iter();
        std::iter::from_fn(move || Some([clauses.next()?, clauses.next()?]))
    }
}

/// The lists with new numbers, and without the words that have none.
fn renumbered(lists: Vec<u16>, numbers: &[Option<u16>]) -> Result<Vec<u16>> {
    let mut renumbered = Vec::with_capacity(lists.len());
    for word in lists {
        let number = if word == END { Some(&Some(END)) } else { numbers.get(usize::from(word)) };
        renumbered.extend(*number.context("a sample of windows is damaged")?);
    }
    Ok(renumbered)
}
