//! A gated running average along the text, by which a phrase hears from others far before and after it.
//!
//! The first half of the columns runs forwards and the second half backwards: `h = x + keep(g) × (h′ − x)`, where `h′`
//! is the row that was passed last.

use super::{WIDTH, kernel::vectorized};

const HALF: usize = WIDTH / 2;

/// The half of a row that one direction passes at this step, as a position among all halves.
#[inline(always)]
fn order(rows: usize, direction: usize, step: usize) -> usize {
    2 * if direction == 0 { step } else { rows - 1 - step } + direction
}

/// A logistic curve without `exp`, and its slope. Columns differ in how long they remember at first.
#[inline(always)]
fn keep(gate: f32, column: usize) -> (f32, f32) {
    let gate = gate + column as f32 * (4.0 / HALF as f32) - 1.0;
    let inverse = 1.0 / (1.0 + gate * gate).sqrt();
    (0.5 + 0.5 * gate * inverse, 0.5 * inverse * inverse * inverse)
}

/// Fills `out` from `inputs` and `gates`, which all have [`WIDTH`] columns.
pub fn forward(out: &mut [f32], inputs: &[f32], gates: &[f32]) {
    let (out, inputs, gates) =
        (out.as_chunks_mut::<HALF>().0, inputs.as_chunks::<HALF>().0, gates.as_chunks::<HALF>().0);
    let rows = out.len() / 2;
    vectorized(
        #[inline(always)]
        || {
            for direction in 0..2 {
                let mut state = [0.0; HALF];
                for at in (0..rows).map(|step| order(rows, direction, step)) {
                    let (input, gate) = (inputs[at], gates[at]);
                    for column in 0..HALF {
                        state[column] = input[column] + keep(gate[column], column).0 * (state[column] - input[column]);
                    }
                    out[at] = state;
                }
            }
        },
    );
}

/// Carries the slopes of the output back. Both arguments are the output, the inputs and the gates.
pub fn backward(slopes: [&mut [f32]; 3], values: [&[f32]; 3]) {
    let [after, of_inputs, of_gates] = slopes.map(|slopes| slopes.as_chunks_mut::<HALF>().0);
    let [out, inputs, gates] = values.map(|values| values.as_chunks::<HALF>().0);
    let rows = out.len() / 2;
    vectorized(
        #[inline(always)]
        || {
            for direction in 0..2 {
                let mut carried = [0.0; HALF];
                for step in (0..rows).rev() {
                    let at = order(rows, direction, step);
                    let earlier = if step == 0 { [0.0; HALF] } else { out[order(rows, direction, step - 1)] };
                    let (own, input, gate) = (after[at], inputs[at], gates[at]);
                    let (of_input, of_gate) = (&mut of_inputs[at], &mut of_gates[at]);
                    for column in 0..HALF {
                        // The tiny constant keeps a slope that dies away from becoming denormal.
                        let slope = carried[column] + own[column] + 1e-15;
                        let (kept, change) = keep(gate[column], column);
                        of_input[column] += slope * (1.0 - kept);
                        of_gate[column] += slope * change * (earlier[column] - input[column]);
                        carried[column] = slope * kept;
                    }
                }
            }
        },
    );
}
