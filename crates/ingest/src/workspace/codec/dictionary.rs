//! Values that are spelled out once and then numbered.

use anyhow::{Context, Result};
use foldhash::HashMap;
use serde::{Serialize, de::DeserializeOwned};

use super::column::{Column, Columns};

/// The code of a value that is spelled out here.
const NEW: usize = 0;
/// The code of the value that the same surface had last time.
const AS_BEFORE: usize = 1;
/// The code of the first value.
const FIRST: usize = 2;
/// Larger codes put their low byte in a column of its own.
const SMALL: usize = 32;

/// The code that each surface last had. Surfaces may collide, at the cost of a wrong guess.
struct Guesses(Vec<u32>);

impl Default for Guesses {
    fn default() -> Guesses {
        Guesses(vec![0; 1 << 16])
    }
}

impl Guesses {
    #[inline]
    fn of(&mut self, surface: Option<&[u8]>) -> Option<&mut u32> {
        surface.map(|surface| &mut self.0[usize::from(tsugi_core::hash(surface) as u16)])
    }
}

/// The writer's side.
#[derive(Default)]
pub struct Numbers {
    codes: HashMap<Box<[u8]>, usize>,
    guesses: Guesses,
    literal: Vec<u8>,
}

impl Numbers {
    pub fn put(
        &mut self,
        value: &impl Serialize,
        surface: Option<&[u8]>,
        column: Column,
        columns: &mut Columns,
    ) -> Result<()> {
        self.literal.clear();
        postcard::to_io(value, &mut self.literal)?;
        let known = self.codes.get(&*self.literal).copied();
        let code = known.unwrap_or(FIRST + self.codes.len());
        let guess = self.guesses.of(surface).map(|guess| std::mem::replace(guess, code as u32));
        if known.is_none() {
            self.codes.insert(self.literal.as_slice().into(), code);
            columns.put(column, NEW);
            columns.bytes[Column::Literals as usize].extend_from_slice(&self.literal);
        } else if guess == Some(code as u32) {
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
}

impl<T: Clone + DeserializeOwned> Values<T> {
    #[inline]
    pub fn take(
        &mut self,
        surface: Option<&[u8]>,
        column: Column,
        columns: &mut Columns,
    ) -> Result<T> {
        let guess = self.guesses.of(surface);
        let code = match columns.take(column)? {
            NEW => {
                let literals = columns.unread(Column::Literals);
                let (value, rest) = postcard::take_from_bytes(literals)?;
                columns.skip(Column::Literals, literals.len() - rest.len());
                self.values.push(value);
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
