//! The case frames of one predicate, indexed by noun and summarised by slot.

use std::{cmp::Reverse, iter::successors, ops::Range, sync::OnceLock};

use anyhow::Result;
use foldhash::HashMap;
use tsugi_thesaurus::Thesaurus;

use super::{
    PerCase,
    frames::VoicedFrame,
    noun::{Blend, Gist, Key, key},
};

/// The commonest so many nouns of a slot stand for it. Of the rest, only those that were seen twice are read.
const TYPICAL: usize = 8;

/// The most nouns that are read of a slot, and the most frames of a predicate.
const MOST_NOUNS: usize = 300;
const MOST_FRAMES: usize = 1000;

/// Ends a chain of postings.
const END: u32 = u32::MAX;

/// A frame, or the sum of a predicate's frames.
#[derive(Default)]
pub(crate) struct Summary {
    id: Range<u32>,
    pub count: f32,
    pub slots: PerCase<SlotSummary>,
}

#[derive(Default)]
pub(crate) struct SlotSummary {
    pub count: f32,
    /// The length of the slot's bag-of-words vector.
    pub norm: f32,
    postings: Range<u32>,
    /// Most frames are never chosen, so it is made on first use.
    gist: OnceLock<Box<Gist>>,
}

/// How often a noun fills one slot of one frame.
#[derive(Clone, Copy)]
pub(crate) struct Posting {
    pub key: Key,
    pub count: f32,
    frame: u16,
    case: u8,
    /// The same noun's posting before this one.
    previous: u32,
}

/// A noun in all of a predicate's frames.
struct Use {
    counts: PerCase<f32>,
    word: Range<u32>,
    last_posting: u32,
}

/// A predicate's frames, commonest first.
#[derive(Default)]
pub(crate) struct Profile {
    pub frames: Vec<Summary>,
    /// Its slots list only their typical nouns.
    pub whole: Summary,
    /// The examples that fill any case but the main four.
    pub other_cases: f32,
    /// By slot, commonest first.
    postings: Vec<Posting>,
    uses: HashMap<Key, Use>,
    /// The nouns and the ids of the frames.
    text: String,
}

fn append(text: &mut String, word: &str) -> Range<u32> {
    text.push_str(word);
    (text.len() - word.len()) as u32..text.len() as u32
}

