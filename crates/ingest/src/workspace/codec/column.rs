//! Columns of small numbers. Each holds one kind, so that zstd learns its own code for it.

use anyhow::{Context, Result};
use strum::EnumCount;

#[derive(Clone, Copy, EnumCount)]
pub enum Column {
    // How many there are.
    Predicates,
    Arguments,
    Genitives,
    // Which one it is.
    Sentence,
    Predicate,
    Argument,
    Genitive,
    Noun,
    Word,
    /// The low byte of a large number in the columns above, which is as good as random.
    Low,
    /// Whether each content word was expected.
    Content,
    // Where it stands.
    Phrase,
    Start,
    Length,
    /// New values, where they first occur.
    Spellings,
    /// New content words, which have no surface to be spelled with.
    WordSpellings,
}

#[derive(Default)]
pub struct Columns {
    pub bytes: [Vec<u8>; Column::COUNT],
    read: [usize; Column::COUNT],
}

impl Columns {
    #[inline]
    pub fn put(&mut self, column: Column, mut number: usize) {
        let bytes = &mut self.bytes[column as usize];
        while number >= 0x80 {
            bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        bytes.push(number as u8);
    }

    #[inline]
    pub fn take(&mut self, column: Column) -> Result<usize> {
        let mut number = 0;
        for shift in (0..usize::BITS).step_by(7) {
            let byte = self.take_byte(column)?;
            number |= usize::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                break;
            }
        }
        Ok(number)
    }

    #[inline]
    pub fn put_step(&mut self, column: Column, from: usize, to: usize) {
        self.put(column, if to >= from { 2 * (to - from) } else { 2 * (from - to) - 1 });
    }

    #[inline]
    pub fn take_step(&mut self, column: Column, from: usize) -> Result<usize> {
        let step = self.take(column)?;
        Ok(if step % 2 == 0 { from + step / 2 } else { from.wrapping_sub(step / 2 + 1) })
    }

    #[inline]
    pub fn take_byte(&mut self, column: Column) -> Result<u8> {
        let read = &mut self.read[column as usize];
        let byte = *self.bytes[column as usize].get(*read).context("a column ends early")?;
        *read += 1;
        Ok(byte)
    }
}
