//! What the case frames of one word expect in each slot.

use anyhow::Result;
use foldhash::HashMap;
use tsugi_core::{Case, hash};
use tsugi_store::FrameRef;
use tsugi_thesaurus::{Centroid, Vector};

use crate::{ROLES, Role, Vectors};

/// The commonest nouns of a slot give its centre; the rest would hardly move it.
const CENTRE_NOUNS: usize = 12;
/// How many of a slot's commonest nouns are read.
const NOUNS: usize = 64;

/// One slot of one frame.
pub struct Filler {
    /// What fills it.
    pub role: Role,
    /// The share of the frame's examples that fill it.
    pub share: f32,
    /// The hashes of its nouns.
    nouns: Vec<u64>,
    /// The mean direction of its nouns.
    pub centre: Vector,
}

impl Filler {
    /// How like the slot's examples a noun is, where 1 is one of them.
    pub fn similarity(&self, noun: &Named) -> f32 {
        let listed = self.nouns.iter().any(|&known| known == noun.word || known == noun.compound);
        if listed { 1.0 } else { self.centre.cosine(&noun.vector) }
    }
}

/// A noun as frames know it.
#[derive(Clone, Copy)]
pub struct Named {
    /// The hash of its head.
    pub word: u64,
    /// The hash of the compound that ends with it.
    pub compound: u64,
    /// The vector of its head.
    pub vector: Vector,
}

impl Default for Named {
    fn default() -> Named {
        Named { word: 0, compound: 0, vector: Vector::ZERO }
    }
}

/// One frame.
pub struct Usage {
    /// The number of its examples.
    pub count: f32,
    /// Its slots.
    pub slots: Vec<Filler>,
}

impl Usage {
    /// The slot of a role.
    pub fn slot(&self, role: Role) -> Option<&Filler> {
        self.slots.iter().find(|slot| slot.role == role)
    }
}

/// The frames of a predicate or a noun, each alone and all together.
pub struct Valence {
    /// The frames.
    pub usages: Vec<Usage>,
    /// The number of examples.
    pub count: f32,
    /// The share of the examples that fill each role.
    pub shares: [f32; ROLES],
    /// The mean direction of each role's nouns.
    pub centres: [Vector; ROLES],
    nouns: HashMap<u64, [f32; ROLES]>,
}

impl Valence {
    /// Summarises frames. Every slot of a nominal frame is one of bridging.
    pub fn of(frames: &[FrameRef], vectors: &Vectors) -> Result<Valence> {
        let mut usages = Vec::with_capacity(frames.len());
        let mut counts: HashMap<u64, [f32; ROLES]> = HashMap::default();
        let mut filled = [0.0; ROLES];
        let mut centroids: [Centroid; ROLES] = Default::default();
        for frame in frames {
            let mut usage = Usage { count: frame.count.max(1) as f32, slots: Vec::new() };
            for slot in frame.slots() {
                let slot = slot?;
                let role = Case::from_name(slot.case).and_then(Role::of_case);
                let Some(role) = frame.is_nominal.then_some(Role::Bridging).or(role) else {
                    continue;
                };
                let (mut centroid, mut nouns) = (Centroid::default(), Vec::new());
                for listed in slot.nouns().take(NOUNS) {
                    let (noun, count) = listed?;
                    if nouns.len() < CENTRE_NOUNS {
                        centroid.add(vectors.vector(vectors.nearest(noun)), (count as f32).sqrt());
                    }
                    counts.entry(*nouns.push_mut(hash(noun))).or_default()[role as usize] += count as f32;
                }
                let (centre, count) = (centroid.vector(), slot.count as f32);
                centroids[role as usize].add(&centre, count);
                filled[role as usize] += count;
                usage.slots.push(Filler { role, share: (count / usage.count).min(1.0), nouns, centre });
            }
            usages.push(usage);
        }
        let count: f32 = usages.iter().map(|usage| usage.count).sum();
        let shares = filled.map(|filled| (filled / count).min(1.0));
        Ok(Valence { usages, count, shares, centres: centroids.each_ref().map(Centroid::vector), nouns: counts })
    }

    /// How often a noun was seen in each role.
    pub fn counts(&self, noun: &Named) -> Option<&[f32; ROLES]> {
        self.nouns.get(&noun.compound).or_else(|| self.nouns.get(&noun.word))
    }

    /// The frame that best explains the arguments whose cases are overt.
    pub fn choose<'a>(&self, overt: impl Iterator<Item = (Role, &'a Named)> + Clone) -> Option<usize> {
        let score = |usage: &Usage| {
            let fit = |(role, noun)| usage.slot(role).map_or(0.0, |slot| slot.similarity(noun) + 0.2 * slot.share);
            overt.clone().map(fit).sum::<f32>() + 0.3 * (usage.count / self.count).sqrt()
        };
        let scores = self.usages.iter().map(score).enumerate();
        scores.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }
}
