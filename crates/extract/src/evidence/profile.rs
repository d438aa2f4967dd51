//! The case frames of one predicate, indexed by noun and summarised by slot.

use std::{cmp::Reverse, ops::Range};

use compact_str::CompactString;
use foldhash::HashMap;
use tsugi_core::{Case, Frame, hash};
use tsugi_thesaurus::Thesaurus;

use super::{
    PerCase,
    noun::{Blend, Filler, Gist},
};

/// The commonest so many nouns of a slot stand for it.
const TYPICAL: usize = 12;

/// A frame, or the sum of a predicate's frames.
#[derive(Default)]
pub(crate) struct Summary {
    pub id: String,
    pub count: f32,
    pub slots: PerCase<SlotSummary>,
    /// The examples that fill any case but the main four.
    pub other_cases: f32,
}

#[derive(Default)]
pub(crate) struct SlotSummary {
    pub count: f32,
    /// The length of the slot's bag-of-words vector.
    pub norm: f32,
    pub gist: Gist,
    pub typical: Vec<Typical>,
}

#[derive(Clone)]
pub(crate) struct Typical {
    pub word: CompactString,
    pub key: u64,
    pub count: f32,
}

/// How often a noun fills one slot of one frame.
#[derive(Clone, Copy)]
pub(crate) struct Posting {
    pub key: u64,
    pub frame: u16,
    pub case: u8,
    pub count: f32,
}

struct Use {
    counts: PerCase<f32>,
    postings: Range<u32>,
}

/// A predicate's frames, commonest first.
#[derive(Default)]
pub(crate) struct Profile {
    pub frames: Vec<Summary>,
    pub whole: Summary,
    /// In the order of their keys.
    pub postings: Vec<Posting>,
    uses: HashMap<u64, Use>,
}

impl Profile {
    /// The rarer frames of a predicate are left out.
    const MOST_FRAMES: usize = 1000;

    pub fn new(mut frames: Vec<Frame>, thesaurus: &Thesaurus) -> Profile {
        frames.sort_by_key(|frame| Reverse(frame.count));
        frames.truncate(Profile::MOST_FRAMES);
        let mut profile = Profile::default();
        for frame in frames {
            profile.add(frame, thesaurus);
        }
        profile.postings.sort_unstable_by_key(|posting| (posting.key, posting.frame, posting.case));
        let mut start = 0;
        for postings in profile.postings.chunk_by(|a, b| a.key == b.key) {
            let mut counts = [0.0; 4];
            postings.iter().for_each(|posting| counts[usize::from(posting.case)] += posting.count);
            let end = start + postings.len() as u32;
            profile.uses.insert(postings[0].key, Use { counts, postings: start..end });
            start = end;
        }
        profile.whole = Summary {
            id: String::new(),
            count: profile.frames.iter().map(|frame| frame.count).sum(),
            slots: std::array::from_fn(|case| profile.whole_slot(case)),
            other_cases: profile.frames.iter().map(|frame| frame.other_cases).sum(),
        };
        profile
    }

    fn add(&mut self, frame: Frame, thesaurus: &Thesaurus) {
        let count = frame.count.max(1) as f32;
        let mut summary = Summary { id: frame.id, count, ..Summary::default() };
        for slot in frame.slots {
            let Some(case) = Case::from_name(&slot.case) else { continue };
            let Some(case) = case.main_index() else {
                summary.other_cases += slot.count as f32;
                continue;
            };
            let (mut typical, mut blend, mut squares) = (Vec::new(), Blend::default(), 0.0);
            for noun in slot.nouns {
                let (key, count) = (hash(&noun.noun), noun.count as f32);
                self.postings.push(Posting { key, frame: self.frames.len() as u16, case: case as u8, count });
                squares += count * count;
                if typical.len() < TYPICAL {
                    blend.add(&Gist::of_word(&noun.noun, thesaurus), count);
                    typical.push(Typical { word: noun.noun, key, count });
                }
            }
            summary.slots[case] =
                SlotSummary { count: slot.count as f32, norm: squares.sqrt(), gist: blend.gist(), typical };
        }
        self.frames.push(summary);
    }

    fn whole_slot(&self, case: usize) -> SlotSummary {
        let slots = self.frames.iter().map(|frame| &frame.slots[case]);
        let mut blend = Blend::default();
        slots.clone().for_each(|slot| blend.add(&slot.gist, slot.count));
        let nouns = slots.clone().flat_map(|slot| &slot.typical);
        let mut nouns: Vec<_> = nouns.map(|noun| (self.counts(noun.key)[case], noun)).collect();
        nouns.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.key.cmp(&b.1.key)));
        nouns.dedup_by_key(|(_, noun)| noun.key);
        let typical = nouns.into_iter().take(TYPICAL).map(|(count, noun)| Typical { count, ..noun.clone() });
        SlotSummary {
            count: slots.map(|slot| slot.count).sum(),
            norm: 0.0,
            gist: blend.gist(),
            typical: typical.collect(),
        }
    }

    /// How often a noun fills each case, in all frames.
    pub fn counts(&self, key: u64) -> PerCase<f32> {
        self.uses.get(&key).map_or([0.0; 4], |found| found.counts)
    }

    /// The key under which the frames know a noun: its compound's, or else its head's.
    pub fn key_of(&self, noun: &Filler) -> u64 {
        let [compound, head] = noun.keys;
        if compound == head || self.uses.contains_key(&compound) { compound } else { head }
    }

    /// The frames in which a noun fills a case, and how often.
    pub fn frames_with(&self, key: u64, case: usize) -> impl Iterator<Item = (usize, f32)> {
        let range = self.uses.get(&key).map_or(0..0, |found| found.postings.clone());
        let postings = self.postings[range.start as usize..range.end as usize].iter();
        let postings = postings.filter(move |posting| usize::from(posting.case) == case);
        postings.map(|posting| (posting.frame.into(), posting.count))
    }

    /// Roughly how many bytes it holds.
    pub fn size(&self) -> usize {
        let summaries = self.frames.iter().chain([&self.whole]);
        let typical: usize = summaries.flat_map(|frame| &frame.slots).map(|slot| slot.typical.capacity()).sum();
        (self.frames.len() + 1) * size_of::<Summary>()
            + typical * size_of::<Typical>()
            + self.postings.capacity() * size_of::<Posting>()
            + self.uses.capacity() * size_of::<(u64, Use)>()
    }
}
