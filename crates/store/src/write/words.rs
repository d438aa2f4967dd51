//! Numbers words as they first come, which gives the common ones short numbers without a second pass.

use std::{io, path::Path};

use compact_str::CompactString;
use foldhash::HashMap;

use super::container::SectionWriter;
use crate::layout::{
    cursor::put_number,
    words::{WORDS_PER_BLOCK, WordBlock, spell_out},
};

/// What a hash table of 2¹⁸ slots holds. Later words are spelled out, so memory does not grow with the vocabulary.
const MAX_WORDS: usize = 7 << 15;
/// Keeps the text of a block within 16-bit offsets, and the table small.
const MAX_WORD_BYTES: usize = 64;

#[derive(Default)]
pub struct WordsWriter {
    numbers: HashMap<CompactString, u32>,

    blocks: Vec<WordBlock>,
}

impl WordsWriter {
    pub fn put(&mut self, out: &mut Vec<u8>, word: &str) {
        match self.numbers.get(word).copied().or_else(|| self.add(word)) {
            Some(number) => put_number(out, u64::from(number) << 1),
            None => spell_out(out, word),
        }
    }

    fn add(&mut self, word: &str) -> Option<u32> {
        let number = self.numbers.len();
        if number == MAX_WORDS || word.len() > MAX_WORD_BYTES {
            return None;
        }
        if number.is_multiple_of(WORDS_PER_BLOCK) {
            self.blocks.push(WordBlock { text: String::new(), bounds: vec![0] });
        }
        let block = &mut self.blocks[number / WORDS_PER_BLOCK];
        block.text.push_str(word);
        block.bounds.push(block.text.len() as u16);
        self.numbers.insert(word.into(), number as u32);
        Some(number as u32)
    }

    pub fn finish(self, folder: &Path, name: &str) -> io::Result<SectionWriter> {
        let mut section = SectionWriter::new(folder, name);
        section.items = self.numbers.len() as u64;
        self.blocks.iter().try_for_each(|block| section.push_archive(block))?;
        Ok(section)
    }
}
