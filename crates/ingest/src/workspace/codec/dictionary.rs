//! Values that are spelled out once and then numbered.

use std::ops::Range;

use anyhow::{Context as _, Result};
use foldhash::HashMap;
use serde::{Serialize, de::DeserializeOwned};
use tsugi_core::hash;

use super::{
    column::{Column, Columns},
    spelling,
};

/// The code of a value that is spelled out here.
const NEW: usize = 0;
/// The code of the value that the same surface had last time.
const AS_BEFORE: usize = 1;
/// The code of the first value.
const FIRST: usize = 2;
/// Larger codes put their low byte in a column of its own.
const SMALL: usize = 32;

/// The text that writer and reader both have when they come to a value.
#[derive(Clone, Copy)]
pub enum Context<'a> {
    None,
    /// The characters that the value was made of.
    Surface(&'a [u8]),
    /// The sentence that has them somewhere.
    Sentence(&'a [u8]),
}

impl<'a> Context<'a> {
    /// What a new value is spelled with, and where.
    fn spelling(self) -> (&'a [u8], Column) {
        match self {
            Context::None => (&[], Column::Spellings),
            Context::Surface(text) => (text, Column::Spellings),
            Context::Sentence(text) => (text, Column::WordSpellings),
        }
    }
}

/// The code that each surface last had. Surfaces may collide, at the cost of a wrong guess.
#[derive(Default)]
struct Guesses(Vec<u32>);

impl Guesses {
    #[inline]
    fn of(&mut self, context: Context) -> Option<&mut u32> {
        let Context::Surface(surface) = context else { return None };
        self.0.resize(1 << u16::BITS, 0);
        Some(&mut self.0[usize::from(hash(surface) as u16)])
    }
}

/// The writer's side.
#[derive(Default)]
pub struct Numbers {
    /// The serialised values, one after another.
    bytes: Vec<u8>,
    /// By a value's hash, its code and where it is. Of two that collide, each is new whenever it follows the other.
    known: HashMap<u32, (u32, Range<u32>)>,
    count: usize,
    guesses: Guesses,
}

impl Numbers {
    pub fn put(
        &mut self,
        value: &impl Serialize,
        context: Context,
        column: Column,
        columns: &mut Columns,
    ) -> Result<()> {
        let start = self.bytes.len();
        postcard::to_io(value, &mut self.bytes)?;
        let (bytes, key) = (&self.bytes[start..], hash(&self.bytes[start..]) as u32);
        let known = self.known.get(&key).filter(|(_, at)| self.bytes[at.start as usize..at.end as usize] == *bytes);
        let code = known.map_or(FIRST + self.count, |&(code, _)| code as usize);
        let guess = self.guesses.of(context).map(|guess| std::mem::replace(guess, code as u32));
        if known.is_none() {
            columns.put(column, NEW);
            let (text, spellings) = context.spelling();
            spelling::put(bytes, text, spellings, columns);
            self.known.insert(key, (code as u32, start as u32..u32::try_from(self.bytes.len())?));
            self.count += 1;
            return Ok(());
        }
        self.bytes.truncate(start);
        if guess == Some(code as u32) {
            columns.put(column, AS_BEFORE);
        } else if code < SMALL {
            columns.put(column, code);
        } else {
            columns.put(column, SMALL + (code >> 8));
            columns.bytes[Column::Low as usize].push(code as u8);
        }
        Ok(())
    }
}

/// The reader's side.
#[derive(Default)]
pub struct Values<T> {
    values: Vec<T>,
    guesses: Guesses,
    bytes: Vec<u8>,
}

impl<T: Clone + DeserializeOwned> Values<T> {
    #[inline]
    pub fn take(&mut self, context: Context, column: Column, columns: &mut Columns) -> Result<T> {
        let guess = self.guesses.of(context);
        let code = match columns.take(column)? {
            NEW => {
                let (text, spellings) = context.spelling();
                spelling::take(&mut self.bytes, text, spellings, columns)?;
                self.values.push(postcard::from_bytes(&self.bytes)?);
                FIRST + self.values.len() - 1
            }
            AS_BEFORE => guess.as_deref().map_or(NEW, |&code| code as usize),
            small @ ..SMALL => small,
            high => (high - SMALL) << 8 | usize::from(columns.take_byte(Column::Low)?),
        };
        if let Some(guess) = guess {
            *guess = code as u32;
        }
        self.values.get(code.wrapping_sub(FIRST)).cloned().context("a number has no value")
    }
}
