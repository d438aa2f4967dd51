//! Anaphora resolution of text.

mod json;
mod parts;
mod text;

use std::io::Write;

use anyhow::Result;
use strum::EnumString;
use tsugi_analyze::{
    Sentence,
    format::{
        corpus::{Excerpt, Parser, Place},
        knp,
    },
};
use tsugi_input::Source;
use tsugi_resolve::{Answer, Passage, Resolver, Worker};

use self::parts::{CONTEXT, Part};
use crate::{Progress, Toolkit, Unit};

/// The bytes of text that a thread takes at a time, where documents are short.
const BATCH: usize = 16 << 10;
/// Sentences are resolved together until they have this many phrases, which bounds memory.
const PASSAGE: usize = 1500;

/// What [`write`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Format {
    /// Each sentence on a line, with its omitted words filled in.
    Text,
    /// KNP with `<rel>` tags.
    Knp,
    /// One object a line for each sentence, with character offsets into the input.
    Json,
}

/// A passage with its answers.
struct Resolved<'a> {
    sentences: &'a [Sentence],
    places: &'a [Place],
    passage: &'a Passage,
    answers: &'a [Answer],
}

impl Resolved<'_> {
    /// The answers whose anaphors are in one sentence.
    fn answers_in(&self, sentence: usize) -> &[Answer] {
        let phrases = &self.passage.sentences[sentence];
        let from = |phrase| self.answers.partition_point(|answer| answer.anaphor < phrase);
        &self.answers[from(phrases.start)..from(phrases.end)]
    }

    /// The sentence of a phrase, and the bytes there of the compound that ends with it.
    fn compound(&self, position: usize) -> (usize, std::ops::Range<usize>) {
        let number = self.passage.phrases[position].sentence;
        (number, self.passage.compound_bytes(position, &self.sentences[number]))
    }
}

/// Resolves every document of some sources on the threads of the current pool, and writes them in input order.
///
/// ```
/// use tsugi_api::{Toolkit, resolve};
/// let text = tsugi_input::Source::from_bytes("diary.txt", "母はケーキを買って、家で食べた。", &Default::default());
/// let mut out = Vec::new();
/// resolve::write(&Toolkit::default(), &[text], resolve::Format::Text, &mut out, &())?;
/// assert!(String::from_utf8(out)?.contains("［ケーキを］食べた"));
/// # anyhow::Ok(())
/// ```
pub fn write(
    toolkit: &Toolkit,
    sources: &[Source],
    format: Format,
    out: &mut dyn Write,
    progress: &dyn Progress,
) -> Result<()> {
    let analyzer = toolkit.analyzer()?;
    let resolver = Resolver::new(&toolkit.parts().model(crate::Part::Resolver)?, toolkit.frame_sources()?)?;
    progress.stage("resolving", sources.iter().map(Source::size).sum(), Unit::Bytes);
    let mut shown = 0;
    tsugi_flow::ordered(
        tsugi_flow::batches(parts::cut(sources), BATCH, Part::size),
        || (Parser::new(analyzer), resolver.worker()),
        |(parser, worker), parts| {
            let mut bytes = Vec::new();
            parts.iter().try_for_each(|part| write_part(part, sources, parser, worker, format, &mut bytes))?;
            Ok(bytes)
        },
        |bytes| {
            out.write_all(&bytes)?;
            let read: u64 = sources.iter().map(Source::consumed).sum();
            progress.advance(read.saturating_sub(std::mem::replace(&mut shown, read)))
        },
    )?;
    Ok(out.flush()?)
}

fn write_part(
    part: &Part,
    sources: &[Source],
    parser: &mut Parser,
    worker: &mut Worker,
    format: Format,
    out: &mut Vec<u8>,
) -> Result<()> {
    let (mut sentences, mut places) = (Vec::new(), Vec::new());
    for excerpt in part.context.iter().chain(&part.excerpts) {
        parser.parse(excerpt, |place, sentence| {
            sentences.push(sentence.clone());
            places.push(place);
        });
    }
    let first = &part.excerpts[0];
    let origin = crate::parse::Origin { file: sources[first.source].name(), record: first.record.as_deref() };
    let mut text = String::from(if format == Format::Text && part.follows_document { "\n" } else { "" });
    let mut done: usize = part.context.iter().map(Excerpt::sentences).sum();
    while done < sentences.len() {
        let range = done.saturating_sub(CONTEXT)..done + passage_length(&sentences[done..]);
        let new = std::mem::replace(&mut done, range.end) - range.start..range.len();
        let (sentences, places) = (&mut sentences[range.clone()], &places[range]);
        let passage = worker.passage(sentences)?;
        let answers = worker.resolve(&passage);
        if format == Format::Knp {
            tsugi_resolve::tag(sentences, &passage, &answers);
        }
        let resolved = Resolved { sentences, places, passage: &passage, answers: &answers };
        new.for_each(|number| match format {
            Format::Text => text::write(&resolved, number, &mut text),
            Format::Knp => knp::write(&sentences[number], &mut text),
            Format::Json => json::write(&resolved, number, origin, out),
        });
    }
    out.extend_from_slice(text.as_bytes());
    Ok(())
}

/// How many of these sentences the next passage takes: at least one.
fn passage_length(sentences: &[Sentence]) -> usize {
    let mut phrases = 0;
    let fills = |sentence: &Sentence| {
        phrases += sentence.phrases.len();
        phrases >= PASSAGE
    };
    sentences.iter().position(fills).map_or(sentences.len(), |last| last + 1)
}
