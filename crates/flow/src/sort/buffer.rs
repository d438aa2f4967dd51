//! Sorting in memory, seven bytes at a time, so that comparisons are of integers that lie side by side.

use anyhow::Result;
use prefetch_index::prefetch_index;
use rayon::prelude::*;

use crate::block::{self, Span};

/// The bytes of a field in one digit. Its last byte says how many there are, or that more follow.
const DIGIT: usize = 7;
/// Fewer records than this are compared whole.
const FEW: usize = 6;
/// Records that agree this far are compared whole, which bounds the recursion.
const MAX_DEPTH: usize = 16 * DIGIT;
/// More records than this are worth sharing among threads.
const MANY: usize = 1 << 19;

#[derive(Clone, Copy)]
struct Handle {
    digit: u64,
    at: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Key,
    Value,
}

pub struct Buffer {
    records: Vec<u8>,
    handles: Vec<Handle>,
    max_bytes: usize,
    max_handles: usize,
}

impl Buffer {
    pub fn new(memory: usize) -> Buffer {
        let (max_bytes, max_handles) = (memory / 4 * 3, memory / 4 / size_of::<Handle>());
        Buffer { records: Vec::new(), handles: Vec::new(), max_bytes, max_handles }
    }

    /// Whether this many more bytes of records fit. They always fit in an empty buffer.
    pub fn has_room(&self, bytes: usize) -> bool {
        self.handles.is_empty() || self.records.len() + bytes <= self.max_bytes && self.handles.len() < self.max_handles
    }

    pub fn push(&mut self, key: &[u8], value: &[u8]) {
        self.reserve();
        self.handles.push(Handle { digit: digit(key, 0), at: self.records.len() });
        block::put_record(&mut self.records, key, value);
    }

    pub fn push_block(&mut self, packed: &[u8], length: usize) -> Result<()> {
        self.reserve();
        let mut at = self.records.len();
        block::unpack(packed, length, &mut self.records)?;
        while at < self.records.len() {
            let span = Span::at(&self.records, at);
            self.handles.push(Handle { digit: digit(&self.records[span.key], 0), at });
            at = span.value.end;
        }
        Ok(())
    }

    /// Takes all address space at once when the input proves large: growing would copy, and hold both copies.
    fn reserve(&mut self) {
        const SMALL: usize = 1 << 20;
        /// The block that fills the buffer may hold this many records.
        const SLACK: usize = 1 << 15;
        if self.records.len() > SMALL && self.records.capacity() < self.max_bytes {
            self.records.reserve_exact(self.max_bytes - self.records.len());
            self.handles.reserve_exact((self.max_handles + SLACK).saturating_sub(self.handles.len()));
        }
    }

    pub fn sort(&mut self) {
        sort_digits(&self.records, &mut self.handles, Field::Key, 0);
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<(&[u8], &[u8])> {
        // Sorted records lie far apart, and are read in order.
        if let Some(ahead) = self.handles.get(index + 4) {
            [0, 64].into_iter().for_each(|offset| prefetch_index(&self.records, ahead.at + offset));
        }
        self.handles.get(index).map(|handle| record(&self.records, handle))
    }

    pub fn clear(&mut self) {
        self.records.clear();
        self.handles.clear();
    }
}

#[inline]
fn record<'a>(records: &'a [u8], handle: &Handle) -> (&'a [u8], &'a [u8]) {
    Span::at(records, handle.at).of(records)
}

#[inline]
fn digit(field: &[u8], depth: usize) -> u64 {
    let rest = &field[depth..];
    match rest.first_chunk() {
        Some(&bytes) => u64::from_be_bytes(bytes) | 0xff,
        None => (rest.iter().zip((1..=DIGIT).rev()))
            .fold(rest.len() as u64, |digit, (&byte, place)| digit | u64::from(byte) << (8 * place)),
    }
}

/// Sorts records that agree before `depth` in `field`, and whose handles hold the digits there.
fn sort_digits(records: &[u8], handles: &mut [Handle], field: Field, depth: usize) {
    let same = |a: &Handle, b: &Handle| a.digit == b.digit;
    let refine = |tied: &mut [Handle]| match (tied.len(), tied[0].digit as u8, field) {
        (1, ..) => {}
        (_, 0xff, _) => sort_tied(records, tied, field, depth + DIGIT),
        (_, _, Field::Key) => sort_tied(records, tied, Field::Value, 0),
        (_, _, Field::Value) => {}
    };
    if handles.len() > MANY {
        handles.par_sort_unstable_by_key(|handle| handle.digit);
        handles.par_chunk_by_mut(same).for_each(refine);
    } else {
        handles.sort_unstable_by_key(|handle| handle.digit);
        handles.chunk_by_mut(same).for_each(refine);
    }
}

fn sort_tied(records: &[u8], handles: &mut [Handle], field: Field, depth: usize) {
    if handles.len() < FEW || depth > MAX_DEPTH {
        return handles.sort_unstable_by_key(|handle| record(records, handle));
    }
    for handle in &mut *handles {
        let (key, value) = record(records, handle);
        handle.digit = digit(if field == Field::Key { key } else { value }, depth);
    }
    sort_digits(records, handles, field, depth);
}
