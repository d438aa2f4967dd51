//! What a job did.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tsugi_core::hash;

use super::Extracted;

/// Predicates with no frame are counted up to this many, so that memory stays constant.
const MOST_PREDICATES: usize = 1 << 18;

/// The counts of a job, or of a part of one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Summary {
    /// The pairs of the list.
    pub pairs: u64,
    /// Those that came with support sentences.
    pub supported: u64,
    /// Those that did not, and that the knowledge base holds.
    pub known: u64,
    /// Those that share nothing.
    pub unshared: u64,
    /// Those that an earlier run, which was stopped, had answered.
    pub resumed: u64,
    /// The entries of the knowledge base that was made, if one was.
    pub entries: Option<u64>,
    /// The hashes of the predicates that the knowledge base has no frame for, and whether the starter has.
    unframed: BTreeSet<(u64, bool)>,
}

impl Summary {
    /// How many distinct predicates have no frame in the knowledge base, and how many have none in its backoff either.
    pub fn predicates_without_frames(&self) -> [usize; 2] {
        [self.unframed.len(), self.unframed.iter().filter(|(_, backed_up)| !backed_up).count()]
    }

    pub(super) fn count(&mut self, extracted: &Extracted) {
        self.pairs += 1;
        self.supported += u64::from(extracted.has_support);
        self.known += u64::from(extracted.is_known);
        self.unshared += u64::from(extracted.entry.shared.is_empty());
        for event in extracted.events.iter().filter(|event| !event.has_own_frames()) {
            self.unframed.insert((hash(&event.predicate().frame_word), event.has_frames()));
        }
    }

    /// Adds a part of the job, and returns its number of pairs.
    pub(super) fn add(&mut self, part: Summary) -> u64 {
        self.pairs += part.pairs;
        self.supported += part.supported;
        self.known += part.known;
        self.unshared += part.unshared;
        if self.unframed.len() < MOST_PREDICATES {
            self.unframed.extend(part.unframed);
        }
        part.pairs
    }
}
