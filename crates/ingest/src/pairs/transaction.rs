//! Two related clauses as one transaction, and the counts of single events that it is compared with.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tsugi_analyze::{ClausePair, Connective, Modality, Predicate, PredicateKind, Structure, Voice};
use tsugi_core::{Relation, hash, normalize};
use tsugi_flow::Output;
use tsugi_thesaurus::Thesaurus;

use super::item::{Filler, event_keys};
use crate::{
    Collector, Observation, Totals,
    counts::{EventCount, Tally},
    plan::{EVENT_COUNTS, TRANSACTIONS},
    record::append,
};

/// A longer sentence is counted, but is no use as an example.
const LONGEST_EXAMPLE: usize = 900;

/// What says that one clause follows another, from the strongest to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Evidence {
    /// One modifies the other, through a form that orders them.
    Dependent,
    /// A connective joins their sentences: すると, 〜からだ.
    Connective,
    /// One modifies the other, through a form that may just list them.
    Listed,
    /// The attachment is in doubt, or runs through a third clause.
    Indirect,
    /// They are the main clauses of neighbouring sentences.
    Neighbouring,
}

/// One side of a transaction.
#[derive(Serialize, Deserialize)]
pub struct Clause<'a> {
    pub kind: PredicateKind,
    pub negated: bool,
    pub voice: Voice,
    pub light: bool,
    pub progressive: bool,
    /// Whether it is only wished, asked for or asked about.
    pub unreal: bool,
    #[serde(borrow)]
    pub fillers: Vec<Filler<'a>>,
}

/// A record's key is the two predicates in byte order, so that one group sees both orders of them.
/// Its value is the hash of its text, then this.
#[derive(Serialize, Deserialize)]
pub struct Transaction<'a> {
    pub evidence: Evidence,
    /// Whether the key's second predicate happens first.
    pub reversed: bool,
    pub relation: Relation,
    /// The number of bytes between the two predicates, at most 255.
    pub gap: u8,
    /// The clauses, in the order of the key.
    #[serde(borrow)]
    pub clauses: [Clause<'a>; 2],
    #[serde(with = "postcard::fixint::le")]
    pub work: u64,
    #[serde(with = "postcard::fixint::le")]
    pub stretch: u64,
    /// The hashes of the documents that hold it, eight bytes each.
    pub documents: &'a [u8],
    /// The sentence before, for evidence from two sentences, and the sentence.
    pub text: [&'a str; 2],
    pub record: Option<&'a str>,
}

/// How a sentence's predicate relates to the main clause of the sentence before.
pub struct Across {
    predicate: usize,
    relation: Relation,
    evidence: Evidence,
    /// Whether the later sentence tells the earlier event.
    backward: bool,
}

/// The pair that a sentence makes with the main clause before it, if any.
pub fn across_sentences(earlier: &Predicate, structure: &Structure) -> Option<Across> {
    let across = |predicate, relation, evidence, backward| Across { predicate, relation, evidence, backward };
    let across = match structure.connective {
        Some(Connective::Follows(relation, predicate)) => across(predicate, relation, Evidence::Connective, false),
        Some(Connective::Explains) => across(structure.main?, Relation::Cause, Evidence::Connective, true),
        Some(Connective::Turns) => return None,
        None => {
            // With no connective, only two plain actions in one tense read as one after the other.
            let predicate = structure.pairs.iter().map(|pair| pair.first).chain(structure.main).min()?;
            let (later, main) = (&structure.predicates[predicate], &structure.predicates[structure.main?]);
            let acts = |p: &Predicate| {
                p.kind == PredicateKind::Verb && p.modality == Modality::Statement && !p.negated && !p.progressive
            };
            let narrated = acts(earlier) && acts(later) && acts(main) && earlier.past == main.past;
            narrated.then(|| across(predicate, Relation::Sequence, Evidence::Neighbouring, false))?
        }
    };
    are_events(earlier, &structure.predicates[across.predicate]).then_some(across)
}

/// A copula says what something is and not what happens, and a repeated predicate lists things.
fn are_events(a: &Predicate, b: &Predicate) -> bool {
    a.kind != PredicateKind::Copula && b.kind != PredicateKind::Copula && a.printed != b.printed
}

fn evidence(pair: &ClausePair) -> Evidence {
    match pair {
        ClausePair { reliable: false, .. } | ClausePair { chained: true, .. } => Evidence::Indirect,
        ClausePair { weak: true, .. } => Evidence::Listed,
        _ => Evidence::Dependent,
    }
}

pub struct TransactionCollector<'a> {
    thesaurus: &'a Thesaurus,
    events: Tally<EventCount>,
    clause_pairs: u64,
    key: Vec<u8>,
    value: Vec<u8>,
}

