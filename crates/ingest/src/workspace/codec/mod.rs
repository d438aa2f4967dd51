//! [`Structure`]s as columns that compress to less than their text.
//!
//! Whatever is not a position is serialised once for each segment, and numbered. Most numbers are not even written:
//! a predicate or noun is usually what its surface was last time, and a content word is usually one of those.

mod column;
mod dictionary;

use std::{mem::take, ops::Range};

use anyhow::{Context, Result};
use compact_str::CompactString;
use tsugi_analyze::{Argument, Genitive, Noun, Predicate, Structure};

pub use self::column::Columns;
use self::{
    column::Column,
    dictionary::{Numbers, Values},
};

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
        let (mut predicates, mut genitives) =
            (take(&mut structure.predicates), take(&mut structure.genitives));
        self.sentences.put(structure, None, Column::Sentence, &mut self.columns)?;
        self.columns.put(Column::Predicates, predicates.len());
        for predicate in &mut predicates {
            self.columns.put(Column::Arguments, predicate.arguments.len());
            for mut argument in predicate.arguments.drain(..) {
                self.push_noun(text, &mut argument.noun)?;
                self.arguments.put(&argument, None, Column::Argument, &mut self.columns)?;
            }
            let surface = self.push_place(text, &mut predicate.phrase, &mut predicate.bytes);
            self.predicates.put(predicate, surface, Column::Predicate, &mut self.columns)?;
        }
        self.place = Place::default();
        self.columns.put(Column::Genitives, genitives.len());
        for genitive in &mut genitives {
            self.push_noun(text, &mut genitive.modifier)?;
            self.push_noun(text, &mut genitive.head)?;
            self.genitives.put(genitive, None, Column::Genitive, &mut self.columns)?;
        }
        for word in &unexpected {
            self.words.put(word, None, Column::Word, &mut self.columns)?;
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

    fn push_place<'a>(
        &mut self,
        text: &'a str,
        phrase: &mut usize,
        bytes: &mut Range<usize>,
    ) -> Option<&'a [u8]> {
        let (phrase, bytes) = (take(phrase), take(bytes));
        self.columns.put_step(Column::Phrase, self.place.phrase, phrase);
        self.columns.put_step(Column::Start, self.place.end, bytes.start);
        self.columns.put_step(Column::Length, bytes.start, bytes.end);
        self.place = Place { phrase, end: bytes.end };
        text.as_bytes().get(bytes)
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
        let mut structure = self.sentences.take(None, Column::Sentence, &mut self.columns)?;
        structure.predicates = self.list(Column::Predicates, |this| this.predicate(text))?;
        self.place = Place::default();
        structure.genitives = self.list(Column::Genitives, |this| this.genitive(text))?;
        structure.content = self.content(&structure)?;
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
            let mut argument = this.arguments.take(None, Column::Argument, &mut this.columns)?;
            argument.noun = Noun { modified: argument.noun.modified, ..noun };
            Ok(argument)
        })?;
        let (phrase, bytes) = self.place()?;
        let surface = text.as_bytes().get(bytes.clone());
        let predicate = self.predicates.take(surface, Column::Predicate, &mut self.columns)?;
        Ok(Predicate { phrase, bytes, arguments, ..predicate })
    }

    fn genitive(&mut self, text: &str) -> Result<Genitive> {
        let (modifier, head) = (self.noun(text)?, self.noun(text)?);
        let mut genitive = self.genitives.take(None, Column::Genitive, &mut self.columns)?;
        genitive.modifier = Noun { modified: genitive.modifier.modified, ..modifier };
        genitive.head = Noun { modified: genitive.head.modified, ..head };
        Ok(genitive)
    }

    fn noun(&mut self, text: &str) -> Result<Noun> {
        let (phrase, bytes) = self.place()?;
        let noun =
            self.nouns.take(text.as_bytes().get(bytes.clone()), Column::Noun, &mut self.columns)?;
        Ok(Noun { phrase, bytes, ..noun })
    }

    fn place(&mut self) -> Result<(usize, Range<usize>)> {
        let phrase = self.columns.take_step(Column::Phrase, self.place.phrase)?;
        let start = self.columns.take_step(Column::Start, self.place.end)?;
        let end = self.columns.take_step(Column::Length, start)?;
        self.place = Place { phrase, end };
        Ok((phrase, start..end))
    }

    fn content(&mut self, structure: &Structure) -> Result<Vec<CompactString>> {
        let expected = expected_words(structure);
        let mut content = Vec::with_capacity(2 * expected.len());
        let mut expected = expected.into_iter();
        loop {
            content.push(match self.columns.take(Column::Content)? {
                0 => return Ok(content),
                1 => self.words.take(None, Column::Word, &mut self.columns)?,
                code => expected.nth(code - 2).context("a content word is missing")?.1.into(),
            });
        }
    }
}
