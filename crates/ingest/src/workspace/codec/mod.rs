//! [`Structure`]s as columns that compress to less than their text.
//!
//! Whatever is not a position is serialised once for each segment, and numbered. Most numbers are not even written:
//! a predicate or noun is usually what its surface was last time, and a content word is usually one of those.

mod column;
mod dictionary;
mod spelling;

use std::{mem::take, ops::Range};

use anyhow::{Context as _, Result};
use compact_str::CompactString;
use tsugi_analyze::{Argument, Genitive, Noun, Predicate, Structure};

pub use self::column::{Column, Columns};
use self::dictionary::{Context, Numbers, Values};

/// Where the last predicate or noun of a sentence stood. Positions are written as steps from it.
#[derive(Default)]
struct Place {
    phrase: usize,
    end: usize,
}

/// The words of a sentence's predicates and nouns, in the order of the text.
fn expected_words(structure: &Structure) -> Vec<(usize, &str)> {
    let predicates = structure.predicates.iter();
    let arguments = predicates.clone().flat_map(|p| &p.arguments).map(|argument| &argument.noun);
    let nouns = arguments.chain(structure.genitives.iter().flat_map(|g| [&g.modifier, &g.head]));
    let verbs = predicates.map(|p| (p.phrase, p.lemma.strip_suffix("する").unwrap_or(&p.lemma)));
    let mut words: Vec<_> = nouns.map(|noun| (noun.phrase, &*noun.head)).chain(verbs).collect();
    words.sort_by_key(|&(phrase, _)| phrase);
    words.dedup_by_key(|&mut (phrase, _)| phrase);
    words
}

fn surface<'a>(text: &'a str, bytes: &Range<usize>) -> Context<'a> {
    text.as_bytes().get(bytes.clone()).map_or(Context::None, Context::Surface)
}

/// Writes the structures of one segment.
#[derive(Default)]
pub struct Encoder {
    columns: Columns,
    place: Place,
    sentences: Numbers,
    predicates: Numbers,
    arguments: Numbers,
    genitives: Numbers,
    nouns: Numbers,
    words: Numbers,
}

impl Encoder {
    /// Adds the structure of a sentence, and leaves it in pieces.
    pub fn push(&mut self, text: &str, structure: &mut Structure) -> Result<()> {
        let unexpected = self.push_expected(structure);
        self.place = Place::default();
        let (mut predicates, mut genitives) = (take(&mut structure.predicates), take(&mut structure.genitives));
        self.sentences.put(structure, Context::None, Column::Sentence, &mut self.columns)?;
        self.columns.put(Column::Predicates, predicates.len());
        for predicate in &mut predicates {
            self.columns.put(Column::Arguments, predicate.arguments.len());
            for mut argument in predicate.arguments.drain(..) {
                self.push_noun(text, &mut argument.noun)?;
                self.arguments.put(&argument, Context::None, Column::Argument, &mut self.columns)?;
            }
            let surface = self.push_place(text, &mut predicate.phrase, &mut predicate.bytes);
            self.predicates.put(predicate, surface, Column::Predicate, &mut self.columns)?;
        }
        self.place = Place::default();
        self.columns.put(Column::Genitives, genitives.len());
        for genitive in &mut genitives {
            self.push_noun(text, &mut genitive.modifier)?;
            self.push_noun(text, &mut genitive.head)?;
            self.genitives.put(genitive, Context::None, Column::Genitive, &mut self.columns)?;
        }
        for word in &unexpected {
            self.words.put(word, Context::Sentence(text.as_bytes()), Column::Word, &mut self.columns)?;
        }
        structure.content = unexpected;
        Ok(())
    }

    pub fn finish(self) -> Columns {
        self.columns
    }

    /// Takes the content words, and returns those that the predicates and nouns do not give away.
    fn push_expected(&mut self, structure: &mut Structure) -> Vec<CompactString> {
        let mut content = take(&mut structure.content);
        let mut expected = &expected_words(structure)[..];
        content.retain(|word| {
            let skipped = expected.iter().position(|(_, expected)| expected == word);
            self.columns.put(Column::Content, skipped.map_or(1, |skipped| 2 + skipped));
            expected = &expected[skipped.map_or(0, |skipped| skipped + 1)..];
            skipped.is_none()
        });
        self.columns.put(Column::Content, 0);
        content
    }

    /// Leaves in `noun` only what depends on its neighbours.
    fn push_noun(&mut self, text: &str, noun: &mut Noun) -> Result<()> {
        let modified = take(&mut noun.modified);
        let surface = self.push_place(text, &mut noun.phrase, &mut noun.bytes);
        self.nouns.put(&take(noun), surface, Column::Noun, &mut self.columns)?;
        noun.modified = modified;
        Ok(())
    }

    fn push_place<'a>(&mut self, text: &'a str, phrase: &mut usize, bytes: &mut Range<usize>) -> Context<'a> {
        let (phrase, bytes) = (take(phrase), take(bytes));
        self.columns.put_step(Column::Phrase, self.place.phrase, phrase);
        self.columns.put_step(Column::Start, self.place.end, bytes.start);
        self.columns.put_step(Column::Length, bytes.start, bytes.end);
        self.place = Place { phrase, end: bytes.end };
        surface(text, &bytes)
    }
}

