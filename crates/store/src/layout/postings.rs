//! Lists of entry numbers, best first. A list may run over many blocks, so that reading its start stays cheap.

use super::{
    cursor::Cursor,
    map::{Map, VALUE_BLOCK},
};

/// What the entries of a map of lists are found by.
#[derive(Clone, Copy)]
pub enum Index {
    First,
    Second,
    FirstPredicate,
    SecondPredicate,
    Noun,
}

impl Index {
    pub const NAMES: [&str; 5] = ["first", "second", "first-predicate", "second-predicate", "noun"];
}

/// Each item is a number: the step from the entry before, zigzag coded, times two, plus one on the last item.
#[derive(Clone)]
pub struct Postings<'a> {
    map: &'a Map,
    next_block: u64,
    /// `None` after the last item.
    rest: Option<Cursor<'a>>,
    entry: u64,
}

impl<'a> Postings<'a> {
    pub fn of(map: &'a Map, key: &str) -> Option<Postings<'a>> {
        let (next_block, rest) = match map.address(key.as_bytes())? {
            Some(address) => (address / VALUE_BLOCK + 1, Some(map.at(address)?)),
            None => (0, None),
        };
        Some(Postings { map, next_block, rest, entry: 0 })
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_none()
    }

    #[inline]
    fn step(&mut self, mut rest: Cursor<'a>) -> Option<u64> {
        if rest.is_empty() {
            rest = self.map.at(self.next_block.checked_mul(VALUE_BLOCK)?)?;
            self.next_block += 1;
        }
        let code = rest.number()?;
        self.rest = (code & 1 == 0).then_some(rest);
        self.entry = self.entry.wrapping_add((code >> 2) ^ (code >> 1 & 1).wrapping_neg());
        Some(self.entry)
    }
}

impl Iterator for Postings<'_> {
    type Item = Option<u64>;

    #[inline]
    fn next(&mut self) -> Option<Option<u64>> {
        let rest = self.rest.take()?;
        Some(self.step(rest))
    }
}
