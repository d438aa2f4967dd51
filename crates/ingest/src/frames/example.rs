//! Reliable predicate-argument examples.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tsugi_analyze::{Argument, Marker, PredicateKind};
use tsugi_core::Case;
use tsugi_flow::Output;

use crate::{Collector, Observation, plan::EXAMPLES, record::append};

/// What examples are bundled by. The record's value is the other arguments, one `(Case, &str)` after another.
#[derive(Serialize, Deserialize)]
pub struct Couple<'a> {
    pub predicate: &'a str,
    /// 動 or 形, as in a frame's id.
    pub kind: char,
    pub closest: (Case, &'a str),
}

#[derive(Default)]
pub struct ExampleCollector {
    key: Vec<u8>,
    value: Vec<u8>,
}

/// An argument whose case and attachment leave no doubt, as a frame lists it.
fn component(argument: &Argument) -> Option<(Case, &str)> {
    let Marker::Case(case) = argument.marker else { return None };
    (argument.reliable || argument.adjacent).then_some((case, argument.noun.frame_word()))
}

impl Collector for ExampleCollector {
    fn collect(&mut self, sentence: &Observation, output: &mut dyn Output) -> Result<()> {
        for predicate in &sentence.structure.predicates {
            let kind = match predicate.kind {
                PredicateKind::Verb => '動',
                PredicateKind::Adjective => '形',
                PredicateKind::Copula | PredicateKind::VerbalNoun => continue,
            };
            let mut components = predicate.arguments.iter().rev().filter_map(component);
            let Some(closest) = components.next() else { continue };
            self.key.clear();
            append(&mut self.key, &Couple { predicate: &predicate.frame_word, kind, closest });
            self.value.clear();
            let mut filled = 1u16 << closest.0 as u8;
            for other in components {
                if filled & 1 << other.0 as u8 == 0 {
                    append(&mut self.value, &other);
                }
                filled |= 1 << other.0 as u8;
            }
            output.emit(EXAMPLES, &self.key, &self.value)?;
        }
        Ok(())
    }
}
