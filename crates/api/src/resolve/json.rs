//! A sentence with its relations, as one line of JSON.

use serde::Serialize;
use tsugi_resolve::{Answer, Exophor};
use tsugi_store::JsonLine;

use super::Resolved;

use crate::parse::Origin;

/// Words of the text, or an exophor, which has no place in it.
#[derive(Serialize)]
struct Mention<'a> {
    text: &'a str,
    sentence: Option<&'a str>,
    start: Option<u64>,
    end: Option<u64>,
}

#[derive(Serialize)]
struct Relation<'a> {
    kind: &'a str,
    r#type: &'a str,
    anaphor: Mention<'a>,
    antecedent: Mention<'a>,
    probability: f32,
}

fn mention<'a>(resolved: &Resolved<'a>, phrase: usize) -> Mention<'a> {
    if let Some(exophor) = Exophor::at(phrase) {
        return Mention { text: exophor.name(), sentence: None, start: None, end: None };
    }
    let (number, bytes) = resolved.compound(phrase);
    let sentence = &resolved.sentences[number];
    let offset = |byte| Some(resolved.places[number].offset + sentence.text[..byte].chars().count() as u64);
    Mention {
        start: offset(bytes.start),
        end: offset(bytes.end),
        text: &sentence.text[bytes],
        sentence: Some(&sentence.id),
    }
}

pub fn write(resolved: &Resolved, number: usize, origin: Origin, out: &mut Vec<u8>) {
    let (sentence, place) = (&resolved.sentences[number], resolved.places[number]);
    let relation = |answer: &Answer| Relation {
        kind: answer.kind.into(),
        r#type: answer.relation,
        anaphor: mention(resolved, answer.anaphor),
        antecedent: mention(resolved, answer.antecedent),
        probability: (answer.probability * 1000.0).round() / 1000.0,
    };
    JsonLine::new(out)
        .field("id", &sentence.id)
        .field("file", origin.file)
        .field("record", origin.record)
        .field("line", place.line)
        .field("start", place.offset)
        .field("end", place.offset + sentence.text.chars().count() as u64)
        .field("text", &sentence.text)
        .field("relations", resolved.answers_in(number).iter().map(relation).collect::<Vec<_>>())
        .end();
}
