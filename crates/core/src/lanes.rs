//! Vector arithmetic that vectorises, and still gives the same bits on every machine.

/// Adds a multiple of one vector to another.
///
/// ```
/// let mut sum = [1.0, 1.0];
/// tsugi_core::lanes::add_scaled(&mut sum, &[1.0, 2.0], 0.5);
/// assert_eq!(sum, [1.5, 2.0]);
/// ```
#[inline(always)]
pub fn add_scaled<const N: usize>(sum: &mut [f32; N], other: &[f32; N], scale: f32) {
    let other = *other;
    for axis in 0..N {
        sum[axis] += other[axis] * scale;
    }
}

/// The dot product of vectors whose length is a multiple of eight. Eight running sums fix the order of the additions.
///
/// ```
/// assert_eq!(tsugi_core::lanes::dot(&[1.0; 16], &[0.5; 16]), 8.0);
/// ```
#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        (0..8).for_each(|lane| lanes[lane] += a[lane] * b[lane]);
    }
    lanes.iter().sum()
}
