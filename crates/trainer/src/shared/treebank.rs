//! Labelled pairs that a corpus with relevance tags gives for free: any two predicates that stand near each other.

use anyhow::Result;
use foldhash::HashMap;
use tsugi_analyze::{Predicate, PredicateKind, Rel, Sentence, Structure, analyzer::Analyzer, clause, format::knp};
use tsugi_core::{Case, Configuration, Link};
use tsugi_extract::{Label, SharedArgument};
use tsugi_input::{ListedPair, Source};

/// The second predicate of a pair is at most this many after the first.
const REACH: usize = 3;

/// What a tag points to: a phrase by its sentence and index, or an exophor by its name.
type Entity<'a> = (&'a str, Option<usize>);

/// The pairs of a KNP file, each with its sentence as support.
pub(super) fn pairs(source: &Source, analyzer: &Analyzer) -> Result<Vec<(ListedPair, Label)>> {
    let mut sentences = crate::knp::parsed(source)?;
    sentences.iter_mut().for_each(|sentence| analyzer.look_up(sentence));
    let mut pairs = Vec::new();
    for document in knp::documents(&sentences) {
        let chains = Chains::new(document);
        for sentence in document {
            add_pairs(sentence, &chains, &mut pairs);
        }
    }
    Ok(pairs)
}

fn add_pairs(sentence: &Sentence, chains: &Chains, pairs: &mut Vec<(ListedPair, Label)>) {
    let mut structure = Structure::default();
    clause::analyze(sentence, &mut structure);
    let events = structure.predicates.iter().filter(|predicate| predicate.kind != PredicateKind::Copula);
    let events: Vec<_> = events.filter_map(|event| Some((event, tagged_phrase(sentence, event)?))).collect();
    for (index, &(first, a)) in events.iter().enumerate() {
        for &(second, b) in events[index + 1..].iter().take(REACH) {
            let pair = ListedPair {
                id: format!("{}:{a}:{b}", sentence.id).as_str().into(),
                first: first.event().to_string(),
                second: second.event().to_string(),
                support: vec![sentence.text.clone()],
                ..ListedPair::default()
            };
            pairs.push((pair, chains.label(&sentence.phrases[a].rels, &sentence.phrases[b].rels)));
        }
    }
}

/// The last phrase of a predicate that has a tag for a main case.
fn tagged_phrase(sentence: &Sentence, predicate: &Predicate) -> Option<usize> {
    let starts_within = |&index: &usize| {
        sentence.words_of(&sentence.phrases[index]).first().is_some_and(|word| word.bytes.start < predicate.bytes.end)
    };
    let phrases = (predicate.phrase..sentence.phrases.len()).take_while(starts_within);
    phrases.filter(|&index| sentence.phrases[index].rels.iter().any(|rel| main_case(rel).is_some())).last()
}

fn main_case(rel: &Rel) -> Option<Case> {
    let case = Case::from_name(rel.kind.trim_end_matches('≒'))?;
    (case.main_index().is_some() && rel.target != "なし").then_some(case)
}

fn target(rel: &Rel) -> Entity<'_> {
    rel.phrase.as_ref().map_or((&rel.target, None), |phrase| (&phrase.sentence, Some(phrase.index)))
}

/// The coreference chains of a document: each mention's way towards the one that stands for its entity.
struct Chains<'a>(HashMap<Entity<'a>, Entity<'a>>);

impl<'a> Chains<'a> {
    fn new(document: &'a [Sentence]) -> Chains<'a> {
        let mut chains = Chains(HashMap::default());
        for sentence in document {
            for (index, phrase) in sentence.phrases.iter().enumerate() {
                for rel in phrase.rels.iter().filter(|rel| rel.kind == "=") {
                    let (own, other) = (chains.entity((&sentence.id, Some(index))), chains.entity(target(rel)));
                    if own != other {
                        chains.0.insert(own, other);
                    }
                }
            }
        }
        chains
    }

    fn entity(&self, mut mention: Entity<'a>) -> Entity<'a> {
        while let Some(&next) = self.0.get(&mention) {
            mention = next;
        }
        mention
    }

    /// Two slots are linked where they hold the same entity. The link is quasi where a tag is unsure or loose, or
    /// names someone unspecified, who need not be the same each time.
    fn label(&self, firsts: &'a [Rel], seconds: &'a [Rel]) -> Label {
        let is_sure = |rel: &Rel| {
            let is_anyone = rel.target.starts_with("不特定") && !rel.target.ends_with(char::is_numeric);
            !is_anyone && !rel.kind.ends_with('≒') && rel.mode != "？"
        };
        let (mut any, mut sure) = (Configuration::default(), Configuration::default());
        for (a, b) in firsts.iter().flat_map(|a| seconds.iter().map(move |b| (a, b))) {
            let link = main_case(a).zip(main_case(b)).and_then(|(first, second)| Link::new(first, second));
            if let Some(link) = link.filter(|_| self.entity(target(a)) == self.entity(target(b))) {
                any = any.with(link);
                sure = if is_sure(a) && is_sure(b) { sure.with(link) } else { sure };
            }
        }
        let argument =
            |link| SharedArgument { links: Configuration::default().with(link), quasi: !sure.contains(link) };
        Label(any.links().map(argument).collect())
    }
}