fn widened(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

impl Profile {
    pub fn new(mut frames: Vec<VoicedFrame>) -> Result<Profile> {
        frames.sort_by_key(|voiced| Reverse(voiced.frame.count));
        frames.truncate(MOST_FRAMES);
        let mut profile = Profile { frames: Vec::with_capacity(frames.len()), ..Profile::default() };
        frames.iter().try_for_each(|frame| profile.add(frame))?;
        (0..4).for_each(|case| profile.add_whole_slot(case));
        profile.postings.shrink_to_fit();
        Ok(profile)
    }

    fn add(&mut self, voiced: &VoicedFrame) -> Result<()> {
        let (slots, others) = voiced.slots()?;
        let (id, count) = (append(&mut self.text, &voiced.frame.id()), voiced.frame.count.max(1) as f32);
        let (mut summary, frame) = (Summary { id, count, ..Summary::default() }, self.frames.len() as u16);
        for (case, slot) in slots.iter().enumerate() {
            let Some(slot) = slot else { continue };
            let (start, mut squares) = (self.postings.len() as u32, 0.0);
            for (rank, noun) in slot.nouns().take(MOST_NOUNS).enumerate() {
                let (word, count) = noun?;
                if rank >= TYPICAL && count < 2 {
                    break;
                }
                let (key, count) = (key(word), count as f32);
                let unseen = || Use { counts: [0.0; 4], word: append(&mut self.text, word), last_posting: END };
                let found = self.uses.entry(key).or_insert_with(unseen);
                found.counts[case] += count;
                let previous = std::mem::replace(&mut found.last_posting, self.postings.len() as u32);
                self.postings.push(Posting { key, count, frame, case: case as u8, previous });
                squares += count * count;
            }
            let (count, postings) = (slot.count as f32, start..self.postings.len() as u32);
            summary.slots[case] = SlotSummary { count, norm: f32::sqrt(squares), postings, gist: OnceLock::new() };
            self.whole.slots[case].count += count;
        }
        self.whole.count += count;
        self.other_cases += others as f32;
        self.frames.push(summary);
        Ok(())
    }

    fn add_whole_slot(&mut self, case: usize) {
        let nouns = self.uses.iter().filter(|(_, found)| found.counts[case] > 0.0);
        // Positive floats sort as their bits do.
        let mut nouns: Vec<_> = nouns.map(|(&key, found)| Reverse((found.counts[case].to_bits(), key))).collect();
        if nouns.len() > 2 * TYPICAL {
            nouns.select_nth_unstable(2 * TYPICAL);
            nouns.truncate(2 * TYPICAL);
        }
        nouns.sort_unstable();
        let start = self.postings.len() as u32;
        self.postings.extend(nouns.into_iter().map(|Reverse((count, key))| Posting {
            key,
            count: f32::from_bits(count),
            frame: 0,
            case: case as u8,
            previous: END,
        }));
        self.whole.slots[case].postings = start..self.postings.len() as u32;
    }

    /// The id of a frame.
    pub fn id(&self, frame: usize) -> &str {
        &self.text[widened(&self.frames[frame].id)]
    }

    /// The nouns of a slot, commonest first.
    pub fn nouns(&self, slot: &SlotSummary) -> &[Posting] {
        &self.postings[widened(&slot.postings)]
    }

    /// The spelling of a noun of the frames.
    pub fn word(&self, key: Key) -> &str {
        self.uses.get(&key).map_or("", |found| &self.text[widened(&found.word)])
    }

    /// What the typical nouns of a slot are like.
    pub fn gist<'a>(&self, slot: &'a SlotSummary, thesaurus: &Thesaurus) -> &'a Gist {
        slot.gist.get_or_init(|| {
            let mut blend = Blend::default();
            // Only the slots of the whole profile have no norm, and they stand for many senses.
            for noun in self.nouns(slot).iter().take(if slot.norm > 0.0 { TYPICAL } else { 2 * TYPICAL }) {
                blend.add(&Gist::of_word(self.word(noun.key), thesaurus), noun.count);
            }
            Box::new(blend.gist())
        })
    }

    /// How often a noun fills each case, in all frames.
    pub fn counts(&self, key: Key) -> PerCase<f32> {
        self.uses.get(&key).map_or([0.0; 4], |found| found.counts)
    }

    /// The key under which the frames know a noun: its compound's, or else its head's.
    pub fn key_of(&self, [compound, head]: [Key; 2]) -> Key {
        if compound == head || self.uses.contains_key(&compound) { compound } else { head }
    }

    /// The frames in which a noun fills a case, and how often.
    pub fn frames_with(&self, key: Key, case: usize) -> impl Iterator<Item = (usize, f32)> {
        let found = self.uses.get(&key).filter(|found| found.counts[case] > 0.0);
        let last = found.and_then(|found| self.postings.get(found.last_posting as usize));
        let postings = successors(last, |posting| self.postings.get(posting.previous as usize));
        let postings = postings.filter(move |posting| usize::from(posting.case) == case);
        postings.map(|posting| (posting.frame.into(), posting.count))
    }

    /// Roughly how many bytes it holds once a gist of each frame is made.
    pub fn size(&self) -> usize {
        (self.frames.len() + 4) * (size_of::<Summary>() + size_of::<Gist>())
            + self.postings.capacity() * size_of::<Posting>()
            + self.uses.capacity() * size_of::<(Key, Use)>()
            + self.text.capacity()
    }
}
