//! A new value's bytes, with the characters that its sentence has replaced by where they stand there.
//!
//! What is left is much the same from one noun or verb to the next, and compresses to little.

use anyhow::{Context, Result};

use super::column::{Column, Columns};

/// The bytes of a kana or kanji.
const CHARACTER: usize = 3;
/// Ends a value. UTF-8 has no byte as high as this, so few need escaping.
const END: u8 = 0xf7;
/// Stands before a byte that is [`END`] or higher. Those between the two copy so many characters.
const ESCAPE: u8 = 0xff;
const LONGEST_COPY: usize = (ESCAPE - END - 1) as usize;

pub fn put(mut value: &[u8], text: &[u8], column: Column, columns: &mut Columns) {
    while let Some(&byte) = value.first() {
        let (start, characters) = longest_copy(value, text);
        let bytes = &mut columns.bytes[column as usize];
        if characters > 0 {
            bytes.push(END + characters as u8);
            columns.put(column, start);
        } else {
            bytes.extend((byte >= END).then_some(ESCAPE));
            bytes.push(byte);
        }
        value = &value[(characters * CHARACTER).max(1)..];
    }
    columns.bytes[column as usize].push(END);
}

/// Where `text` has the most of the characters that `value` starts with, and how many.
fn longest_copy(value: &[u8], text: &[u8]) -> (usize, usize) {
    let (wanted, _) = value.as_chunks::<CHARACTER>();
    let Some(first) = wanted.first().filter(|[lead, ..]| lead >> 4 == 0xe) else { return (0, 0) };
    let mut best = (0, 0);
    for (start, _) in text.array_windows().enumerate().filter(|(_, found)| *found == first) {
        let both = wanted.iter().zip(text[start..].as_chunks().0).take(LONGEST_COPY);
        let characters = both.take_while(|(wanted, found)| wanted == found).count();
        if characters > best.1 {
            best = (start, characters);
        }
    }
    best
}

pub fn take(value: &mut Vec<u8>, text: &[u8], column: Column, columns: &mut Columns) -> Result<()> {
    value.clear();
    loop {
        match columns.take_byte(column)? {
            END => return Ok(()),
            ESCAPE => value.push(columns.take_byte(column)?),
            byte @ ..END => value.push(byte),
            copy => {
                let (start, length) = (columns.take(column)?, usize::from(copy - END) * CHARACTER);
                value.extend(text.get(start..start + length).context("a copy is out of range")?);
            }
        }
    }
}
