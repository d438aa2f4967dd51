//! An entry as it is stored: a fixed record, and details of variable length.

use tsugi_core::{Case, Entry, Event, Link, Relations};

use super::{
    cursor::{Cursor, put_number, put_part},
    words::Words,
};

pub const RECORDS_PER_BLOCK: u64 = 64;

#[derive(Default, rkyv::Archive, rkyv::Serialize)]
pub struct RecordBlock {
    pub records: Vec<Record>,
    pub details: Vec<u8>,
}

#[derive(rkyv::Archive, rkyv::Serialize)]
pub struct Record {
    /// Not a number where it is unknown.
    pub score: f32,
    pub probability: f32,
    /// Where the details start in the block's.
    pub details: u32,
    pub shared: u16,
}

/// The parts of an entry's details, found but not decoded.
#[derive(Clone, Copy)]
pub struct Details<'a> {
    pub relations: Relations,
    pub count: Option<u64>,
    pub documents: Option<u64>,
    /// The address of the support sentences.
    pub examples: Option<u64>,
    pub first: Cursor<'a>,
    pub second: Cursor<'a>,
    pub participants: Cursor<'a>,
    pub classes: Cursor<'a>,
}

impl<'a> Details<'a> {
    #[inline]
    pub fn read(mut cursor: Cursor<'a>) -> Option<Details<'a>> {
        let present = cursor.byte()?;
        let mut numbers = [None; 7];
        for (bit, number) in numbers.iter_mut().enumerate() {
            if present >> bit & 1 == 1 {
                *number = Some(cursor.number()?);
            }
        }
        let [relations @ .., count, documents, examples] = numbers;
        Some(Details {
            relations: Relations(relations.map(Option::unwrap_or_default)),
            count,
            documents,
            examples,
            first: cursor.part()?,
            second: cursor.part()?,
            participants: cursor.part()?,
            classes: cursor.part()?,
        })
    }

    pub fn write(
        out: &mut Vec<u8>,
        entry: &Entry,
        examples: Option<u64>,
        mut put_word: impl FnMut(&mut Vec<u8>, &str),
    ) {
        let relations = entry.relations.0.map(|count| (count > 0).then_some(count));
        let numbers = relations.into_iter().chain([entry.count, entry.documents, examples]);
        out.push(numbers.clone().enumerate().map(|(bit, number)| u8::from(number.is_some()) << bit).sum());
        numbers.flatten().for_each(|number| put_number(out, number));
        for Event { arguments, predicate } in [&entry.first, &entry.second] {
            put_part(out, |out| {
                put_word(out, predicate);
                for (case, noun) in arguments {
                    out.push(*case as u8);
                    put_word(out, noun);
                }
            });
        }
        put_part(out, |out| {
            for participant in &entry.participants {
                out.push(participant.link.index() as u8);
                put_part(out, |out| participant.nouns.iter().for_each(|noun| put_word(out, noun)));
            }
        });
        put_part(out, |out| {
            for class in &entry.classes {
                put_word(out, &class.class);
                put_part(out, |out| class.nouns.iter().for_each(|noun| put_word(out, noun)));
            }
        });
    }
}

impl<'a> Words<'a> {
    /// The predicate of an event, and its arguments.
    #[inline]
    pub fn event(self, mut event: Cursor<'a>) -> Option<(&'a str, impl Iterator<Item = Option<(Case, &'a str)>>)> {
        let predicate = self.read(&mut event)?;
        Some((predicate, event.items(move |rest| Some((Case::from_repr(rest.byte()?)?, self.read(rest)?)))))
    }

    /// Each link, with its list of nouns.
    #[inline]
    pub fn participants(participants: Cursor<'a>) -> impl Iterator<Item = Option<(Link, Cursor<'a>)>> {
        participants.items(|rest| {
            let index = usize::from(rest.byte()?);
            Some((Link::new(*Case::MAIN.get(index / 4)?, Case::MAIN[index % 4])?, rest.part()?))
        })
    }

    /// Each class, with its list of nouns.
    #[inline]
    pub fn classes(self, classes: Cursor<'a>) -> impl Iterator<Item = Option<(&'a str, Cursor<'a>)>> {
        classes.items(move |rest| Some((self.read(rest)?, rest.part()?)))
    }

    #[inline]
    pub fn list(self, nouns: Cursor<'a>) -> impl Iterator<Item = Option<&'a str>> {
        nouns.items(move |rest| self.read(rest))
    }
}
