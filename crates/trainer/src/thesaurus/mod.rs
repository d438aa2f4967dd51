//! Makes the thesaurus from raw text and WordNet.

mod classes;
mod contexts;
pub(crate) mod vectors;
mod wordnet;

use std::cmp::Reverse;

use anyhow::Result;
use foldhash::HashMap;
use rayon::prelude::*;
use tsugi_analyze::{Pos, Sentence, SubPos, analyzer::Analyzer};
use tsugi_core::Categories;
use tsugi_input::Source;
use tsugi_thesaurus::NounSource;

use self::{contexts::Contexts, wordnet::WordNet};

/// The number of nouns, the commonest, that get a vector of their own.
const VECTORS: usize = 26_000;
/// A noun that neither the lexicon nor WordNet knows is listed only if it has a vector.
const MOST_NOUNS: usize = 60_000;
/// The most definitions that are kept for a noun.
const SENSES: usize = 6;

/// The model file of a thesaurus. `japanese` is Japanese WordNet's table and `hierarchy` Princeton's `data.noun`.
pub fn train(analyzer: &Analyzer, text: &[Source], japanese: &Source, hierarchy: &Source) -> Result<Vec<u8>> {
    let wordnet = WordNet::read(japanese, hierarchy)?;
    let contexts = Contexts::count(analyzer, text)?;
    let mut vectors = vectors::factorize(&contexts.rows(VECTORS)).into_iter();

    // WordNet spells a word in many ways, so its lemmas are brought to their representative forms.
    let mut senses: HashMap<String, (Categories, Vec<u32>)> = HashMap::default();
    let (mut worker, mut sentence) = (analyzer.worker(), Sentence::default());
    for (lemma, synsets) in &wordnet.senses {
        worker.parse(lemma, &mut sentence);
        let (name, categories) = match &sentence.words[..] {
            [word] if word.pos == Pos::名詞 => (word.representative.to_string(), word.categories),
            _ => (tsugi_core::normalize(lemma).into_owned(), Categories::default()),
        };
        // A kana spelling that was taken for another word would lend it the wrong senses.
        if name == *lemma || !lemma.chars().all(|c| matches!(c, 'ぁ'..='ー')) {
            let known = senses.entry(name).or_default();
            known.0.0 |= categories.0;
            known.1.extend(synsets);
        }
    }

    let mut nouns: Vec<NounSource> = Vec::new();
    for noun in &contexts.nouns {
        let (vector, in_wordnet) = (vectors.next(), senses.contains_key(noun.name.as_str()));
        if vector.is_some() || in_wordnet || noun.is_simple && noun.categories != Categories::default() {
            nouns.push(NounSource {
                name: noun.name.to_string(),
                categories: noun.categories,
                vector,
                ..NounSource::default()
            });
        }
    }
    let mut unseen: Vec<_> = senses.iter().filter(|(name, known)| known.0.0 != 0 && !contexts.has(name)).collect();
    unseen.sort_by_key(|&(name, (_, synsets))| (Reverse(synsets.len()), name));
    nouns.extend(unseen.into_iter().map(|(name, known)| NounSource {
        name: name.clone(),
        categories: known.0,
        ..NounSource::default()
    }));
    nouns.truncate(MOST_NOUNS);

    let synsets = |noun: &NounSource| by_agreement(senses.get(&noun.name).map_or(&[], |known| &known.1));
    let synsets: Vec<_> = nouns.iter().map(synsets).collect();
    let classes = classes::assign(&mut nouns, &synsets, &wordnet)?;
    let new_worker = || (analyzer.worker(), Sentence::default());
    nouns.par_iter_mut().zip(&synsets).take(VECTORS).for_each_init(
        new_worker,
        |(worker, sentence), (noun, synsets)| {
            for definition in synsets.iter().filter_map(|synset| wordnet.definitions.get(synset)).take(SENSES) {
                worker.parse(definition, sentence);
                let words =
                    sentence.words.iter().filter(|word| matches!(word.subpos, SubPos::普通名詞 | SubPos::サ変名詞));
                noun.definitions.push(words.map(|word| word.representative.to_string()).collect());
            }
        },
    );
    Ok(tsugi_thesaurus::write(&classes, &nouns))
}

/// The distinct synsets, those that most spellings agree on first.
fn by_agreement(synsets: &[u32]) -> Vec<u32> {
    let mut sorted = synsets.to_vec();
    sorted.sort_unstable();
    let mut counted: Vec<_> = sorted.chunk_by(u32::eq).collect();
    counted.sort_by_key(|same| Reverse(same.len()));
    counted.into_iter().map(|same| same[0]).collect()
}
