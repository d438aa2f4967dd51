//! Entries as a table for a terminal.

use std::{borrow::Cow, fmt::Display, io::Write};

use anyhow::Result;
use tsugi_core::Entry;
use unicode_width::UnicodeWidthStr;

use super::{
    Hit, Match,
    sketch::{Clause, Sketch, VARIABLES},
};

/// The most typical nouns that are shown for a variable.
const NOUNS: usize = 3;

/// The parameters of the terminal's escape sequences.
const BOLD: &str = "1";
const FAINT: &str = "2";
const YELLOW: &str = "33";
const VARIABLE_COLORS: [&str; 4] = ["34", "31", "32", "35"];

pub struct Table {
    pub color: bool,
    pub examples: usize,
}

impl Table {
    /// Writes the answer to one query, under the query itself if `titled`.
    pub fn write(&self, query: &str, titled: bool, hits: &[Hit], out: &mut Vec<u8>) -> Result<()> {
        if titled {
            writeln!(out, "{}", self.paint(BOLD, inert(query)))?;
        }
        let mut told = Vec::new();
        for hit in hits.iter().filter(|hit| hit.how != Match::Exact) {
            if !told.contains(&&hit.matched) {
                told.push(&hit.matched);
                writeln!(out, "{}", self.paint(YELLOW, inert(&note(hit))))?;
            }
        }
        let entries = hits.iter().map(|hit| hit.entry.to_entry(self.examples));
        let entries: Vec<Entry> = entries.collect::<Result<_, _>>()?;
        let sketches: Vec<Sketch> = entries.iter().map(Sketch::new).collect();
        let widest = |clause: fn(&Sketch) -> &Clause| sketches.iter().map(|sketch| width(clause(sketch))).max();
        let widths = [widest(|sketch| &sketch.first), widest(|sketch| &sketch.second)].map(|width| width.unwrap_or(0));
        let counts = entries.iter().map(|entry| or_dash(entry.count).len()).fold("count".len(), usize::max);
        if !hits.is_empty() {
            writeln!(out, "{}", self.paint(FAINT, format!("score  {:>counts$}  relation", "count")))?;
        }
        for (entry, sketch) in entries.iter().zip(sketches) {
            let mut line = format!(
                "{:>5}  {:>counts$}  {:9}  {}  →  {}",
                or_dash(entry.score.map(|score| format!("{score:.1}"))),
                or_dash(entry.count),
                or_dash(entry.relations.commonest()),
                self.clause(&sketch.first, widths[0]),
                self.clause(&sketch.second, widths[1]),
            );
            for mut legend in sketch.legend {
                legend.nouns.truncate(NOUNS);
                line += &format!("  {}", self.paint(FAINT, inert(&legend.to_string())));
            }
            writeln!(out, "{}", line.trim_end())?;
            for example in &entry.examples {
                let record = example.record.as_ref().map(|record| format!(" [{record}]")).unwrap_or_default();
                let text = format!("{}{record}", example.text);
                writeln!(out, "{:indent$}{}", "", self.paint(FAINT, inert(&text)), indent = counts + 22)?;
            }
        }
        Ok(())
    }

    fn clause(&self, clause: &Clause, columns: usize) -> String {
        let mut clause = clause.clone();
        let nouns = clause.slots.iter_mut().filter_map(|slot| slot.noun.as_mut());
        nouns.chain([&mut clause.predicate]).for_each(|word| *word = inert(word).into());
        let color = |name| VARIABLE_COLORS[VARIABLES.iter().position(|&known| known == name).unwrap_or(0)];
        clause.spell(|name| self.paint(color(name), name)) + &" ".repeat(columns - width(&clause))
    }

    fn paint(&self, style: &str, text: impl Display) -> String {
        if self.color { format!("\x1b[{style}m{text}\x1b[0m") } else { text.to_string() }
    }
}

fn note(hit: &Hit) -> String {
    let reason = match hit.how {
        Match::Exact | Match::Form => return format!("Read as {}.", hit.matched),
        Match::FewerArguments => "which has fewer arguments",
        Match::HeadNoun => "which has the head of the noun",
        Match::Paraphrase => "a paraphrase",
        Match::MoreArguments => "which has more arguments",
        Match::Class => "which has the noun's class",
        Match::SimilarNoun => "which has a similar noun",
        Match::Predicate => "the predicate alone",
    };
    format!("No exact entry: answering from {}, {reason}.", hit.matched)
}

fn width(clause: &Clause) -> usize {
    inert(&clause.to_string()).width()
}

fn or_dash(value: Option<impl Display>) -> String {
    value.map_or_else(|| "-".to_owned(), |value| value.to_string())
}

/// Text with spaces for its control characters, which a terminal would obey.
pub fn inert(text: &str) -> Cow<'_, str> {
    if text.contains(char::is_control) { text.replace(char::is_control, " ").into() } else { text.into() }
}
