//! Precision, recall and F1 over links.

use std::{iter::Sum, ops::Add};

use serde::Serialize;
use tsugi_core::Configuration;
use tsugi_extract::Label;

/// The counts behind a score. A multiple link is found by any link that it entails. A quasi link counts if it is
/// predicted, and costs nothing if it is not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally {
    right: u32,
    guessed: u32,
    found: u32,
    pub wanted: u32,
}

/// How good some answers are.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Score {
    /// The share of predicted links that are right.
    pub precision: f64,
    /// The share of labelled links that are found.
    pub recall: f64,
    /// Their harmonic mean.
    pub f1: f64,
}

impl Tally {
    /// Compares an answer with a label on the links that are `counted`.
    pub fn new(label: &Label, answer: Configuration, counted: Configuration) -> Tally {
        let answer = answer.0 & counted.0;
        let is_found = |links: Configuration| links.0 & answer != 0;
        let arguments = label.0.iter();
        let wanted =
            arguments.clone().filter(|gold| is_found(gold.links) || !gold.quasi && gold.links.0 & !counted.0 == 0);
        Tally {
            right: (answer & label.entailed().0).count_ones(),
            guessed: answer.count_ones(),
            found: arguments.filter(|gold| is_found(gold.links)).count() as u32,
            wanted: wanted.count() as u32,
        }
    }

    pub fn score(self) -> Score {
        let ratio = |part: u32, whole: u32| f64::from(part) / f64::from(whole.max(1));
        let (precision, recall) = (ratio(self.right, self.guessed), ratio(self.found, self.wanted));
        let f1 = if self.right == 0 { 0.0 } else { 2.0 * precision * recall / (precision + recall) };
        Score { precision, recall, f1 }
    }
}

impl Add for Tally {
    type Output = Tally;

    fn add(self, other: Tally) -> Tally {
        Tally {
            right: self.right + other.right,
            guessed: self.guessed + other.guessed,
            found: self.found + other.found,
            wanted: self.wanted + other.wanted,
        }
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Tally>>(tallies: I) -> Tally {
        tallies.fold(Tally::default(), Tally::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score(label: &str, answer: &str, counted: u16) -> [f64; 2] {
        let score = Tally::new(&label.parse().unwrap(), answer.parse().unwrap(), Configuration(counted)).score();
        [score.precision, score.recall]
    }

    #[test]
    fn quasi_links_are_free_and_multiple_ones_need_one_hit() {
        assert_eq!(score("g-g w-d'", "g-g", !0), [1.0, 1.0]);
        assert_eq!(score("g-g w-d'", "w-d", !0), [1.0, 0.5]);
        assert_eq!(score("w/n-g", "n-g w-w", !0), [0.5, 1.0]);
    }

    #[test]
    fn a_link_that_g_g_would_find_is_not_wanted_among_the_others() {
        assert_eq!(score("w/g-g n-w", "g-g n-w", !1), [1.0, 1.0]);
    }
}
