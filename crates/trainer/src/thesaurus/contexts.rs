//! The contexts of each noun in raw text: the slots that it fills, its A の B partners, its head and its categories.

use std::{cmp::Reverse, collections::BTreeMap};

use anyhow::Result;
use compact_str::CompactString;
use foldhash::HashMap;
use tsugi_analyze::{Marker, Noun, NounKind, Sentence, Structure, analyzer::Analyzer, clause, format};
use tsugi_core::{Categories, hash};
use tsugi_input::Source;

use super::vectors::Sparse;

/// A context that fewer of the nouns have says nothing of their likeness.
const FEWEST_NOUNS: usize = 4;
/// A category counts as a context that this share of a noun's occurrences has, and at least once.
const CATEGORY_SHARE: u32 = 30;

#[derive(Default)]
pub struct NounContexts {
    pub name: CompactString,
    pub categories: Categories,
    /// Whether it is its own head.
    pub is_simple: bool,
    count: u32,
    contexts: HashMap<u64, u32>,
}

pub struct Contexts {
    /// The commonest first.
    pub nouns: Vec<NounContexts>,
    names: foldhash::HashSet<CompactString>,
}

type Seen = (CompactString, Categories, bool, u64);

impl Contexts {
    pub fn count(analyzer: &Analyzer, text: &[Source]) -> Result<Contexts> {
        let mut nouns: HashMap<CompactString, NounContexts> = HashMap::default();
        for source in text {
            tsugi_flow::ordered(
                tsugi_flow::batches(source.documents()?, 1 << 16, |piece| piece.text.len()),
                || (analyzer.worker(), Sentence::default(), Structure::default()),
                |(worker, sentence, structure), pieces| {
                    let mut seen = Vec::new();
                    for line in pieces.iter().flat_map(|piece| piece.text.lines()) {
                        for range in format::sentences(line) {
                            worker.parse(&line[range], sentence);
                            clause::analyze(sentence, structure);
                            observe(structure, &mut seen);
                        }
                    }
                    Ok(seen)
                },
                |seen| {
                    for (name, categories, is_simple, context) in seen {
                        let new = |name: &CompactString| NounContexts { name: name.clone(), ..NounContexts::default() };
                        let noun = nouns.entry(name).or_insert_with_key(new);
                        noun.categories.0 |= categories.0;
                        noun.is_simple |= is_simple;
                        noun.count += 1;
                        *noun.contexts.entry(context).or_default() += 1;
                    }
                    Ok(())
                },
            )?;
        }
        let mut nouns: Vec<_> = nouns.into_values().filter(|noun| noun.count > 1).collect();
        nouns.sort_by_cached_key(|noun| (Reverse(noun.contexts.len()), noun.name.clone()));
        Ok(Contexts { names: nouns.iter().map(|noun| noun.name.clone()).collect(), nouns })
    }

    pub fn has(&self, noun: &str) -> bool {
        self.names.contains(noun)
    }

    /// The counts of the commonest nouns.
    pub fn rows(&self, nouns: usize) -> Sparse {
        let cells = |noun: &NounContexts| {
            let categories = noun.categories.iter().map(|category| (category as u64, noun.count / CATEGORY_SHARE + 1));
            noun.contexts.iter().map(|(&context, &count)| (context, count)).chain(categories).collect()
        };
        let rows: Vec<BTreeMap<u64, u32>> = self.nouns.iter().take(nouns).map(cells).collect();
        let mut all: Vec<u64> = rows.iter().flat_map(|row| row.keys().copied()).collect();
        all.sort_unstable();
        let common = all.chunk_by(u64::eq).filter(|same| same.len() >= FEWEST_NOUNS);
        let columns: HashMap<u64, usize> = common.map(|same| same[0]).zip(0..).collect();
        let cell = |(context, &count): (&u64, &u32)| Some((*columns.get(context)?, count as f32));
        rows.iter().map(|row| row.iter().filter_map(cell).collect()).collect()
    }
}

fn observe(structure: &Structure, seen: &mut Vec<Seen>) {
    let mut add = |noun: &Noun, role: &str, partner: &str| {
        if noun.kind == NounKind::Formal {
            return;
        }
        let context = hash(role).rotate_left(1) ^ hash(partner);
        let is_simple = noun.head == noun.compound;
        seen.push((noun.compound.clone(), noun.categories, is_simple, context));
        if !is_simple {
            seen.push((noun.head.clone(), noun.categories, true, context));
        }
    };
    for predicate in &structure.predicates {
        for argument in predicate.arguments.iter().filter(|argument| argument.reliable || argument.adjacent) {
            let role = match argument.marker {
                Marker::Case(case) => case.name(),
                Marker::Topic | Marker::Focus => "ガ",
                _ => "",
            };
            add(&argument.noun, role, &predicate.frame_word);
        }
    }
    for phrase in &structure.genitives {
        add(&phrase.modifier, "ノ", &phrase.head.head);
        add(&phrase.head, "ノ持", &phrase.modifier.head);
    }
}
