//! The nouns of Japanese WordNet, in Princeton WordNet's hierarchy.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use foldhash::HashMap;
use tsugi_input::Source;

/// Synsets are named by their offsets.
#[derive(Default)]
pub struct WordNet {
    pub senses: BTreeMap<String, Vec<u32>>,
    /// The first Japanese definition of each synset.
    pub definitions: HashMap<u32, String>,
    hypernyms: HashMap<u32, Vec<u32>>,
}

impl WordNet {
    pub fn read(japanese: &Source, hierarchy: &Source) -> Result<WordNet> {
        let mut wordnet = WordNet::default();
        for line in japanese.lines()? {
            let line = line?;
            let Some((synset, fields)) = line.text.split_once("-n\t").filter(|_| !line.text.starts_with('#')) else {
                continue;
            };
            let synset =
                synset.parse().with_context(|| format!("{}:{}: not a synset", japanese.name(), line.number))?;
            match fields.split('\t').collect::<Vec<_>>()[..] {
                ["jpn:lemma", lemma] => wordnet.senses.entry(lemma.to_owned()).or_default().push(synset),
                ["jpn:def", "0", definition] => drop(wordnet.definitions.insert(synset, definition.to_owned())),
                _ => {}
            }
        }
        for line in hierarchy.lines()? {
            let line = line?;
            let fields: Vec<_> = line.text.split(' ').take_while(|&field| field != "|").collect();
            // The licence at the top is indented.
            let Some(Ok(synset)) = fields.first().map(|offset| offset.parse()) else { continue };
            let pointers = fields.array_windows().filter(|[symbol, _]| *symbol == "@");
            wordnet.hypernyms.insert(synset, pointers.filter_map(|[_, target]| target.parse().ok()).collect());
        }
        Ok(wordnet)
    }

    /// Whether a synset is one of `roots`, or a kind of one.
    pub fn is_under(&self, synset: u32, roots: &[u32]) -> bool {
        let mut above = vec![synset];
        let mut next = 0;
        while let Some(synset) = above.get(next) {
            let new: Vec<_> = self.hypernyms.get(synset).into_iter().flatten().filter(|s| !above.contains(s)).collect();
            above.extend(new);
            next += 1;
        }
        above.iter().any(|synset| roots.contains(synset))
    }
}
