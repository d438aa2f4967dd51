//! Word vectors from raw text, for every kind of word: from its neighbours, its dependencies and its function words.

use std::cmp::Reverse;

use anyhow::{Result, ensure};
use foldhash::HashMap;
use tsugi_analyze::{Sentence, analyzer::Analyzer, format};
use tsugi_core::hash;
use tsugi_input::Source;
use tsugi_resolve::{KIND, Shape, VERSION, Vectors, mix};
use tsugi_store::{
    Bytes,
    model::{Model, ModelWriter},
};
use tsugi_thesaurus::Vector;

use crate::thesaurus::vectors::factorize;

/// How many of the commonest words have vectors.
const WORDS: usize = 45_000;
/// A word or a context needs this many occurrences.
const FEWEST: usize = 6;
/// Only this many contexts of a word are kept, which bounds memory.
const MOST: usize = 40_000;
/// How many phrases on each side are neighbours.
const WINDOW: usize = 2;

/// Learns word vectors from raw text.
pub fn learn_vectors(text: &[Source], analyzer: &Analyzer) -> Result<Vectors> {
    let mut contexts = Contexts::default();
    for source in text {
        tsugi_flow::ordered(
            tsugi_flow::batches(source.documents()?, 1 << 16, |piece| piece.text.len()),
            || (analyzer.worker(), Sentence::default()),
            |(worker, sentence), pieces| {
                let mut pairs = Vec::new();
                for line in pieces.iter().flat_map(|piece| piece.text.lines()) {
                    for range in format::sentences(line) {
                        worker.parse(&line[range], sentence);
                        observe(sentence, &mut pairs);
                    }
                }
                Ok(pairs)
            },
            |pairs| {
                contexts.add(&pairs);
                Ok(())
            },
        )?;
    }
    let (words, vectors) = contexts.factorize();
    ensure!(!words.is_empty(), "the text is too short to learn word vectors from");
    let mut writer = ModelWriter::new(KIND, VERSION);
    Vectors::write(&mut writer, &words, &vectors);
    Vectors::new(&Model::new(Bytes::copy_of("the word vectors", &writer.finish()))?)
}

/// Adds each word of a sentence with each of its contexts to `pairs`, as hashes.
fn observe(sentence: &Sentence, pairs: &mut Vec<[u64; 2]>) {
    let shapes: Vec<_> = sentence.phrases.iter().map(|phrase| Shape::of(sentence, phrase.words.clone())).collect();
    let words: Vec<_> = shapes.iter().map(|shape| hash(shape.word(sentence))).collect();
    for (index, (phrase, shape)) in sentence.phrases.iter().zip(&shapes).enumerate() {
        let word = words[index];
        pairs.push([word, mix(1, shape.tail)]);
        if let Some(&head) = phrase.head.and_then(|head| words.get(head.index)) {
            let ending = shape.ending as u64;
            pairs.extend([[word, mix(mix(2, ending), head)], [head, mix(mix(3, ending), word)]]);
        }
        for &other in words[..index].iter().rev().take(WINDOW) {
            pairs.extend([[word, other], [other, word]]);
        }
    }
}

/// The contexts of each word. Which ones a word keeps depends on the order of the text, and on nothing else.
#[derive(Default)]
struct Contexts {
    numbers: HashMap<u64, u32>,
    /// Each word's number of contexts, and those that are kept.
    words: HashMap<u64, (usize, Vec<u32>)>,
}

impl Contexts {
    fn add(&mut self, pairs: &[[u64; 2]]) {
        for &[word, context] in pairs {
            let (seen, kept) = self.words.entry(word).or_default();
            *seen += 1;
            // Reservoir sampling, so that every file counts alike.
            let place = if kept.len() < MOST { kept.len() } else { mix(word, *seen as u64) as usize % *seen };
            if place < MOST {
                let next = self.numbers.len() as u32;
                let number = *self.numbers.entry(context).or_insert(next);
                if place == kept.len() { kept.push(number) } else { kept[place] = number }
            }
        }
    }

    /// The hashes of the commonest words, and their vectors.
    fn factorize(self) -> (Vec<u64>, Vec<Vector>) {
        let mut words: Vec<_> = self.words.into_iter().filter(|(_, (seen, _))| *seen >= 4 * FEWEST).collect();
        words.sort_unstable_by_key(|&(word, (seen, _))| (Reverse(seen), word));
        words.truncate(WORDS);
        let mut totals = vec![0; self.numbers.len()];
        words.iter().flat_map(|(_, (_, kept))| kept).for_each(|&context| totals[context as usize] += 1);
        let mut next = 0..;
        let columns: Vec<_> = totals.iter().map(|&total| if total >= FEWEST { next.next() } else { None }).collect();
        let count = |(_, (_, kept)): &mut (u64, (usize, Vec<u32>))| {
            kept.sort_unstable();
            let runs = kept.chunk_by(u32::eq);
            runs.filter_map(|run| Some((columns[run[0] as usize]?, run.len() as f32))).collect()
        };
        let vectors = factorize(&words.iter_mut().map(count).collect());
        // Coarse numbers compress to half the size.
        let coarse = |vector: Vector| Vector(vector.0.map(|value| ((i16::from(value) + 4).min(127) & !7) as i8));
        (words.iter().map(|&(word, _)| word).collect(), vectors.into_iter().map(coarse).collect())
    }
}
