//! What the resolver believes so far: each anaphor's likely antecedents, and the entities that they make.

use std::ops::Range;

use crate::{FIRST, NOTHING, Passage, ROLES, Role};

/// Of the previous sentence's salience, an entity keeps this much.
const DECAY: f32 = 0.7;
/// A less likely antecedent adds nothing to salience.
const NOTICED: f32 = 0.1;
/// This many entities are remembered.
const REMEMBERED: usize = 12;

/// A candidate, with its probability in each role.
#[derive(Clone, Copy, Debug)]
pub struct Belief {
    /// The candidate's position in the passage.
    pub candidate: usize,
    /// How likely it is the antecedent, for each role.
    pub probabilities: [f32; ROLES],
}

impl Belief {
    /// Its probability in the role that suits it best.
    #[inline]
    pub fn highest(&self) -> f32 {
        self.probabilities.into_iter().fold(0.0, |best, likely| if likely > best { likely } else { best })
    }
}

/// An entity that has lately been talked about.
#[derive(Clone, Copy)]
pub(crate) struct Salient {
    pub entity: usize,
    /// The mention of it that was last chosen.
    pub mention: usize,
    /// How much it has filled each role, with older sentences counting less.
    pub roles: [f32; ROLES],
}

/// The beliefs about a passage.
#[derive(Default)]
pub struct Beliefs {
    beliefs: Vec<Belief>,
    ranges: Vec<Range<usize>>,
    /// For each phrase, the first mention of its entity.
    entities: Vec<usize>,
    /// The most salient entity first.
    pub(crate) salient: Vec<Salient>,
}

impl Beliefs {
    pub(crate) fn reset(&mut self, passage: &Passage) {
        self.beliefs.clear();
        self.salient.clear();
        self.ranges.clear();
        self.ranges.resize(passage.phrases.len(), 0..0);
        self.entities.clear();
        self.entities.extend(0..passage.phrases.len());
    }

    /// An anaphor's likely antecedents, [`NOTHING`] first; none at all for a phrase that is no anaphor.
    pub fn of(&self, anaphor: usize) -> &[Belief] {
        &self.beliefs[self.ranges[anaphor].clone()]
    }

    /// The first mention of a phrase's entity, or its exophor.
    pub fn entity(&self, phrase: usize) -> usize {
        self.entities[phrase]
    }

    /// How likely an entity, by any of its mentions, is an anaphor's antecedent in each role.
    pub fn in_entity(&self, anaphor: usize, entity: usize) -> [f32; ROLES] {
        let mut sums = [0.0; ROLES];
        for belief in self.of(anaphor).iter().filter(|belief| self.entities[belief.candidate] == entity) {
            sums.iter_mut().zip(belief.probabilities).for_each(|(sum, part)| *sum += part);
        }
        sums
    }

    /// Replaces what is believed of an anaphor, and joins it to the entity that it likely names.
    pub(crate) fn set(&mut self, anaphor: usize, beliefs: &[Belief]) {
        let start = self.beliefs.len();
        self.beliefs.extend(beliefs);
        self.ranges[anaphor] = start..self.beliefs.len();
        let same = |belief: &Belief| belief.probabilities[Role::Coreference as usize];
        let earlier = self.of(anaphor).iter().filter(|belief| (NOTHING + 1..anaphor).contains(&belief.candidate));
        let best = earlier.clone().max_by(|a, b| same(a).total_cmp(&same(b)));
        let best = best.filter(|_| earlier.map(same).sum::<f32>() > 0.5);
        self.entities[anaphor] = best.map_or(anaphor, |best| self.entities[best.candidate]);
    }

    /// The entities that fill the roles of some anaphors.
    pub(crate) fn tally(&self, anaphors: Range<usize>) -> Vec<Salient> {
        let mut tally = Vec::new();
        self.count(anaphors, &mut tally);
        tally
    }

    fn count(&self, anaphors: Range<usize>, tally: &mut Vec<Salient>) {
        let all = anaphors.flat_map(|anaphor| self.of(anaphor));
        for belief in all.filter(|belief| belief.candidate != NOTHING && belief.highest() >= NOTICED) {
            let (entity, mention) = (self.entities[belief.candidate], belief.candidate);
            // Only the last few are searched, so that a very long sentence takes linear time.
            match tally.iter_mut().rev().take(8 * REMEMBERED).find(|salient| salient.entity == entity) {
                Some(salient) => {
                    salient.roles.iter_mut().zip(belief.probabilities).for_each(|(sum, part)| *sum += part);
                    salient.mention = salient.mention.max(mention);
                }
                None => tally.push(Salient { entity, mention, roles: belief.probabilities }),
            }
        }
    }

    /// Updates salience with a sentence that is settled.
    pub(crate) fn remember(&mut self, sentence: Range<usize>) {
        self.salient.iter_mut().flat_map(|salient| &mut salient.roles).for_each(|role| *role *= DECAY);
        let mut salient = std::mem::take(&mut self.salient);
        self.count(sentence, &mut salient);
        self.salient = salient;
        let weight = |salient: &Salient| salient.roles.iter().sum::<f32>() + 2.0 * salient.roles[Role::Ga as usize];
        self.salient.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
        self.salient.truncate(REMEMBERED);
    }

    /// The mentions of the most salient entities that the text names.
    pub(crate) fn salient_mentions(&self) -> impl Iterator<Item = usize> {
        self.salient.iter().map(|salient| salient.mention).filter(|&mention| mention >= FIRST)
    }
}
