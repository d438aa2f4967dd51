//! The lists that find entries by event, predicate and noun.

use std::{error::Error, io, iter, ops::Deref, path::Path};

use tsugi_core::{Entry, Event, normalize};
use tsugi_flow::Sorter;

use super::{container::SectionWriter, map::MapWriter};
use crate::layout::{cursor::put_number, postings::Index};

/// The most events by which the members of its classes find an event.
const MAX_MEMBER_EVENTS: usize = 1024;

/// Bytes that sort the best entry first: by descending score and then count, with unknown ones last.
pub fn rank(entry: &Entry) -> [u8; 12] {
    // Adding zero turns -0 into 0.
    let bits = (entry.score.unwrap_or(f32::NEG_INFINITY) + 0.0).to_bits();
    let descending = if bits >> 31 == 1 { bits } else { !bits & u32::MAX >> 1 };
    let mut rank = [0; 12];
    rank[..4].copy_from_slice(&descending.to_be_bytes());
    rank[4..].copy_from_slice(&(!entry.count.unwrap_or(0)).to_be_bytes());
    rank
}

pub struct IndexesWriter {
    /// From an index and a key to a rank and an entry's number.
    sorter: Sorter,
    key: Vec<u8>,
}

impl IndexesWriter {
    pub fn new(folder: &Path, memory: usize) -> IndexesWriter {
        IndexesWriter { sorter: Sorter::new(folder, memory), key: Vec::new() }
    }

    pub fn add(&mut self, entry: &Entry, number: u64) -> io::Result<()> {
        let posting = [&rank(entry)[..], &number.to_be_bytes()].concat();
        let mut push = |index: Index, key: &str| {
            self.key.clear();
            self.key.push(index as u8);
            self.key.extend_from_slice(normalize(key).as_bytes());
            self.sorter.push(&self.key, &posting).map_err(failed_sort)
        };
        for (event, by_event, by_predicate) in [
            (&entry.first, Index::First, Index::FirstPredicate),
            (&entry.second, Index::Second, Index::SecondPredicate),
        ] {
            with_members(event, entry).iter().try_for_each(|event| push(by_event, &event.to_string()))?;
            push(by_predicate, &event.predicate)?;
            event.arguments.iter().try_for_each(|(_, noun)| push(Index::Noun, noun))?;
        }
        let members = entry.classes.iter().flat_map(|class| &class.nouns);
        let participants = entry.participants.iter().flat_map(|participant| &participant.nouns);
        members.chain(participants).try_for_each(|noun| push(Index::Noun, noun))
    }

    pub fn finish(self, folder: &Path) -> io::Result<Vec<SectionWriter>> {
        let mut maps = Index::NAMES.map(|name| MapWriter::new(folder, name));
        let mut sorted = self.sorter.finish().map_err(failed_sort)?;
        // An item says whether it is the last of its list, so each waits for the next to be known.
        let (mut key, mut written, mut waiting) = (Vec::new(), 0, None::<u64>);
        loop {
            let next = sorted.next().map_err(failed_sort)?.map(|(key, posting)| {
                (key, u64::from_be_bytes(*posting.last_chunk().expect("a posting ends with a number")))
            });
            let same_list = next.is_some_and(|(next_key, _)| next_key == key);
            if same_list && next.map(|(_, number)| number) == waiting {
                continue;
            }
            if let Some(number) = waiting {
                let step = number.wrapping_sub(written).cast_signed();
                let zigzag = (step << 1 ^ step >> 63).cast_unsigned();
                put_number(maps[usize::from(key[0])].room()?, zigzag << 1 | u64::from(!same_list));
                written = number;
            }
            let Some((next_key, number)) = next else { break };
            if !same_list {
                next_key.clone_into(&mut key);
                maps[usize::from(key[0])].start(&key[1..])?;
                written = 0;
            }
            waiting = Some(number);
        }
        let sections: io::Result<Vec<_>> = maps.into_iter().map(MapWriter::finish).collect();
        Ok(sections?.into_flattened())
    }
}

/// An event, and those that it becomes when listed members stand for its classes.
fn with_members(event: &Event, entry: &Entry) -> Vec<Event> {
    let mut events = vec![event.clone()];
    for (place, (_, noun)) in event.arguments.iter().enumerate() {
        let Some(class) = entry.classes.iter().find(|class| class.class == noun.as_str()) else {
            continue;
        };
        let variants = (0..events.len()).flat_map(|base| class.nouns.iter().map(move |member| (base, member)));
        for (base, member) in variants.take((MAX_MEMBER_EVENTS + 1).saturating_sub(events.len())) {
            let mut variant = events[base].clone();
            variant.arguments[place].1 = member.into();
            events.push(variant);
        }
    }
    events
}

/// Keeps the kind of the error, by which callers know a full disk.
fn failed_sort(error: impl Deref<Target = dyn Error + Send + Sync>) -> io::Error {
    let causes: Vec<_> = iter::successors(Some(&*error as &dyn Error), |&cause| cause.source()).collect();
    let kind = causes.iter().find_map(|cause| cause.downcast_ref().map(io::Error::kind));
    let messages: Vec<_> = causes.iter().map(ToString::to_string).collect();
    io::Error::new(kind.unwrap_or(io::ErrorKind::Other), messages.join(": "))
}
