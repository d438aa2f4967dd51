//! Corpora to words, phrases, dependencies and events.

mod cases;
mod json;

use std::io::Write;

use anyhow::Result;
use strum::EnumString;
use tsugi_analyze::format::{
    conllu,
    corpus::{self, Excerpt, Parser},
    knp,
};
use tsugi_input::Source;

pub(crate) use self::json::Origin;
use crate::{Progress, Toolkit, Unit};

/// The bytes of text that a thread takes at a time. Its output is some thirty times as long, and should stay in cache.
const BATCH: usize = 16 << 10;

/// What [`write`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Format {
    /// The format of KNP and of Kyoto University's treebanks.
    Knp,
    /// The format of Universal Dependencies.
    Conllu,
    /// One object a line, with the sentence's events and clause pairs.
    Json,
}

/// Parses every sentence of some sources on the threads of the current pool, and writes them in input order.
///
/// ```
/// use tsugi_api::{Toolkit, parse};
/// let text = tsugi_input::Source::from_bytes("diary.txt", "薬を飲んで寝た。", &Default::default());
/// let mut out = Vec::new();
/// parse::write(&Toolkit::default(), &[text], parse::Format::Json, &mut out, &())?;
/// assert!(String::from_utf8(out)?.contains(r#""first":"薬を飲む","second":"寝る""#));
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
    let frames = if format == Format::Json { toolkit.frame_sources()? } else { Vec::new() };
    progress.stage("parsing", sources.iter().map(Source::size).sum(), Unit::Bytes);
    let mut shown = 0;
    tsugi_flow::ordered(
        tsugi_flow::batches(corpus::excerpts(sources), BATCH, Excerpt::size),
        || (Parser::new(analyzer), json::Writer::new(&frames)),
        |(parser, json), excerpts| {
            let capacity = excerpts.iter().map(Excerpt::size).sum::<usize>() * 24;
            let (mut text, mut bytes) = match format {
                Format::Json => (String::new(), Vec::with_capacity(capacity)),
                _ => (String::with_capacity(capacity), Vec::new()),
            };
            for excerpt in &excerpts {
                let origin = Origin { file: sources[excerpt.source].name(), record: excerpt.record.as_deref() };
                let mut written = Ok(());
                parser.parse(excerpt, |place, sentence| match format {
                    Format::Knp => knp::write(sentence, &mut text),
                    Format::Conllu => conllu::write(sentence, place.starts_document, &mut text),
                    Format::Json if written.is_ok() => written = json.write(sentence, origin, place, &mut bytes),
                    Format::Json => {}
                });
                written?;
            }
            Ok(if format == Format::Json { bytes } else { text.into_bytes() })
        },
        |bytes| {
            out.write_all(&bytes)?;
            let read: u64 = sources.iter().map(Source::consumed).sum();
            progress.advance(read.saturating_sub(std::mem::replace(&mut shown, read)))
        },
    )?;
    Ok(out.flush()?)
}
