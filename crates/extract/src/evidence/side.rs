//! One event of a pair, with what its frames expect in each slot.

use std::sync::Arc;

use tsugi_analyze::{Argument, Benefactive, Marker, Predicate, Voice};
use tsugi_core::Case;
use tsugi_thesaurus::Thesaurus;

use super::{
    PerCase, classes,
    frames::Found,
    noun::{Blend, Filler, Gist},
    profile::{Profile, Summary},
};

/// The most frames that are mixed with the predicate's whole profile.
const MIXED: usize = 2;

/// A slot is a core case if more than this share of its frame's examples fill it.
pub(crate) const CORE: f32 = 0.1;

/// What the frames that suit an event expect in a slot.
#[derive(Clone, Copy, Default)]
pub(crate) struct Expected {
    /// The share of examples that fill it.
    pub fill: f32,
    pub gist: Gist,
}

pub(crate) struct Side {
    pub predicate: Predicate,
    /// The predicate's class, if it is listed.
    pub class: Option<classes::Class>,
    pub found: Arc<Found>,
    /// The event's own nouns.
    pub overt: PerCase<Option<Filler>>,
    /// The frames that hold those nouns, likeliest first, with their shares. The rest is the whole profile's.
    pub mixture: Vec<(usize, f32)>,
    pub expected: PerCase<Expected>,
}

impl Side {
    pub fn new(predicate: Predicate, found: Arc<Found>, thesaurus: &Thesaurus) -> Side {
        let mut side = Side {
            class: classes::of(&predicate.lemma),
            predicate,
            found,
            overt: Default::default(),
            mixture: Vec::new(),
            expected: Default::default(),
        };
        for argument in &side.predicate.arguments {
            if let Some(case) = main_case(argument) {
                side.overt[case] = Some(Filler::new(&argument.noun, thesaurus));
            }
        }
        side.mix(thesaurus);
        for argument in &side.predicate.arguments {
            if !matches!(argument.marker, Marker::Case(_)) {
                let noun = Filler::new(&argument.noun, thesaurus);
                let vacant = side.overt.each_ref().map(Option::is_none);
                if let Some(case) = likeliest(&side.affinity(&noun, vacant, argument.marker)) {
                    side.overt[case] = Some(noun);
                }
            }
        }
        side
    }

    pub fn profile(&self) -> &Profile {
        &self.found.profile
    }

    /// What a slot holds: the event's noun, or else what its frames expect.
    pub fn gist(&self, case: usize) -> &Gist {
        self.overt[case].as_ref().map_or(&self.expected[case].gist, |noun| &noun.gist)
    }

    /// Whether its class or form says that the subject is a person. Frames seldom do, since people go unsaid.
    pub fn has_person(&self) -> bool {
        let is_passive = self.predicate.voice == Voice::Passive;
        self.predicate.benefactive == Benefactive::Morau
            || self.class.is_some_and(|class| class.has_person[usize::from(is_passive)])
    }

    /// How surely the event has a slot, from 0 to 1. A half is the paper's threshold for a core case.
    pub fn core(&self, case: usize) -> f32 {
        let fill = self.expected[case].fill;
        if case == 0 || self.overt[case].is_some() { 1.0 } else { fill / (fill + CORE) }
    }

    /// The frame that suits the event best, or else the whole profile.
    pub fn best_frame(&self) -> &Summary {
        self.mixture.first().map_or(&self.profile().whole, |&(frame, _)| &self.profile().frames[frame])
    }

    /// The frames with the largest shares of the mixture, where the whole profile is spread by their counts.
    pub fn frame_shares(&self) -> Vec<(usize, f32)> {
        let Profile { frames, whole, .. } = self.profile();
        let rest = 1.0 - self.mixture.iter().map(|(_, share)| share).sum::<f32>();
        let mut shares: Vec<_> = frames.iter().map(|frame| rest * frame.count / whole.count).enumerate().collect();
        self.mixture.iter().for_each(|&(frame, share)| shares[frame].1 += share);
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        shares.truncate(MIXED + 1);
        shares
    }

