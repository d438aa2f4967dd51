//! Noun vectors in small integers, so that every machine computes the same similarities.

use bytemuck::{Pod, Zeroable};

/// The length of a vector.
pub const DIMENSIONS: usize = 64;

/// What a unit vector's components are multiplied by. Few are above a half, and those are clipped.
const SCALE: f32 = 254.0;

/// A vector of length one, or of zeros where nothing is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Vector(pub [i8; DIMENSIONS]);

impl Vector {
    /// The vector of a noun of which nothing is known.
    pub const ZERO: Vector = Vector([0; DIMENSIONS]);

    /// The unit vector with this direction.
    pub fn unit(direction: &[f32; DIMENSIONS]) -> Vector {
        let length = direction.iter().map(|x| x * x).sum::<f32>().sqrt();
        let scale = if length > 0.0 { SCALE / length } else { 0.0 };
        Vector(direction.map(|x| (x * scale + 0.5f32.copysign(x)) as i8))
    }

    /// The cosine of the angle between two vectors; zero if either is.
    #[inline]
    pub fn cosine(&self, other: &Vector) -> f32 {
        let dot: i32 = self.0.iter().zip(&other.0).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum();
        dot as f32 / (SCALE * SCALE)
    }
}

/// A weighted sum of vectors.
#[derive(Clone, Debug)]
pub struct Centroid([f32; DIMENSIONS]);

impl Default for Centroid {
    fn default() -> Centroid {
        Centroid([0.0; DIMENSIONS])
    }
}

impl Centroid {
    /// Adds a vector.
    #[inline]
    pub fn add(&mut self, vector: &Vector, weight: f32) {
        self.0.iter_mut().zip(&vector.0).for_each(|(sum, &x)| *sum += f32::from(x) * weight);
    }

    /// The direction of the sum.
    pub fn vector(&self) -> Vector {
        Vector::unit(&self.0)
    }
}
