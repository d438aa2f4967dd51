//! Case frames and event knowledge, fetched from knowledge bases and kept for the words that recur.

use std::sync::Arc;

use anyhow::Result;
use foldhash::HashMap;
use tsugi_core::{Link, hash};
use tsugi_store::KnowledgeBase;

use crate::{Valence, Vectors};

/// A cache is emptied at this many words, so that memory does not grow with the vocabulary.
const CACHED_WORDS: usize = 40_000;
/// How many of a word's commonest frames are read from each knowledge base.
const FRAMES: usize = 8;
/// How many of a predicate's strongest entries are read.
const ENTRIES: usize = 200;

/// For each predicate that follows one predicate, how likely each link between the two is.
pub type Sequels = HashMap<u64, [f32; Link::COUNT]>;

/// One thread's view of the knowledge bases.
pub struct Knowledge {
    bases: Vec<KnowledgeBase>,
    pub(crate) vectors: Vectors,
    valences: HashMap<(u64, bool), Option<Arc<Valence>>>,
    sequels: HashMap<u64, Option<Arc<Sequels>>>,
}

impl Knowledge {
    /// Pools the frames and entries of these knowledge bases.
    pub fn new(bases: Vec<KnowledgeBase>, vectors: Vectors) -> Knowledge {
        Knowledge { bases, vectors, valences: HashMap::default(), sequels: HashMap::default() }
    }

    /// The nominal or the verbal frames of a word.
    pub(crate) fn valence(&mut self, word: &str, nominal: bool) -> Result<Option<Arc<Valence>>> {
        cached(&mut self.valences, (hash(word), nominal), || {
            let mut frames = Vec::new();
            for base in &self.bases {
                let found = base.frame_refs(word)?.into_iter();
                frames.extend(found.filter(|frame| frame.is_nominal == nominal).take(FRAMES));
            }
            (!frames.is_empty()).then(|| Valence::of(&frames, &self.vectors)).transpose()
        })
    }

    /// What follows a predicate, whatever its arguments.
    pub(crate) fn sequels(&mut self, predicate: &str) -> Result<Option<Arc<Sequels>>> {
        cached(&mut self.sequels, hash(predicate), || {
            let mut sequels = Sequels::default();
            for base in &self.bases {
                for entry in base.after_predicate(predicate)?.take(ENTRIES) {
                    let entry = entry?;
                    let links = sequels.entry(hash(&entry.second()?.predicate)).or_default();
                    for link in entry.shared.links() {
                        links[link.index()] = links[link.index()].max(entry.probability);
                    }
                }
            }
            Ok((!sequels.is_empty()).then_some(sequels))
        })
    }
}

fn cached<Key: std::hash::Hash + Eq, Value>(
    cache: &mut HashMap<Key, Option<Arc<Value>>>,
    key: Key,
    fetch: impl FnOnce() -> Result<Option<Value>>,
) -> Result<Option<Arc<Value>>> {
    if let Some(known) = cache.get(&key) {
        return Ok(known.clone());
    }
    if cache.len() == CACHED_WORDS {
        cache.clear();
    }
    let value = fetch()?.map(Arc::new);
    cache.insert(key, value.clone());
    Ok(value)
}
