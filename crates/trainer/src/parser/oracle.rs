//! Answers the parser's questions from a treebank, and keeps them as examples.

use std::ops::Range;

use tsugi_analyze::{
    Attachment, Sentence,
    analyzer::{
        Token,
        chunker::{Start, chunk},
        network::{Decision, Features, Judge},
        parser::{DEPENDENCIES, Parser},
        phrases::PhraseParser,
        preferences::Preferences,
    },
};

/// A question with its answer. The ranges are of [`Examples::rows`], and of [`Examples::offers`].
pub struct Question {
    pub rows: Range<u32>,
    pub offers: Range<u32>,
    pub answer: u8,
    pub label: u8,
}

/// All the examples for one network.
#[derive(Default)]
pub struct Examples {
    pub rows: Vec<u32>,
    /// The rows of the head, and of the pair.
    pub offers: Vec<[Range<u32>; 2]>,
    pub questions: Vec<Question>,
}

impl Examples {
    fn keep(&mut self, features: &Features) -> Range<u32> {
        let start = self.rows.len() as u32;
        self.rows.extend_from_slice(features.rows());
        start..self.rows.len() as u32
    }
}

/// The examples for the three networks.
#[derive(Default)]
pub struct Lessons {
    pub register: Vec<i16>,
    pub chunker: Examples,
    pub parser: Examples,
    pub phrases: Examples,
}

impl Lessons {
    /// Parses `tagged`, which has the tagger's own words, as closely to `gold` as those allow.
    pub fn add(
        &mut self,
        gold: &Sentence,
        tagged: &mut Sentence,
        tokens: &[Token],
        register: usize,
        preferences: &Preferences,
    ) {
        let mut starts = vec![Start::Nothing; gold.text.len() + 1];
        for (_, bytes) in phrases(gold) {
            starts[bytes.start] = Start::Phrase;
        }
        for (_, bytes) in bunsetsu(gold) {
            starts[bytes.start] = Start::Bunsetsu;
        }
        let labels = tagged.words.iter().map(|word| Some((0, starts[word.bytes.start] as usize))).collect();
        chunk(tokens, register, &mut Oracle::new(&mut self.chunker, labels), tagged);
        let answers = project(&bunsetsu(gold), &bunsetsu(tagged));
        Parser::default().attach(tokens, register, preferences, &mut Oracle::new(&mut self.parser, answers), tagged);
        let answers = project(&phrases(gold), &phrases(tagged));
        PhraseParser::default().attach(tokens, &mut Oracle::new(&mut self.phrases, answers), tagged);
    }
}

/// The head and the bytes of each unit.
pub type Spans = Vec<(Option<Attachment>, Range<usize>)>;

pub fn phrases(sentence: &Sentence) -> Spans {
    let byte = |word: usize| sentence.words.get(word).map_or(sentence.text.len(), |word| word.bytes.start);
    sentence.phrases.iter().map(|phrase| (phrase.head, byte(phrase.words.start)..byte(phrase.words.end))).collect()
}

pub fn bunsetsu(sentence: &Sentence) -> Spans {
    let phrases = phrases(sentence);
    let byte = |phrase: usize| phrases.get(phrase).map_or(sentence.text.len(), |(_, bytes)| bytes.start);
    sentence.bunsetsu.iter().map(|unit| (unit.head, byte(unit.phrases.start)..byte(unit.phrases.end))).collect()
}

/// The head and label of each of our units: those of the treebank's unit in which it ends.
fn project(gold: &Spans, ours: &Spans) -> Vec<Option<(usize, usize)>> {
    let ending_in = |units: &Spans, end: usize| units.partition_point(|(_, bytes)| bytes.end < end);
    let answer = |end: usize| {
        let head = gold.get(ending_in(gold, end))?.0?;
        let label = DEPENDENCIES.iter().position(|&dependency| dependency == head.dependency)?;
        Some((ending_in(ours, gold.get(head.index)?.1.end), label))
    };
    ours.iter().map(|(_, bytes)| answer(bytes.end)).collect()
}

struct Oracle<'a> {
    examples: &'a mut Examples,
    answers: Vec<Option<(usize, usize)>>,
    described: Vec<Range<u32>>,
    asked: (usize, Range<u32>),
    offered: Vec<usize>,
}

impl<'a> Oracle<'a> {
    fn new(examples: &'a mut Examples, answers: Vec<Option<(usize, usize)>>) -> Oracle<'a> {
        Oracle { examples, answers, described: Vec::new(), asked: (0, 0..0), offered: Vec::new() }
    }
}

impl Judge for Oracle<'_> {
    fn begin(&mut self) {
        self.described.clear();
    }

    fn describe(&mut self, features: &Features) {
        self.described.push(self.examples.keep(features));
    }

    fn ask(&mut self, unit: usize, features: &Features) {
        self.asked = (unit, self.examples.keep(features));
        self.offered.clear();
    }

    fn offer(&mut self, head: usize, features: &Features) {
        let pair = self.examples.keep(features);
        self.examples.offers.push([self.described.get(head).cloned().unwrap_or_default(), pair]);
        self.offered.push(head);
    }

    /// A head that is not on offer, as where dependencies cross, gives no example; the next one after it is taken.
    fn decide(&mut self) -> Decision {
        let (head, label) = self.answers[self.asked.0].unwrap_or_default();
        let offer = self.offered.iter().position(|&offered| offered >= head).unwrap_or(self.offered.len() - 1);
        if self.offered[offer] == head {
            let end = self.examples.offers.len() as u32;
            let (rows, offers) = (self.asked.1.clone(), end - self.offered.len() as u32..end);
            self.examples.questions.push(Question { rows, offers, answer: offer as u8, label: label as u8 });
        }
        Decision { offer, label, sure: true }
    }

    fn label(&mut self, unit: usize, features: &Features) -> usize {
        self.ask(unit, features);
        self.examples.offers.push([0..0, 0..0]);
        self.offered.push(0);
        self.decide().label
    }
}
