//! The nouns of one slot.

use std::cmp::Reverse;

use compact_str::CompactString;
use foldhash::HashMap;
use tsugi_core::{Case, NounCount, Slot};

/// The most nouns that a bag counts at once. When it is full, the rarer half is forgotten.
const COUNTED: usize = 4096;

/// A bag of words in bounded memory. The same additions in the same order give the same bag.
#[derive(Default)]
pub struct Bag {
    /// The number of examples, those with no noun to list included.
    pub count: u64,
    nouns: HashMap<CompactString, u64>,
}

impl Bag {
    /// Counts a noun toward the list, but not toward `count`.
    pub fn list(&mut self, noun: &str, count: u64) {
        if let Some(sum) = self.nouns.get_mut(noun) {
            *sum += count;
            return;
        }
        if self.nouns.len() == COUNTED {
            self.nouns = self.commonest(COUNTED / 2).into_iter().map(|kept| (kept.noun, kept.count)).collect();
        }
        self.nouns.insert(noun.into(), count);
    }

    /// The slot with the `listed` commonest nouns.
    pub fn into_slot(mut self, case: Case, listed: usize) -> Slot {
        Slot { case: case.name().into(), count: self.count, nouns: self.commonest(listed) }
    }

    fn commonest(&mut self, most: usize) -> Vec<NounCount> {
        let mut nouns: Vec<_> = self.nouns.drain().map(|(noun, count)| NounCount { noun, count }).collect();
        // Ties go by hash, so that a cut does not favour one script.
        nouns.sort_by_cached_key(|listed| (Reverse(listed.count), tsugi_core::hash(&listed.noun)));
        nouns.truncate(most);
        nouns
    }
}
