//! A sentence with its events, as one line of JSON.

use std::ops::Range;

use anyhow::Result;
use serde::Serialize;
use tsugi_analyze::{
    Argument, Attachment, Conjugation, Form, Marker, Predicate, PredicateKind, Sentence, Structure, SubPos, clause,
    format::corpus::Place,
};
use tsugi_core::Relation;
use tsugi_store::{JsonLine, KnowledgeBase};

use super::cases::Cases;

/// The file and record that hold a sentence.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub file: &'a str,
    pub record: Option<&'a str>,
}

/// The buffers of one thread.
pub struct Writer<'a> {
    cases: Cases<'a>,
    structure: Structure,
    /// For each byte of the sentence and its end, the characters of the input before it.
    offsets: Vec<u64>,
}

#[derive(Clone, Copy, Serialize)]
struct Span {
    start: u64,
    end: u64,
}

#[derive(Serialize)]
struct Word<'a> {
    surface: &'a str,
    #[serde(flatten)]
    span: Span,
    reading: &'a str,
    lemma: &'a str,
    representative: &'a str,
    pos: &'a str,
    subpos: Option<&'a str>,
    conjugation: Option<&'a str>,
    form: Option<&'a str>,
}

#[derive(Serialize)]
struct Phrase<'a> {
    text: &'a str,
    #[serde(flatten)]
    span: Span,
    head: Option<usize>,
    dependency: Option<char>,
    reliable: Option<bool>,
}

#[derive(Serialize)]
struct Event<'a> {
    event: &'a str,
    predicate: &'a str,
    #[serde(flatten)]
    span: Span,
    kind: &'a str,
    voice: &'a str,
    negated: bool,
    potential: bool,
    past: bool,
    modality: &'a str,
    arguments: Vec<Noun<'a>>,
}

#[derive(Serialize)]
struct Noun<'a> {
    noun: &'a str,
    case: Option<&'a str>,
    marker: &'a str,
    #[serde(flatten)]
    span: Span,
}

#[derive(Serialize)]
struct Pair<'a> {
    first: &'a str,
    second: &'a str,
    relation: Relation,
    events: [usize; 2],
    reliable: bool,
    chained: bool,
    weak: bool,
}

impl<'k> Writer<'k> {
    pub fn new(frames: &'k [KnowledgeBase]) -> Writer<'k> {
        Writer { cases: Cases::new(frames), structure: Structure::default(), offsets: Vec::new() }
    }

    pub fn write(&mut self, sentence: &Sentence, origin: Origin, place: Place, out: &mut Vec<u8>) -> Result<()> {
        clause::analyze(sentence, &mut self.structure);
        let recover = |predicate| self.cases.recover(predicate);
        let recovered: Vec<Predicate> = self.structure.predicates.iter().map(recover).collect::<Result<_>>()?;
        self.offsets.clear();
        let mut offset = place.offset;
        for c in sentence.text.chars() {
            self.offsets.extend(std::iter::repeat_n(offset, c.len_utf8()));
            offset += 1;
        }
        self.offsets.push(offset);

        let Structure { predicates, pairs, .. } = &self.structure;

        let printed: Vec<String> = recovered.iter().map(|predicate| predicate.event().to_string()).collect();
        let is_paired = |index| pairs.iter().any(|pair| pair.first == index || pair.second == index);
        let listed: Vec<usize> = (0..predicates.len())
            .filter(|&index| is_event(&predicates[index], &printed[index]) || is_paired(index))
            .collect();
        let events = listed.iter().map(|&index| self.event(&predicates[index], &recovered[index], &printed[index]));
        let pairs = pairs.iter().map(|pair| Pair {
            first: &printed[pair.first],
            second: &printed[pair.second],
            relation: pair.relation,
            events: [pair.first, pair.second].map(|index| listed.partition_point(|&before| before < index)),
            reliable: pair.reliable,
            chained: pair.chained,
            weak: pair.weak,
        });
        let phrases = sentence.phrases.iter().map(|phrase| self.phrase(sentence, phrase.words.clone(), phrase.head));
        let bunsetsu = sentence.bunsetsu.iter().map(|bunsetsu| {
            let phrases = &sentence.phrases[bunsetsu.phrases.clone()];
            self.phrase(sentence, phrases[0].words.start..phrases[phrases.len() - 1].words.end, bunsetsu.head)
        });
        JsonLine::new(out)
            .field("id", &sentence.id)
            .field("file", origin.file)
            .field("record", origin.record)
            .field("line", place.line)
            .field("start", place.offset)
            .field("end", offset)
            .field("text", &sentence.text)
            .field("events", events.collect::<Vec<_>>())
            .field("pairs", pairs.collect::<Vec<_>>())
            .field("words", sentence.words.iter().map(|word| self.word(sentence, word)).collect::<Vec<_>>())
            .field("phrases", phrases.collect::<Vec<_>>())
            .field("bunsetsu", bunsetsu.collect::<Vec<_>>())
            .end();
        Ok(())
    }

    fn span(&self, bytes: &Range<usize>) -> Span {
        Span { start: self.offsets[bytes.start], end: self.offsets[bytes.end] }
    }

    fn word<'a>(&self, sentence: &'a Sentence, word: &'a tsugi_analyze::Word) -> Word<'a> {
        Word {
            surface: sentence.surface(word),
            span: self.span(&word.bytes),
            reading: &word.reading,
            lemma: &word.lemma,
            representative: &word.representative,
            pos: word.pos.into(),
            subpos: (word.subpos != SubPos::None).then(|| word.subpos.into()),
            conjugation: (word.conjugation != Conjugation::None).then(|| word.conjugation.into()),
            form: (word.form != Form::None).then(|| word.form.into()),
        }
    }

    fn phrase<'a>(&self, sentence: &'a Sentence, words: Range<usize>, head: Option<Attachment>) -> Phrase<'a> {
        let bytes = sentence.words[words.start].bytes.start..sentence.words[words.end - 1].bytes.end;
        Phrase {
            span: self.span(&bytes),
            text: &sentence.text[bytes],
            head: head.map(|head| head.index),
            dependency: head.map(|head| ['D', 'P', 'I', 'A'][head.dependency as usize]),
            reliable: head.map(|head| head.reliable),
        }
    }

    fn event<'a>(&self, predicate: &'a Predicate, recovered: &Predicate, event: &'a str) -> Event<'a> {
        Event {
            event,
            predicate: &predicate.printed,
            span: self.span(&predicate.bytes),
            kind: predicate.kind.into(),
            voice: predicate.voice.into(),
            negated: predicate.negated,
            potential: predicate.potential,
            past: predicate.past,
            modality: predicate.modality.into(),
            arguments: predicate
                .arguments
                .iter()
                .zip(&recovered.arguments)
                .map(|(argument, recovered)| self.noun(argument, recovered.marker))
                .collect(),
        }
    }

    fn noun<'a>(&self, argument: &'a Argument, recovered: Marker) -> Noun<'a> {
        let case = if let Marker::Case(case) = recovered { Some(case.particle()) } else { None };
        Noun {
            noun: &argument.noun.compound,
            case,
            marker: argument.marker.into(),
            span: self.span(&argument.noun.bytes),
        }
    }
}

/// Whether a predicate is more than a bare light verb or an adjective before its noun.
fn is_event(predicate: &Predicate, printed: &str) -> bool {
    let is_epithet = predicate.kind != PredicateKind::Verb
        && matches!(&*predicate.arguments, [only] if only.marker == Marker::Relative);
    !is_epithet && !(predicate.is_light() && printed == predicate.printed && predicate.kind == PredicateKind::Verb)
}
