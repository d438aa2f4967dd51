//! Counting distinct hashes in bounded memory.

/// The number of distinct hashes: exact up to [`Distinct::EXACT`], and estimated from the smallest ones above that.
#[derive(Clone, Debug, Default)]
pub struct Distinct {
    smallest: Vec<u64>,
}

impl Distinct {
    /// Above this the count is an estimate, with a standard error under 1%.
    pub const EXACT: usize = 1 << 14;

    pub fn extend(&mut self, hashes: &[u64]) {
        self.smallest.extend(hashes);
        if self.smallest.len() > 2 * Distinct::EXACT {
            self.shrink();
        }
    }

    pub fn count(&mut self) -> u64 {
        self.shrink();
        match self.smallest.get(Distinct::EXACT - 1) {
            Some(&largest) => (((Distinct::EXACT as u128 - 1) << 64) / u128::from(largest)) as u64,
            None => self.smallest.len() as u64,
        }
    }

    fn shrink(&mut self) {
        self.smallest.sort_unstable();
        self.smallest.dedup();
        self.smallest.truncate(Distinct::EXACT);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(distinct: u64) -> u64 {
        let mut seen = Distinct::default();
        (0..2 * distinct).for_each(|n| seen.extend(&[tsugi_core::hash((n % distinct).to_le_bytes())]));
        seen.count()
    }

    #[test]
    fn small_counts_are_exact_and_large_ones_close() {
        assert_eq!(count(5000), 5000);
        assert!(count(200_000).abs_diff(200_000) < 6000);
    }
}
