//! Dependencies between base phrases, within those of their bunsetsu.

use std::ops::Range;

use super::{
    network::{Features, Judge},
    parser::{Chain, DEPENDENCIES, DISTANCES, distance},
    token::{CATEGORIES, CLUSTERS, COMMON, SHAPES, TAGS, Token, WORDS},
    unit::{MARKERS, Unit},
};
use crate::{Attachment, Sentence};

/// The width of the network for base phrases.
pub const WIDTH: usize = 32;

/// The buffers for attaching base phrases.
#[derive(Default)]
pub struct PhraseParser {
    chain: Chain,
}

impl PhraseParser {
    /// Attaches the last phrase of each bunsetsu to one in its head, and the others to a later one beside them.
    #[inline(always)]
    pub fn attach(&mut self, tokens: &[Token], judge: &mut impl Judge, sentence: &mut Sentence) {
        judge.begin();
        self.chain.0.clear();
        for number in (0..sentence.bunsetsu.len()).rev() {
            let (own, outer) = (sentence.bunsetsu[number].phrases.clone(), sentence.bunsetsu[number].head);
            for at in own.clone().rev() {
                let outer = outer.filter(|_| at + 1 == own.end);
                let within = outer.map_or(own.clone(), |outer| sentence.bunsetsu[outer.index].phrases.clone());
                // The chain descends, so the open phrases of one bunsetsu are a stretch of it.
                let chain = &self.chain.0;
                let open = chain.partition_point(|&open| open >= within.end)
                    ..chain.partition_point(|&open| open >= within.start);
                let (depth, head) = match outer {
                    _ if open.is_empty() => (0, None),
                    Some(outer) if open.len() == 1 => {
                        (open.start, Some(Attachment { index: chain[open.start], ..outer }))
                    }
                    _ => {
                        let (depth, chosen) = self.choose(tokens, judge, sentence, at, open, outer);
                        (depth, Some(Attachment { index: chosen.index, ..outer.unwrap_or(chosen) }))
                    }
                };
                sentence.phrases[at].head = head;
                self.chain.attach(at, depth);
            }
        }
    }

    #[inline(always)]
    fn choose(
        &self,
        tokens: &[Token],
        judge: &mut impl Judge,
        sentence: &Sentence,
        at: usize,
        open: Range<usize>,
        outer: Option<Attachment>,
    ) -> (usize, Attachment) {
        const MOST_OFFERS: usize = 5;
        let unit_at = |at: usize| Unit::new(tokens, sentence.phrases[at].words.clone());
        let unit = unit_at(at);
        let mut question = Features::from_row(0);
        describe(&unit, &mut question);
        question.slot(outer.map_or(0, |outer| outer.dependency as usize + 1), 5);
        question.slot(tokens.get(unit.words.start.wrapping_sub(1)).map_or(0, |token| token.id), COMMON);
        judge.ask(at, &question);
        let depth = |rank: usize| if rank + 1 < MOST_OFFERS { open.end - 1 - rank } else { open.start };
        for rank in 0..open.len().min(MOST_OFFERS) {
            let index = self.chain.0[depth(rank)];
            let head = unit_at(index);
            let mut features = Features::from_row(question.end());
            describe(&head, &mut features);
            features.slot(distance(index - at), DISTANCES);
            features.slot(rank * 3 + (depth(rank) - open.start).min(2), MOST_OFFERS * 3);
            features.slot(tokens.get(head.words.end).map_or(0, |token| token.id), WORDS / 3);
            features.slot(sentence.phrases[index].head.map_or(0, |head| head.dependency as usize + 1), 5);
            features.flag(unit.content.tag() == head.content.tag());
            features.flag(unit.content.category == head.content.category);
            features.flag(unit.body.last_character == head.body.last_character);
            judge.offer(index, &features);
        }
        let decision = judge.decide();
        let (depth, dependency) = (depth(decision.offer), DEPENDENCIES[decision.label]);
        (depth, Attachment { index: self.chain.0[depth], dependency, reliable: decision.sure })
    }
}

#[inline(always)]
fn describe(unit: &Unit, features: &mut Features) {
    features.slot(unit.content.id, WORDS);
    features.slot(unit.content.tag(), TAGS);
    features.slot(unit.content.cluster, CLUSTERS);
    features.slot(unit.content.category, CATEGORIES);
    features.slot(unit.content.shape, SHAPES);
    features.slot(unit.body.id, COMMON);
    features.slot(unit.marker, MARKERS);
    features.slot(unit.symbol.id, COMMON);
}
