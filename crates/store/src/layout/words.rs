//! Numbered words, so that records hold two or three bytes in place of each.

use super::{
    container::Archives,
    cursor::{Cursor, put_number},
};

pub const WORDS_PER_BLOCK: usize = 256;

#[derive(Default, rkyv::Archive, rkyv::Serialize)]
pub struct WordBlock {
    pub text: String,
    /// Where each word starts in `text`, and where the last one ends.
    pub bounds: Vec<u16>,
}

/// The words that records refer to: none, for a record that spells out all of its own.
#[derive(Clone, Copy)]
pub struct Words<'a>(pub Option<&'a Archives<WordBlock>>);

impl<'a> Words<'a> {
    /// Reads a word: twice its number, or twice its length plus one and then its text.
    #[inline]
    pub fn read(self, cursor: &mut Cursor<'a>) -> Option<&'a str> {
        let code = cursor.number()?;
        if code & 1 == 1 {
            return str::from_utf8(cursor.take(code >> 1)?).ok();
        }
        let number = usize::try_from(code >> 1).ok()?;
        let block = self.0?.get(number / WORDS_PER_BLOCK)?;
        let [start, end] = block.bounds.get(number % WORDS_PER_BLOCK..)?.first_chunk()?;
        block.text.get(start.to_native().into()..end.to_native().into())
    }
}

/// Writes a word that has no number.
pub fn spell_out(out: &mut Vec<u8>, word: &str) {
    put_number(out, (word.len() as u64) << 1 | 1);
    out.extend_from_slice(word.as_bytes());
}
