//! Fits the model of the register by logistic regression.

use tsugi_analyze::analyzer::{
    Token,
    register::{ROWS, SCALE, rows},
};

use crate::random::Random;

/// The weights that tell the sentences marked `true` from the others.
pub fn fit(mut sentences: Vec<(&[Token], bool)>) -> Vec<i16> {
    const EPOCHS: usize = 4;
    let mut weights = vec![0.0f32; ROWS];
    if sentences.iter().all(|&(_, is_first)| is_first) {
        return Vec::new();
    }
    let mut random = Random::new(4);
    for epoch in 0..EPOCHS {
        random.shuffle(&mut sentences);
        let rate = 0.08 / (1 << epoch) as f32;
        for &(tokens, is_first) in &sentences {
            let score: f32 = rows(tokens).map(|row| weights[row]).sum();
            let step = rate * (f32::from(u8::from(is_first)) - 1.0 / (1.0 + libm::expf(-score)));
            rows(tokens).for_each(|row| weights[row] += step);
        }
    }
    weights.into_iter().map(|weight| (weight * SCALE).round() as i16).collect()
}
