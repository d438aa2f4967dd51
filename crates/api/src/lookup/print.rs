//! Answers as bytes, for one query or a list of them.

use std::{io::Write, iter};

use anyhow::{Context, Result};
use compact_str::CompactString;
use tsugi_input::{Lines, Source};
use tsugi_store::JsonLine;

use super::{
    Hit, Match, Options, Role, Searcher,
    table::{Table, inert},
};
use crate::Toolkit;

/// How many queries a thread takes at a time. Their answers fit in its cache.
const BATCH: usize = 256;

/// How answers are written. [`Printer`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A table for people.
    Text,
    /// The table, with a terminal's colours.
    ColoredText,
    /// JSON Lines.
    Json,
}

/// How many queries there were, and how many found nothing. [`Printer::answer_all`] has an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// The lines that are not empty.
    pub queries: u64,
    /// Those with no entry.
    pub unanswered: u64,
}

/// Looks queries up and writes their answers.
///
/// ```
/// use tsugi_api::{Toolkit, lookup::{Format, Options, Printer}};
/// let toolkit = Toolkit::open("../store/tests/data/format-1.tsugi")?;
/// let printer = Printer { toolkit: &toolkit, options: Options::default(), format: Format::Text, examples: 0 };
/// let mut out = Vec::new();
/// assert!(printer.answer("切手を貼る", &mut out)?);
/// assert!(String::from_utf8(out)?.contains("X が Y をポストに入れる"));
/// # Ok::<(), anyhow::Error>(())
/// ```
pub struct Printer<'t> {
    /// The knowledge base and the models.
    pub toolkit: &'t Toolkit,
    /// What to look for.
    pub options: Options,
    /// How to write it.
    pub format: Format,
    /// The most support sentences of each entry.
    pub examples: usize,
}

impl Printer<'_> {
    /// Answers one query, and returns whether it found anything. [`Printer`] has an example.
    pub fn answer(&self, query: &str, out: &mut dyn Write) -> Result<bool> {
        let mut searcher = Searcher::new(self.toolkit)?;
        let (hits, mut bytes) = (searcher.lookup(query, &self.options)?, Vec::new());
        self.write(query, false, hits, &mut bytes)?;
        out.write_all(&bytes)?;
        out.flush()?;
        Ok(!hits.is_empty())
    }

    /// What to tell a person whose query found nothing.
    ///
    /// ```
    /// # use tsugi_api::{Toolkit, lookup::{Format, Options, Printer}};
    /// # let toolkit = Toolkit::open("../store/tests/data/format-1.tsugi")?;
    /// # let printer = Printer { toolkit: &toolkit, options: Options::default(), format: Format::Text, examples: 0 };
    /// assert!(printer.apology("切手を集める")?.contains("切手を貼る"));
    /// # Ok::<(), anyhow::Error>(())
    /// ```
    pub fn apology(&self, query: &str) -> Result<String> {
        let mut searcher = Searcher::new(self.toolkit)?;
        let mut message = format!("No entry for {query}.");
        let unfiltered = Options { relation: None, shared_only: false, ..self.options.clone() };
        if unfiltered != self.options && !searcher.lookup(query, &unfiltered)?.is_empty() {
            message = format!("No entry for {query} passes the filters.");
        } else if self.options.role != Role::Noun && !self.toolkit.knowledge_base()?.with_noun(query)?.is_empty() {
            message += " It is a noun of some: add --noun.";
        } else if let near @ [_, ..] = &searcher.suggest(query, &self.options.role)?[..] {
            message += &format!(" Near events: {}", near.join(", "));
        }
        Ok(inert(&message).into_owned())
    }

    /// Answers one query a line, in order, on the current rayon pool. Each answer names its query, and is written as
    /// soon as no further query is waiting.
    ///
    /// ```
    /// # use tsugi_api::{Toolkit, input::Source, lookup::{Format, Options, Printer, Tally}};
    /// # let toolkit = Toolkit::open("../store/tests/data/format-1.tsugi")?;
    /// # let printer = Printer { toolkit: &toolkit, options: Options::default(), format: Format::Json, examples: 0 };
    /// let queries = Source::from_bytes("queries.txt", "雨が降る\n空を飛ぶ\n", &Default::default());
    /// assert_eq!(printer.answer_all(&queries, &mut Vec::new())?, Tally { queries: 2, unanswered: 1 });
    /// # Ok::<(), anyhow::Error>(())
    /// ```
    pub fn answer_all(&self, queries: &Source, out: &mut dyn Write) -> Result<Tally> {
        let weight = |_: &_| if queries.is_drained() { BATCH } else { 1 };
        let batches = tsugi_flow::batches(queries_of(queries.lines()?), BATCH, weight);
        let mut total = Tally::default();
        let answer = |searcher: &mut Option<_>, batch: Vec<(u64, CompactString)>| {
            let searcher = match searcher {
                Some(searcher) => searcher,
                None => searcher.insert(Searcher::new(self.toolkit)?),
            };
            let (mut bytes, mut tally) = (Vec::with_capacity(BATCH << 10), Tally::default());
            for (line, query) in &batch {
                let hits =
                    searcher.lookup(query, &self.options).with_context(|| format!("{}:{line}", queries.name()))?;
                self.write(query, true, hits, &mut bytes)?;
                tally.queries += 1;
                tally.unanswered += u64::from(hits.is_empty());
            }
            Ok((bytes, tally))
        };
        tsugi_flow::ordered(
            batches,
            || None,
            answer,
            |(bytes, tally)| {
                total.queries += tally.queries;
                total.unanswered += tally.unanswered;
                out.write_all(&bytes)?;
                Ok(out.flush()?)
            },
        )?;
        Ok(total)
    }

    fn write(&self, query: &str, in_list: bool, hits: &[Hit], out: &mut Vec<u8>) -> Result<()> {
        if self.format != Format::Json {
            let table = Table { color: self.format == Format::ColoredText, examples: self.examples };
            table.write(query, in_list, hits, out)?;
            if in_list {
                out.extend(if hits.is_empty() { &b"No entry.\n\n"[..] } else { b"\n" });
            }
            return Ok(());
        }
        for hit in hits {
            let mut line = JsonLine::new(out).stored(&hit.entry, self.examples)?;
            if hit.how != Match::Exact {
                line = line.field("match", hit.how).field("matched", &hit.matched);
            }
            if in_list { line.field("query", query) } else { line }.end();
        }
        Ok(())
    }
}

/// The lines that are not empty, with their numbers.
fn queries_of(mut lines: Lines) -> impl Iterator<Item = Result<(u64, CompactString)>> {
    let numbered = iter::from_fn(move || {
        let query = lines.next_line().transpose()?.map(|line| CompactString::from(line.trim()));
        Some(query.map(|query| (lines.number(), query)))
    });
    numbered.filter(|line| !line.as_ref().is_ok_and(|(_, query)| query.is_empty()))
}
