//! Numeric features of an anaphor with its candidates: how well each fits its frames and its surroundings.

use tsugi_thesaurus::{Centroid, Vector};

use super::saturate;
use crate::{Passage, Phrase, Role, Valence, network::vectorized};

/// How many vectors a candidate's own is compared with.
const PROBES: usize = 10;
/// How many numbers [`Fit::measure`] gives for each candidate.
pub const PAIR_INPUTS: usize = PROBES + 10;
/// How many of a phrase's nearest modifiers make its scene.
const SCENE: usize = 4;

/// What one anaphor expects of its antecedents.
pub struct Fit<'a> {
    phrases: &'a [Phrase],
    anaphor: usize,
    /// For a noun, the frames of the word that it modifies, and the role that it seems to fill there.
    place: Option<(&'a Valence, Role)>,
    probes: [Vector; PROBES],
}

impl<'a> Fit<'a> {
    /// Gathers the centres of an anaphor's slots, and of the slot that it fills itself.
    pub fn new(passage: &'a Passage, anaphor: usize) -> Fit<'a> {
        let phrases = &passage.phrases[..];
        let own = &phrases[anaphor];
        let governor = own.parent.map(|parent| &phrases[parent]).filter(|_| own.shape.nominal);
        let place = governor.and_then(|governor| match governor.shape.predicate {
            true => Some((governor.verbal.as_deref()?, own.shape.ending.role().unwrap_or(Role::Ga))),
            false => Some((governor.nominal.as_deref()?, Role::Bridging)),
        });
        let centre = |valence: Option<&Valence>, role: Role| {
            valence.map_or(Vector::ZERO, |valence| valence.centres[role as usize])
        };
        let slot = |role| own.usage().and_then(|usage| usage.slot(role)).map_or(Vector::ZERO, |slot| slot.centre);
        let mut scene = Centroid::default();
        let head = governor.unwrap_or(own);
        let around =
            head.children.iter().rev().filter(|&&child| child != anaphor).take(SCENE).map(|&child| &phrases[child]);
        around.chain([head]).for_each(|phrase| scene.add(&phrase.named.vector, 1.0));
        let verbal = own.verbal.as_deref();
        let probes = [
            centre(verbal, Role::Ga),
            centre(verbal, Role::Wo),
            centre(verbal, Role::Ni),
            slot(Role::Ga),
            slot(Role::Wo),
            slot(Role::Ni),
            centre(own.nominal.as_deref(), Role::Bridging),
            place.map_or(Vector::ZERO, |(valence, role)| centre(Some(valence), role)),
            scene.vector(),
            own.named.vector,
        ];
        Fit { phrases, anaphor, place, probes }
    }

    /// Adds [`PAIR_INPUTS`] numbers for each candidate to `inputs`.
    pub fn measure(&self, candidates: &[usize], inputs: &mut Vec<f32>) {
        vectorized(
            #[inline(always)]
            || {
                for &candidate in candidates {
                    inputs.extend(self.measure_one(&self.phrases[candidate]));
                }
            },
        );
    }

    #[inline(always)]
    fn measure_one(&self, other: &Phrase) -> [f32; PAIR_INPUTS] {
        let (own, noun) = (&self.phrases[self.anaphor], &other.named);
        let mut inputs = [0.0; PAIR_INPUTS];
        let (cosines, rest) = inputs.split_at_mut(PROBES);
        for (cosine, probe) in cosines.iter_mut().zip(&self.probes) {
            *cosine = 2.0 * probe.cosine(&noun.vector);
        }
        let scale = |count| 2.0 * saturate(count, 8.0);
        let seen =
            |valence: &Valence, role: Role| valence.counts(noun).map_or(0.0, |counts| scale(counts[role as usize]));
        if let Some(counts) = own.verbal.as_ref().and_then(|valence| valence.counts(noun)) {
            (0..=Role::To as usize).for_each(|role| rest[role] = scale(counts[role]));
        }
        rest[5] = own.nominal.as_ref().map_or(0.0, |valence| seen(valence, Role::Bridging));
        rest[6] = self.place.map_or(0.0, |(valence, role)| seen(valence, role));
        if let Some(governor) = other.parent.filter(|&parent| parent != self.anaphor) {
            let governor = &self.phrases[governor].named.vector;
            rest[7] = governor.cosine(&own.named.vector);
            if let Some(parent) = own.parent {
                rest[8] = governor.cosine(&self.phrases[parent].named.vector);
            }
        }
        rest[9] = (own.characters & other.characters).count_ones() as f32 / own.characters.count_ones().max(2) as f32;
        inputs
    }
}