/// Reads what an [`Encoder`] wrote.
#[derive(Default)]
pub struct Decoder {
    columns: Columns,
    place: Place,
    sentences: Values<Structure>,
    predicates: Values<Predicate>,
    arguments: Values<Argument>,
    genitives: Values<Genitive>,
    nouns: Values<Noun>,
    words: Values<CompactString>,
}

impl Decoder {
    pub fn new(columns: Columns) -> Decoder {
        Decoder { columns, ..Decoder::default() }
    }

    /// The structure of the next sentence, whose text this is.
    pub fn next(&mut self, text: &str) -> Result<Structure> {
        self.place = Place::default();
        let mut structure = self.sentences.take(Context::None, Column::Sentence, &mut self.columns)?;
        structure.predicates = self.list(Column::Predicates, |this| this.predicate(text))?;
        self.place = Place::default();
        structure.genitives = self.list(Column::Genitives, |this| this.genitive(text))?;
        structure.content = self.content(text, &structure)?;
        Ok(structure)
    }

    fn list<T>(&mut self, length: Column, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let length = self.columns.take(length)?;
        let mut items = Vec::with_capacity(length);
        for _ in 0..length {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn predicate(&mut self, text: &str) -> Result<Predicate> {
        let arguments = self.list(Column::Arguments, |this| {
            let noun = this.noun(text)?;
            let mut argument = this.arguments.take(Context::None, Column::Argument, &mut this.columns)?;
            argument.noun = Noun { modified: argument.noun.modified, ..noun };
            Ok(argument)
        })?;
        let (phrase, bytes) = self.place()?;
        let predicate = self.predicates.take(surface(text, &bytes), Column::Predicate, &mut self.columns)?;
        Ok(Predicate { phrase, bytes, arguments, ..predicate })
    }

    fn genitive(&mut self, text: &str) -> Result<Genitive> {
        let (modifier, head) = (self.noun(text)?, self.noun(text)?);
        let mut genitive = self.genitives.take(Context::None, Column::Genitive, &mut self.columns)?;
        genitive.modifier = Noun { modified: genitive.modifier.modified, ..modifier };
        genitive.head = Noun { modified: genitive.head.modified, ..head };
        Ok(genitive)
    }

    fn noun(&mut self, text: &str) -> Result<Noun> {
        let (phrase, bytes) = self.place()?;
        let noun = self.nouns.take(surface(text, &bytes), Column::Noun, &mut self.columns)?;
        Ok(Noun { phrase, bytes, ..noun })
    }

    fn place(&mut self) -> Result<(usize, Range<usize>)> {
        let phrase = self.columns.take_step(Column::Phrase, self.place.phrase)?;
        let start = self.columns.take_step(Column::Start, self.place.end)?;
        let end = self.columns.take_step(Column::Length, start)?;
        self.place = Place { phrase, end };
        Ok((phrase, start..end))
    }

    fn content(&mut self, text: &str, structure: &Structure) -> Result<Vec<CompactString>> {
        let expected = expected_words(structure);
        let mut content = Vec::with_capacity(2 * expected.len());
        let mut expected = expected.into_iter();
        loop {
            content.push(match self.columns.take(Column::Content)? {
                0 => return Ok(content),
                1 => self.words.take(Context::Sentence(text.as_bytes()), Column::Word, &mut self.columns)?,
                code => expected.nth(code - 2).context("a content word is missing")?.1.into(),
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
    use tsugi_core::Categories;

    use super::*;

    const TEXT: &str = "[雨雪あ降るすa\u{20b9f}]{0,12}";

    prop_compose! {
        fn noun()(phrase in 0..9usize, start in 0..40usize, end in 0..40usize, head in TEXT, bits: u32, modified: bool) -> Noun {
            let (compound, categories) = (format!("大{head}").into(), Categories(bits));
            Noun { phrase, bytes: start..end, compound, head: head.into(), categories, modified, ..Noun::default() }
        }
    }

    prop_compose! {
        fn structure()(nouns in vec(noun(), 0..9), words in vec(TEXT, 0..4), main in any::<Option<usize>>()) -> Structure {
            let predicate = |nouns: &[Noun]| {
                let Noun { phrase, bytes, head: lemma, modified: past, .. } = nouns[0].clone();
                let argument = |noun: &Noun| Argument { noun: noun.clone(), reliable: past, ..Argument::default() };
                let arguments = nouns[1..].iter().map(argument).collect();
                Predicate { phrase, bytes, lemma, past, arguments, ..Predicate::default() }
            };
            let genitive = |[modifier, head]: &[Noun; 2]| Genitive { modifier: modifier.clone(), head: head.clone() };
            Structure {
                predicates: nouns.chunks(3).map(predicate).collect(),
                genitives: nouns.as_chunks().0.iter().map(genitive).collect(),
                content: nouns.iter().map(|noun| noun.head.clone()).chain(words.into_iter().map(Into::into)).collect(),
                main,
                ..Structure::default()
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn structures_come_back_as_they_were(sentences in vec((TEXT, structure()), 0..120)) {
            let twice = || sentences.iter().chain(&sentences);
            let mut encoder = Encoder::default();
            twice().for_each(|(text, structure)| encoder.push(text, &mut structure.clone()).unwrap());
            let mut decoder = Decoder::new(encoder.finish());
            for (text, structure) in twice() {
                prop_assert_eq!(&decoder.next(text).unwrap(), structure);
            }
        }
    }
}
