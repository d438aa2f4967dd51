//! Recovers the cases that は, も and relative clauses hide, from case frames.

use anyhow::Result;
use foldhash::HashMap;
use tsugi_analyze::{Marker, Noun, Predicate, PredicateKind, Voice};
use tsugi_core::Case;
use tsugi_store::KnowledgeBase;

/// The cases that can hide. A noun that is mostly in the last is left as it is: 家は帰る is not 家が帰る.
const CASES: [Case; 3] = [Case::Ga, Case::Wo, Case::Ni];

/// The most predicates whose counts a thread keeps.
const CACHED: usize = 8192;

/// For each noun of a predicate, how often it fills each of [`CASES`].
type Fillers<'a> = HashMap<&'a str, [u64; 3]>;

pub struct Cases<'a> {
    frames: &'a [KnowledgeBase],
    fillers: HashMap<String, Fillers<'a>>,
}

impl<'a> Cases<'a> {
    pub fn new(frames: &'a [KnowledgeBase]) -> Cases<'a> {
        Cases { frames, fillers: HashMap::default() }
    }

    /// The predicate with が or を on each argument whose hidden case is known.
    pub fn recover(&mut self, predicate: &Predicate) -> Result<Predicate> {
        let mut recovered = predicate.clone();
        for (index, argument) in predicate.arguments.iter().enumerate().rev() {
            if matches!(argument.marker, Marker::Case(_)) {
                continue;
            }
            let counts = self.counts(&predicate.frame_word, &argument.noun)?;
            let is_vacant =
                |&slot: &usize| recovered.arguments.iter().all(|other| other.marker != Marker::Case(CASES[slot]));
            let seen = [1, 0].into_iter().filter(is_vacant).max_by_key(|&slot| counts[slot]);
            let seen = seen.filter(|&slot| counts[slot] > 0 && counts[slot] * 3 >= counts[2]);
            let guessed = Some(0).filter(|slot| {
                is_vacant(slot) && counts == [0; 3] && is_subject(predicate, argument.marker, &argument.noun)
            });
            if let Some(slot) = seen.or(guessed) {
                recovered.arguments[index].marker = Marker::Case(CASES[slot]);
            }
        }
        Ok(recovered)
    }

    fn counts(&mut self, predicate: &str, noun: &Noun) -> Result<[u64; 3]> {
        if !self.fillers.contains_key(predicate) {
            if self.fillers.len() == CACHED {
                self.fillers.clear();
            }
            self.fillers.insert(predicate.to_owned(), fillers(self.frames, predicate)?);
        }
        let known =
            [&noun.compound, &noun.head].into_iter().find_map(|noun| self.fillers[predicate].get(noun.as_str()));
        Ok(known.copied().unwrap_or_default())
    }
}

fn fillers<'a>(sources: &'a [KnowledgeBase], predicate: &str) -> Result<Fillers<'a>> {
    let mut fillers = Fillers::default();
    for source in sources {
        for frame in source.frame_refs(predicate)? {
            for (index, case) in CASES.into_iter().enumerate() {
                for filler in frame.slot(case)?.iter().flat_map(|slot| slot.nouns()) {
                    let (noun, count) = filler?;
                    let sum = &mut fillers.entry(noun).or_default()[index];
                    *sum = sum.saturating_add(count).min(u64::MAX / 3);
                }
            }
        }
    }
    Ok(fillers)
}

/// Whether a topic that the frames lack is the subject all the same.
fn is_subject(predicate: &Predicate, marker: Marker, noun: &Noun) -> bool {
    matches!(marker, Marker::Topic | Marker::Focus)
        && (noun.categories.is_agent()
            || predicate.voice == Voice::Passive
            || matches!(predicate.kind, PredicateKind::Adjective | PredicateKind::Copula))
}
