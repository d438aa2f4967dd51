//! Finds the frames of a predicate, and keeps the profiles of those in use.

use std::sync::{Arc, PoisonError, RwLock};

use anyhow::Result;
use compact_str::CompactString;
use foldhash::HashMap;
use tsugi_analyze::{Benefactive, Predicate, Voice};
use tsugi_core::{Case, Frame};
use tsugi_store::KnowledgeBase;
use tsugi_thesaurus::Thesaurus;

use super::profile::Profile;

/// The cache starts again when it holds this many bytes.
const CACHE_BYTES: usize = 64 << 20;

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
    found: HashMap<(CompactString, CompactString, Voice), Arc<Found>>,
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

    pub fn of(&self, predicate: &Predicate, thesaurus: &Thesaurus) -> Result<Arc<Found>> {
        // 教えてもらう has the cases of 教えさせる.
        let voice = if predicate.benefactive == Benefactive::Morau { Voice::Causative } else { predicate.voice };
        let key = (predicate.frame_word.clone(), predicate.lemma.clone(), voice);
        if let Some(found) = self.cache.read().unwrap_or_else(PoisonError::into_inner).found.get(&key) {
            return Ok(found.clone());
        }
        let (mut frames, mut is_own) = (Vec::new(), false);
        let words = [(&key.0, Voice::Active), (&key.1, voice)];
        for (word, voice) in words.into_iter().take(if key.0 == key.1 { 1 } else { 2 }) {
            for (rank, source) in self.sources.iter().enumerate() {
                if examples(&frames) < ENOUGH_EXAMPLES {
                    let mut more = source.frames(word)?;
                    more.retain(|frame| !frame.is_nominal());
                    is_own |= rank == 0 && !more.is_empty();
                    frames.extend(more.into_iter().map(|frame| in_voice(with_goal(frame), voice)));
                }
            }
        }
        let found = Arc::new(Found { profile: Profile::new(frames, thesaurus), is_own });
        let mut cache = self.cache.write().unwrap_or_else(PoisonError::into_inner);
        if cache.bytes > CACHE_BYTES {
            *cache = Cache::default();
        }
        cache.bytes += found.profile.size() + key.0.len() + key.1.len();
        cache.found.insert(key, found.clone());
        Ok(found)
    }
}

fn examples(frames: &[Frame]) -> u64 {
    frames.iter().fold(0, |sum, frame| sum.saturating_add(frame.count))
}

/// A frame whose ニ slot is its ヘ slot, if that is the commoner: events print へ as に.
fn with_goal(mut frame: Frame) -> Frame {
    let count = |case| frame.slot(case).map_or(0, |slot| slot.count);
    if count(Case::He) > count(Case::Ni) {
        frame.slots.retain(|slot| slot.case != Case::Ni.name());
        frame.slots.iter_mut().filter(|slot| slot.case == Case::He.name()).for_each(|slot| slot.case = Case::Ni.name().into());
    }
    frame
}

/// An active frame with its slots where a voice puts them.
fn in_voice(mut frame: Frame, voice: Voice) -> Frame {
    use Case::{Ga, Ni, Wo};
    let is_transitive = frame.slot(Wo).is_some_and(|slot| slot.count >= frame.count / 4);
    let moves: &[(Case, Case)] = match voice {
        Voice::Active | Voice::CausativePassive => return frame,
        Voice::Passive if is_transitive => &[(Wo, Ga), (Ga, Ni)],
        Voice::Passive => &[(Ni, Ga), (Ga, Ni)],
        Voice::Causative if is_transitive => &[(Ga, Ni)],
        Voice::Causative => &[(Ga, Wo)],
    };
    frame.slots.retain_mut(|slot| {
        if let Some((_, to)) = moves.iter().find(|(from, _)| slot.case == from.name()) {
            slot.case = to.name().into();
            return true;
        }
        moves.iter().all(|(_, to)| slot.case != to.name())
    });
    frame
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::frame;

    #[test]
    fn a_voice_moves_the_slots() {
        let active = frame("叱る:動1", "ガ 母 3; ヲ 子供 8; ニ 〈時間〉 1; デ 家 1");
        let passive = frame("叱る:動1", "ニ 母 3; ガ 子供 8; デ 家 1");
        assert_eq!(in_voice(active, Voice::Passive), passive);
        assert_eq!(in_voice(frame("泣く:動1", "ガ 妹 5"), Voice::Causative), frame("泣く:動1", "ヲ 妹 5"));
    }
}
