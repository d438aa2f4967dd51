//! Which words modify which, as counted in raw text.

use anyhow::Result;
use prefetch_index::prefetch_index;
use tsugi_store::model::{Model, ModelWriter, Section};

/// Stands for any modifier.
pub const ANY: u32 = 0;
/// The number of values of [`Preference::affinity`].
pub const AFFINITIES: usize = 16;
const BUCKET: usize = 8;

/// What is known of a modifier, link and head. The default is for those seldom or never seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Preference {
    /// The number of binary digits in their count, up to 15.
    pub magnitude: u8,
    /// Their mutual information, on a scale from 1 to 15.
    pub affinity: u8,
}

/// A hash table whose slots hold 24 bits of the hash and a preference.
#[derive(Clone)]
pub struct Preferences {
    buckets: Section<[u32; BUCKET]>,
}

/// The bucket, out of `buckets`, and the check bits of a modifier, link and head.
#[inline(always)]
fn locate([modifier, link, head]: [u32; 3], buckets: usize) -> (usize, u32) {
    let mixed = (u64::from(modifier) << 32 | u64::from(head)) ^ u64::from(link).wrapping_mul(0xd6e8_feb8_6659_fd93);
    let mixed = (mixed ^ mixed >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((((mixed >> 32) * buckets as u64) >> 32) as usize, (mixed >> 8) as u32 & 0xffff00 | 1 << 24)
}

impl Preferences {
    /// Reads the preferences of a model.
    pub fn new(model: &Model) -> Result<Preferences> {
        Ok(Preferences { buckets: model.section("preferences")? })
    }

    /// Lays out preferences, the commonest first: one that finds its bucket full is dropped.
    pub fn table(preferences: &[([u32; 3], Preference)]) -> Vec<[u32; BUCKET]> {
        let mut buckets = vec![[0; BUCKET]; preferences.len().div_ceil(BUCKET * 5 / 8)];
        for &(keys, Preference { magnitude, affinity }) in preferences {
            let (bucket, check) = locate(keys, buckets.len());
            if let Some(slot) = buckets[bucket].iter_mut().find(|slot| **slot == 0) {
                *slot = check | u32::from(magnitude << 4 | affinity);
            }
        }
        buckets
    }

    /// The table as it is stored.
    pub fn buckets(&self) -> &[[u32; BUCKET]] {
        &self.buckets
    }

    /// Writes a table.
    pub fn write(buckets: &[[u32; BUCKET]], writer: &mut ModelWriter) {
        writer.add("preferences", buckets);
    }

    /// Starts to fetch what [`Preferences::get`] will read.
    #[inline(always)]
    pub(super) fn prefetch(&self, keys: [u32; 3]) {
        prefetch_index(&*self.buckets, locate(keys, self.buckets.len()).0);
    }

    /// The preference of a modifier, link and head.
    #[inline(always)]
    pub(super) fn get(&self, keys: [u32; 3]) -> Preference {
        let (bucket, check) = locate(keys, self.buckets.len());
        let Some(slots) = self.buckets.get(bucket) else { return Preference::default() };
        let found = slots.iter().fold(0, |found, &slot| found.max(if slot & !0xff == check { slot } else { 0 })) as u8;
        Preference { magnitude: found >> 4, affinity: found & 15 }
    }
}
