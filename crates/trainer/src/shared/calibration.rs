//! Corrects the network's probabilities by Platt's method.

use anyhow::Result;
use tsugi_core::hash;
use tsugi_extract::models::{self, features::Question};

use super::{
    data::{Example, Labelled},
    maxent::minimize,
    network::{Fitted, fit},
};

/// Fits the network for a question, and calibrates it on the answers of a second one for a quarter of the pairs,
/// which that one has not seen.
pub(super) fn fit_calibrated(data: &Labelled, question: Question) -> Result<(Fitted, [f32; 2])> {
    let examples = Vec::from_iter(data.examples.iter().chain(&data.derived));
    let (unseen, seen): (Vec<&Example>, Vec<_>) =
        examples.iter().partition(|example| hash(example.group.to_le_bytes()).is_multiple_of(4));
    let (whole, partial) = rayon::join(|| fit(&examples, question), || fit(&seen, question));
    let mut outcomes = Vec::new();
    for example in unseen.into_iter().filter(|example| example.question == question) {
        for evidence in [&example.evidence].into_iter().chain(&example.unsupported) {
            if evidence.question() == question && evidence.events().iter().all(|event| event.has_frames()) {
                let (answer, probability) = partial.predict(evidence);
                outcomes.push((models::log_odds(probability), example.gold.contains(&answer)));
            }
        }
    }
    Ok((whole, platt(&outcomes)?))
}

/// The slope and intercept that best turn log odds into outcomes, drawn towards leaving them alone.
fn platt(outcomes: &[(f64, bool)]) -> Result<[f32; 2]> {
    let loss = |line: &[f64]| {
        let (mut loss, mut gradient) =
            ((line[0] - 1.0).powi(2) + line[1].powi(2), vec![2.0 * (line[0] - 1.0), 2.0 * line[1]]);
        for &(odds, right) in outcomes {
            let odds_of_outcome = (line[0] * odds + line[1]) * if right { 1.0 } else { -1.0 };
            let surprise = libm::exp(-odds_of_outcome.abs());
            loss += libm::log1p(surprise) + (-odds_of_outcome).max(0.0);
            let missed = if odds_of_outcome > 0.0 { surprise } else { 1.0 } / (1.0 + surprise);
            let error = if right { -missed } else { missed };
            gradient[0] += error * odds;
            gradient[1] += error;
        }
        (loss, gradient)
    };
    let line = minimize(loss, vec![1.0, 0.0], 50)?;
    Ok([line[0] as f32, line[1] as f32])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calibration_tempers_overconfidence() {
        let outcomes = (0..2000).map(|n| if n % 2 == 0 { (4.0, n % 10 != 0) } else { (-4.0, n % 10 == 1) });
        let line = platt(&outcomes.collect::<Vec<_>>()).unwrap();
        assert!((models::calibrate(0.982, line) - 0.8).abs() < 0.01, "{line:?}");
    }
}
