//! Hashed keys to row numbers, in a table that is read in place.

use anyhow::{Result, ensure};
use tsugi_store::model::Section;

/// Joins two hashes, or small numbers, into one.
pub fn mix(first: u64, second: u64) -> u64 {
    let product = (first.rotate_left(23) ^ second).wrapping_add(first).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (product ^ product >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(32)
}

/// An open-addressed table. A slot holds a key's upper half and its row plus one, or zeros.
#[derive(Clone, Copy)]
pub struct Index<Slots = Section<[u32; 2]>>(Slots);

impl Index<Vec<[u32; 2]>> {
    /// Numbers keys in the order given.
    pub fn of(keys: &[u64]) -> Self {
        let mut slots = vec![[0; 2]; (2 * keys.len() + 1).next_power_of_two()];
        let mask = slots.len() - 1;
        for (row, &key) in keys.iter().enumerate() {
            let mut slot = key as usize & mask;
            while slots[slot][1] != 0 {
                slot = (slot + 1) & mask;
            }
            slots[slot] = [(key >> 32) as u32, row as u32 + 1];
        }
        Index(slots)
    }
}

impl Index {
    /// Reads a table whose rows are fewer than `rows`.
    pub fn new(slots: Section<[u32; 2]>, rows: usize) -> Result<Index> {
        let sound = slots.len().is_power_of_two()
            && slots.iter().any(|slot| slot[1] == 0)
            && slots.iter().all(|slot| slot[1] as usize <= rows);
        ensure!(sound, "the resolver model is damaged: an index does not match its table");
        Ok(Index(slots))
    }
}

impl<Slots: std::ops::Deref<Target = [[u32; 2]]>> Index<Slots> {
    /// The row of a key.
    pub fn get(&self, key: u64) -> Option<usize> {
        let mask = self.0.len() - 1;
        let mut slot = key as usize & mask;
        loop {
            match self.0[slot] {
                [_, 0] => return None,
                [check, row] if check == (key >> 32) as u32 => return Some(row as usize - 1),
                _ => slot = (slot + 1) & mask,
            }
        }
    }

    /// The same table, borrowed.
    pub fn view(&self) -> Index<&[[u32; 2]]> {
        Index(&self.0)
    }

    /// The table as a model file keeps it.
    pub fn slots(&self) -> &[[u32; 2]] {
        &self.0
    }
}