    /// Sums over frames instead of picking one.
    fn mix(&mut self, thesaurus: &Thesaurus) {
        let profile = &self.found.profile;
        for (case, noun) in self.overt.iter().enumerate() {
            let Some(noun) = noun else { continue };
            let key = profile.key_of(noun.keys);
            let total = profile.counts(key)[case];
            for (frame, count) in profile.frames_with(key, case) {
                let weight = 4.0 * count / (total + 2.0);
                match self.mixture.iter_mut().find(|(mixed, _)| *mixed == frame) {
                    Some((_, sum)) => *sum += weight,
                    None => self.mixture.push((frame, weight)),
                }
            }
        }
        self.mixture.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        self.mixture.truncate(MIXED);
        let total = 1.0 + self.mixture.iter().map(|(_, weight)| weight).sum::<f32>();
        self.mixture.iter_mut().for_each(|(_, weight)| *weight /= total);
        let frames = self.mixture.iter().map(|&(frame, share)| (&profile.frames[frame], share));
        let frames = frames.chain([(&profile.whole, 1.0 / total)]);
        self.expected = std::array::from_fn(|case| {
            let fills = frames.clone().map(|(frame, share)| {
                let slot = &frame.slots[case];
                (slot, share * (slot.count / (frame.count + 0.5)).min(1.0))
            });
            let fill = fills.clone().map(|(_, fill)| fill).sum();
            // A gist takes time to make, and that of a slot which is seldom filled matters little.
            if self.mixture.is_empty() || self.overt[case].is_some() || case > 0 && fill < CORE / 2.0 {
                return Expected { fill, gist: *profile.gist(&profile.whole.slots[case], thesaurus) };
            }
            let mut blend = Blend::default();
            fills
                .filter(|&(_, fill)| fill > 0.0)
                .for_each(|(slot, fill)| blend.add(profile.gist(slot, thesaurus), fill));
            Expected { fill, gist: blend.gist() }
        });
    }

    /// The chance that a noun from elsewhere fills each vacant slot. What is left is the chance that it fills none.
    pub fn affinity(&self, noun: &Filler, vacant: PerCase<bool>, marker: Marker) -> PerCase<f32> {
        let (prior, none) = match marker {
            Marker::Case(_) => ([1.0, 1.0, 1.0, 1.0], 0.15),
            Marker::Relative => ([1.0, 1.0, 0.5, 0.5], 0.05),
            _ => ([1.5, 0.7, 0.1, 0.1], 0.03),
        };
        let profile = self.profile();
        let counts = profile.counts(profile.key_of(noun.keys));
        let seen = counts.iter().sum::<f32>();
        let weights: PerCase<f32> = std::array::from_fn(|case| {
            let Expected { fill, gist } = &self.expected[case];
            // Subjects are left out of most sentences, so their rate says little.
            let fill = if case == 0 { fill.max(0.4) } else { *fill };
            let cosine = gist.vector.cosine(&noun.gist.vector).max(0.0);
            let alike = 0.05 + cosine * cosine + 0.3 * gist.agreement(&noun.gist);
            let weight = (counts[case] + 3.0 * fill * alike) / (seen + 3.0);
            if vacant[case] { prior[case] * weight } else { 0.0 }
        });
        let total = none + weights.iter().sum::<f32>();
        weights.map(|weight| weight / total)
    }
}

/// The main case that marks an argument.
pub(crate) fn main_case(argument: &Argument) -> Option<usize> {
    match argument.marker {
        // Events print へ as に.
        Marker::Case(Case::He) => Case::Ni.main_index(),
        Marker::Case(case) => case.main_index(),
        _ => None,
    }
}

/// The case that a noun more probably fills than any other, or than none.
pub(crate) fn likeliest(affinity: &PerCase<f32>) -> Option<usize> {
    let none = 1.0 - affinity.iter().sum::<f32>();
    (0..4).rev().filter(|&case| affinity[case] > none).max_by(|&a, &b| affinity[a].total_cmp(&affinity[b]))
}