/// What a transaction is made from, with its predicates in the order in which they happen.
struct Found<'a> {
    predicates: [&'a Predicate; 2],
    relation: Relation,
    evidence: Evidence,
    before: &'a str,
}

impl<'a> TransactionCollector<'a> {
    pub fn new(thesaurus: &'a Thesaurus) -> Self {
        let events = Tally::new(EVENT_COUNTS);
        TransactionCollector { thesaurus, events, clause_pairs: 0, key: Vec::new(), value: Vec::new() }
    }

    fn count(&mut self, predicate: &Predicate, count: EventCount) {
        let fillers = Filler::all(predicate);
        event_keys(&predicate.printed, &fillers, self.thesaurus, |key| self.events.add(key.0, count));
    }

    fn emit(&mut self, found: Found, sentence: &Observation, output: &mut dyn Output) -> Result<()> {
        let [first, second] = found.predicates;
        let reversed = first.printed > second.printed;
        let predicates = if reversed { [second, first] } else { [first, second] };
        let between = first.bytes.end.min(second.bytes.end)..first.bytes.start.max(second.bytes.start);
        let gap = sentence.text.get(between).map_or(0, |between| normalize(between).len());
        let is_short = found.before.len() + sentence.text.len() <= LONGEST_EXAMPLE;
        let documents: Vec<_> = sentence.documents.iter().map(|document| document.to_le_bytes()).collect();
        let transaction = Transaction {
            evidence: found.evidence,
            reversed,
            relation: found.relation,
            gap: if found.before.is_empty() { gap.try_into().unwrap_or(u8::MAX) } else { u8::MAX },
            clauses: predicates.map(|predicate| Clause {
                kind: predicate.kind,
                negated: predicate.negated,
                voice: predicate.voice,
                light: predicate.is_light(),
                progressive: predicate.progressive,
                unreal: predicate.modality != Modality::Statement,
                fillers: Filler::all(predicate),
            }),
            work: sentence.work,
            stretch: sentence.stretch,
            documents: documents.as_flattened(),
            text: if is_short { [found.before, sentence.text] } else { [""; 2] },
            record: sentence.record,
        };
        self.key.clear();
        append(&mut self.key, &predicates.map(|predicate| predicate.printed.as_str()));
        self.value.clear();
        // Hashed again, because the sentence's own hash also decided which worker saw it.
        self.value.extend(hash(sentence.hash.to_le_bytes()).to_be_bytes());
        append(&mut self.value, &transaction);
        self.clause_pairs += 1;
        output.emit(TRANSACTIONS, &self.key, &self.value)
    }
}

impl Collector for TransactionCollector<'_> {
    fn collect(&mut self, sentence: &Observation, output: &mut dyn Output) -> Result<()> {
        let predicates = &sentence.structure.predicates;
        let mut counts = vec![EventCount { all: 1, paired: [0, 0] }; predicates.len()];
        for pair in &sentence.structure.pairs {
            let (first, second) = (&predicates[pair.first], &predicates[pair.second]);
            if are_events(first, second) {
                counts[pair.first].paired[0] += 1;
                counts[pair.second].paired[1] += 1;
                let (relation, evidence) = (pair.relation, evidence(pair));
                self.emit(Found { predicates: [first, second], relation, evidence, before: "" }, sentence, output)?;
            }
        }
        if let Some(previous) = sentence.previous
            && let earlier = &previous.main
            && let Some(Across { predicate, relation, evidence, backward }) =
                across_sentences(earlier, sentence.structure)
        {
            let later = &predicates[predicate];
            counts[predicate].paired[usize::from(!backward)] += 1;
            self.count(earlier, EventCount { all: 0, paired: if backward { [0, 1] } else { [1, 0] } });
            let predicates = if backward { [later, earlier] } else { [earlier, later] };
            self.emit(Found { predicates, relation, evidence, before: previous.text }, sentence, output)?;
        }
        for (predicate, count) in predicates.iter().zip(counts) {
            if predicate.kind != PredicateKind::Copula {
                self.count(predicate, count);
            }
        }
        self.events.flush_if_full(output)
    }

    fn flush(&mut self, output: &mut dyn Output) -> Result<()> {
        Totals { clause_pairs: std::mem::take(&mut self.clause_pairs), ..Totals::default() }.emit(output)?;
        self.events.flush(output)
    }
}
