//! Features of the decisions around an anaphor, through which one answer informs the next.

use tsugi_core::Link;

use super::saturate;
use crate::{Belief, Beliefs, FIRST, NOTHING, Passage, ROLES, Role, beliefs::Salient};

/// How many numbers [`Context::describe`] gives for each candidate.
pub const CONTEXT_INPUTS: usize = 6 * ROLES + 4 * NEIGHBOURS + 7;
/// How many kinds of neighbour an anaphor has.
const NEIGHBOURS: usize = 9;
/// How many phrases away a neighbour or a related event may be.
const REACH: usize = 24;
/// What an entry counts for where the text tells its events in the other order.
const REVERSED: f32 = 0.5;

/// How strongly event knowledge expects a candidate in each role, from the numbers that describe it.
pub fn expected(inputs: &[f32; CONTEXT_INPUTS]) -> [f32; ROLES] {
    std::array::from_fn(|role| inputs[role])
}

/// A link of event knowledge: what fills one role of a nearby predicate tends to fill a role of this one.
struct Expectation {
    predicate: usize,
    its: usize,
    ours: usize,
    probability: f32,
}

/// The surroundings of one anaphor.
pub struct Context<'a> {
    beliefs: &'a Beliefs,
    /// What the first pass found in the anaphor's sentence and just after it.
    ahead: &'a [Salient],
    anaphor: usize,
    /// Related phrases, each with the number of its kind.
    neighbours: Vec<(usize, usize)>,
    expectations: Vec<Expectation>,
    /// For a noun, how likely it fills each role of its own predicate.
    position: Option<[f32; ROLES]>,
}

impl<'a> Context<'a> {
    /// Finds the phrases whose antecedents bear on those of `anaphor`.
    pub fn new(passage: &Passage, beliefs: &'a Beliefs, ahead: &'a [Salient], anaphor: usize) -> Context<'a> {
        let phrases = &passage.phrases;
        let own = &phrases[anaphor];
        let sentence = passage.sentences[own.sentence].clone();
        let is_predicate = |phrase: &usize| phrases[*phrase].shape.predicate;
        let before = || (0..anaphor).rev().take(REACH);
        let after = || (anaphor + 1..sentence.end).take(REACH);
        let single = [
            own.parent,
            own.clause,
            before().find(is_predicate),
            after().find(is_predicate),
            Some(sentence.end - 1).filter(|&main| main != anaphor),
            own.sentence.checked_sub(1).map(|previous| passage.main(previous)),
            own.namesake,
        ];
        let mut neighbours: Vec<_> =
            single.into_iter().enumerate().filter_map(|(kind, phrase)| Some((kind, phrase?))).collect();
        let children = own.children.iter().rev().take(4);
        neighbours.extend(children.map(|child| (single.len() + usize::from(is_predicate(child)), *child)));

        let event = if own.event == 0 { own.clause.unwrap_or(anaphor) } else { anaphor };
        let mut expectations = Vec::new();
        // A noun that is no pronoun says itself what it is.
        let is_open = event == anaphor || own.shape.pronoun;
        let events = before().chain(after()).filter(|&other| other != event && phrases[other].event != 0);
        for predicate in events.take_while(|_| is_open) {
            for (first, second) in [(predicate, event), (event, predicate)] {
                let sequels = phrases[first].sequels.as_ref();
                let Some(links) = sequels.and_then(|sequels| sequels.get(&phrases[second].event)) else {
                    continue;
                };
                for link in Link::all().filter(|link| links[link.index()] > 0.0) {
                    let cases = (link.first() as usize, link.second() as usize);
                    let (its, ours) = if first == predicate { cases } else { (cases.1, cases.0) };
                    let probability = links[link.index()] * if first < second { 1.0 } else { REVERSED };
                    expectations.push(Expectation { predicate, its, ours, probability });
                }
            }
        }
        let position = (event != anaphor).then(|| beliefs.in_entity(event, beliefs.entity(anaphor)));
        Context { beliefs, ahead, anaphor, neighbours, expectations, position }
    }

    /// Adds what the first ranking and the neighbours say of each candidate to `inputs`.
    pub fn describe(&self, candidates: &[Belief], inputs: &mut Vec<f32>) {
        candidates.iter().for_each(|belief| inputs.extend(self.describe_one(belief)));
    }

    fn describe_one(&self, belief: &Belief) -> [f32; CONTEXT_INPUTS] {
        let beliefs = self.beliefs;
        let entity = beliefs.entity(belief.candidate);
        let mut inputs = [0.0; CONTEXT_INPUTS];
        let (events, rest) = inputs.split_at_mut(ROLES);
        let (own, rest) = rest.split_at_mut(5 * ROLES);
        let (around, flags) = rest.split_at_mut(4 * NEIGHBOURS);

        let salience = |all: &[Salient]| {
            let found = all.iter().find(|salient| salient.entity == entity);
            found.map_or([0.0; ROLES], |salient| salient.roles.map(|sum| 2.0 * saturate(sum, 1.0)))
        };
        let groups = [
            belief.probabilities,
            beliefs.in_entity(self.anaphor, entity),
            beliefs.in_entity(self.anaphor, NOTHING),
            salience(&beliefs.salient),
            salience(self.ahead),
        ];
        own.copy_from_slice(groups.as_flattened());
        for &(kind, neighbour) in &self.neighbours {
            let roles = beliefs.in_entity(neighbour, entity);
            let kept = [Role::Ga, Role::Wo, Role::Ni, Role::Bridging].map(|role| roles[role as usize]);
            around[4 * kind..].iter_mut().zip(kept).for_each(|(input, likely)| *input += likely);
        }
        for expected in self.expectations.iter().filter(|_| belief.candidate != NOTHING) {
            let support = expected.probability * beliefs.in_entity(expected.predicate, entity)[expected.its];
            let (role, support) = match self.position {
                Some(position) => (Role::Coreference as usize, support * position[expected.ours]),
                None => (expected.ours, support),
            };
            events[role] = events[role].max(support);
        }
        flags[0] = f32::from(entity != belief.candidate);
        flags[1] = f32::from(entity == beliefs.entity(self.anaphor));
        flags[2] = f32::from(entity < FIRST);
        flags[3] = f32::from(!self.expectations.is_empty());
        flags[4..].copy_from_slice(&self.position.unwrap_or_default()[..3]);
        inputs
    }
}
