//! The frames and features behind an answer.

use std::collections::BTreeMap;

use serde::Serialize;
use strum::VariantArray;
use tsugi_core::Link;
use tsugi_core::lanes::dot;

use crate::{
    Evidence, Extractor, Method,
    extractor::rounded,
    matching::{Distribution, PerLink},
    models::{
        features::{Features, Scope},
        network::Addend,
        paper::Feature,
    },
};

/// A link that is less probable than this is left out.
const WORTH_SHOWING: f64 = 0.05;

/// The most features that are shown for a link.
const MOST_FEATURES: usize = 10;

/// Why a pair got its answer.
#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    /// The method that gave it.
    pub method: String,
    /// The two events as they were understood.
    pub events: [String; 2],
    /// How many support sentences hold both predicates.
    pub support: usize,
    /// The frames of the first predicate and of the second.
    pub frames: [Vec<WeightedFrame>; 2],
    /// The links that came into question, the most probable first.
    pub links: Vec<ExplainedLink>,
}

/// A frame that was used.
#[derive(Clone, Debug, Serialize)]
pub struct WeightedFrame {
    /// Its id.
    pub id: String,
    /// Its share of the mixture, or its relevance in one of the paper's models.
    pub weight: f32,
}

/// A link with what speaks for and against it.
#[derive(Clone, Debug, Serialize)]
pub struct ExplainedLink {
    /// The link.
    pub link: Link,
    /// Its probability.
    pub probability: f32,
    /// The features that bear on it most.
    pub features: Vec<Effect>,
}

/// What a feature adds to a link's score.
#[derive(Clone, Debug, Serialize)]
pub struct Effect {
    /// The feature's name.
    pub name: String,
    /// What it adds.
    pub effect: f32,
}

impl Extractor {
    /// Explains [`Extractor::answer`].
    pub fn explain(&self, evidence: &Evidence) -> Explanation {
        let sides = evidence.sides();
        let (frames, links) = if let Some((candidates, weights)) = self.candidates(evidence) {
            let (_, chosen) = candidates.predict(weights);
            let scores = candidates.scores(weights).nth(chosen).unwrap_or_default();
            let links = explained(&scores, |link| {
                let values = candidates.tables[chosen][link.index()].iter().zip(&weights[link.index()]);
                Feature::VARIANTS
                    .iter()
                    .zip(values)
                    .map(|(name, (value, weight))| (name.to_string(), value * weight))
                    .collect()
            });
            let mut frames = candidates.frames;
            if self.method != Method::Combined {
                let seconds = frames[1].len().max(1);
                for (frames, chosen) in frames.iter_mut().zip([chosen / seconds, chosen % seconds]) {
                    *frames = frames.get(chosen).copied().into_iter().collect();
                }
            }
            (frames, links)
        } else if self.method == Method::Network {
            (sides.map(|side| side.frame_shares()), self.explain_network(evidence))
        } else {
            Default::default()
        };
        Explanation {
            method: self.method.to_string(),
            events: sides.map(|side| side.predicate.event().to_string()),
            support: evidence.occurrences.len(),
            frames: [0, 1].map(|side| {
                let named = |&(frame, weight): &(usize, f32)| WeightedFrame {
                    id: sides[side].profile().id(frame).to_owned(),
                    weight: rounded(weight),
                };
                frames[side].iter().map(named).collect()
            }),
            links,
        }
    }

    fn explain_network(&self, evidence: &Evidence) -> Vec<ExplainedLink> {
        let features = Features::new(evidence, evidence.question());
        let (network, _) = self.weights.network(features.question);
        let activations = network.activations(features.in_rows(network.index));
        explained(&network.scores(&activations, &features.possible), |link| {
            let slope = network.slope(&activations, link.index());
            let mut effects = BTreeMap::from([("link".to_owned(), dot(&slope, &network.biases[link.index()]))]);
            for input in &features.inputs {
                let row = network.index.row(input.key).and_then(|row| network.rows.get(row));
                let place = Scope::of(link).iter().position(|&scope| scope == input.scope);
                if let (Some(row), Some(place)) = (row, place) {
                    let name =
                        format!("{}{}", ["", "first-slot:", "second-slot:", ""][place], <&str>::from(input.name));
                    let mut added = [0.0; _];
                    row.add_to(&mut added, input.value);
                    *effects.entry(name).or_default() += dot(&slope, &added);
                }
            }
            effects.into_iter().collect()
        })
    }
}

fn explained(scores: &PerLink<f32>, effects: impl Fn(Link) -> Vec<(String, f32)>) -> Vec<ExplainedLink> {
    let links = Link::all().zip(Distribution::new(scores).marginals());
    let links = links.filter(|&(_, probability)| probability >= WORTH_SHOWING).map(|(link, probability)| {
        let effects = effects(link).into_iter().map(|(name, effect)| Effect { name, effect: rounded(effect) });
        let mut features: Vec<_> = effects.filter(|feature| feature.effect != 0.0).collect();
        features.sort_by(|a, b| b.effect.abs().total_cmp(&a.effect.abs()));
        features.truncate(MOST_FEATURES);
        ExplainedLink { link, probability: rounded(probability), features }
    });
    let mut links: Vec<_> = links.collect();
    links.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    links
}
