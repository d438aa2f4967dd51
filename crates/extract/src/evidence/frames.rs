//! Finds the frames of a predicate, and keeps the profiles of those in use.

use std::sync::{Arc, PoisonError, RwLock};

use anyhow::Result;
use foldhash::HashMap;
use tsugi_analyze::{Benefactive, Predicate, Voice};
use tsugi_core::{Case, hash};
use tsugi_store::{FrameRef, KnowledgeBase, SlotRef};

use super::{PerCase, profile::Profile};

/// The cache starts again when it holds this many bytes.
const CACHE_BYTES: usize = 160 << 20;

/// A predicate with fewer examples than this also takes frames from the next source.
const ENOUGH_EXAMPLES: u64 = 20;

/// A predicate's profile, and where it comes from.
pub(crate) struct Found {
    pub profile: Profile,
    /// Whether the first knowledge base has frames for it.
    pub is_own: bool,
}

#[derive(Default)]
struct Cache {
    /// By the hashes of the word with its voice and without.
    found: HashMap<(u64, u64, Voice), Arc<Found>>,
    bytes: usize,
}

/// Knowledge bases, each of which backs up the one before it.
pub(crate) struct Frames {
    sources: Vec<KnowledgeBase>,
    cache: RwLock<Cache>,
}

impl Frames {
    pub fn new(sources: Vec<KnowledgeBase>) -> Frames {
        Frames { sources, cache: RwLock::default() }
    }

    pub fn of(&self, predicate: &Predicate) -> Result<Arc<Found>> {
        // 教えてもらう has the cases of 教えさせる.
        let voice = if predicate.benefactive == Benefactive::Morau { Voice::Causative } else { predicate.voice };
        let key = (hash(&predicate.frame_word), hash(&predicate.lemma), voice);
        if let Some(found) = self.cache.read().unwrap_or_else(PoisonError::into_inner).found.get(&key) {
            return Ok(found.clone());
        }
        let (mut frames, mut is_own) = (Vec::new(), false);
        let words = [(&predicate.frame_word, Voice::Active), (&predicate.lemma, voice)];
        for (word, voice) in words.into_iter().take(if key.0 == key.1 { 1 } else { 2 }) {
            for (rank, source) in self.sources.iter().enumerate() {
                if examples(&frames) < ENOUGH_EXAMPLES {
                    let mut more = source.frame_refs(word)?;
                    more.retain(|frame| !frame.is_nominal);
                    is_own |= rank == 0 && !more.is_empty();
                    frames.extend(more.into_iter().map(|frame| VoicedFrame { frame, voice }));
                }
            }
        }
        let found = Arc::new(Found { profile: Profile::new(frames)?, is_own });
        let mut cache = self.cache.write().unwrap_or_else(PoisonError::into_inner);
        if cache.bytes > CACHE_BYTES {
            *cache = Cache::default();
        }
        cache.bytes += found.profile.size();
        cache.found.insert(key, found.clone());
        Ok(found)
    }
}

fn examples(frames: &[VoicedFrame]) -> u64 {
    frames.iter().fold(0, |sum, voiced| sum.saturating_add(voiced.frame.count))
}

/// A frame, and the voice that it is to be put in.
pub(crate) struct VoicedFrame<'a> {
    pub frame: FrameRef<'a>,
    voice: Voice,
}

impl<'a> VoicedFrame<'a> {
    /// The slots of the main cases, and how many examples fill other cases.
    pub fn slots(&self) -> Result<(PerCase<Option<SlotRef<'a>>>, u64)> {
        let (mut slots, mut others) = ([None::<SlotRef>; 4], 0u64);
        for slot in self.frame.slots() {
            let slot = slot?;
            let Some(case) = Case::from_name(slot.case) else { continue };
            // Events print へ as に, so the commoner of the two stands for both.
            match (if case == Case::He { Case::Ni } else { case }).main_index() {
                Some(case) if slots[case].is_none_or(|rival| rival.count < slot.count) => slots[case] = Some(slot),
                Some(_) => {}
                None => others = others.saturating_add(slot.count),
            }
        }
        let is_transitive = slots[1].is_some_and(|object| object.count >= self.frame.count / 4);
        Ok((in_voice(slots, self.voice, is_transitive), others))
    }
}

/// The slots of an active frame, where a voice puts them.
fn in_voice<T>([ga, wo, ni, de]: PerCase<Option<T>>, voice: Voice, is_transitive: bool) -> PerCase<Option<T>> {
    match voice {
        Voice::Active | Voice::CausativePassive => [ga, wo, ni, de],
        Voice::Passive if is_transitive => [wo, None, ga, de],
        Voice::Passive => [ni, wo, ga, de],
        Voice::Causative if is_transitive => [None, wo, ga, de],
        Voice::Causative => [None, ga, ni, de],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_voice_moves_the_slots() {
        let scolds = [Some("母"), Some("子供"), Some("夜"), Some("家")];
        assert_eq!(in_voice(scolds, Voice::Passive, true), [Some("子供"), None, Some("母"), Some("家")]);
        assert_eq!(in_voice([Some("妹"), None, None, None], Voice::Causative, false), [None, Some("妹"), None, None]);
    }
}
