//! Prose as people save it, turned into one paragraph a line.

mod aozora;
mod wrap;

use std::io::{self, IsTerminal};

use anyhow::Result;

use self::{aozora::Aozora, wrap::Unwrapper};
use crate::{Format, Line, Lines, Source};

/// How much text is looked at together to find wrapping and markup.
const WINDOW: usize = 32 << 10;
const UNWRAPPED: &str = "joined lines that were wrapped at a fixed width";

pub struct Prose {
    lines: Lines,
    format: Format,
    /// Someone who is typing must not wait for a window to fill.
    typed: bool,
    aozora: Option<Aozora>,
    unwrapper: Unwrapper,
}

impl Prose {
    pub fn new(source: &Source) -> Result<Prose> {
        let format = source.format();
        Ok(Prose {
            lines: source.lines()?,
            format,
            typed: source.is_stdin() && io::stdin().is_terminal() && format != Format::Wrapped,
            aozora: (format == Format::Aozora).then(Aozora::default),
            unwrapper: Unwrapper::default(),
        })
    }

    /// The next lines, cleaned, or `None` at the end.
    pub fn window(&mut self) -> Result<Option<Vec<Line>>> {
        let mut window = self.read()?;
        if window.is_empty() {
            return Ok(None);
        }
        let source = self.lines.source();
        if self.format == Format::Text && self.aozora.is_none() && aozora::is_marked(&window) {
            source.note("removed Aozora Bunko's ruby, notes, header and colophon (--from lines keeps them)");
            self.aozora = Some(Aozora::default());
        }
        if self.format == Format::Text && self.aozora.is_none() && aozora::strip_excerpts(&mut window) {
            source.note("removed ruby in 《》 (--from lines keeps it)");
        }
        if let Some(aozora) = &mut self.aozora {
            aozora.clean(&mut window);
        } else if self.format == Format::Wrapped {
            wrap::join_paragraphs(&mut window);
        } else if self.format == Format::Text && self.unwrapper.unwrap(&mut window) {
            source.note(&format!("{UNWRAPPED} (--from lines keeps them apart)"));
        }
        Ok(Some(window))
    }

    /// Lines are never joined across windows, so one ends with a document if it can, and else with a sentence.
    fn read(&mut self) -> Result<Vec<Line>> {
        let (mut window, mut size) = (Vec::new(), 0);
        for line in &mut self.lines {
            let line = line?;
            size += line.text.len() + 1;
            let full = size >= WINDOW && line.is_blank()
                || size >= 8 * WINDOW && wrap::is_closed(&line.text)
                || size >= 32 * WINDOW;
            window.push(line);
            if full || self.typed {
                break;
            }
        }
        Ok(window)
    }
}

/// The cleaned lines of a record's text, a window at a time. All carry the record's line number.
pub fn of_record(source: &Source, text: &str, number: u64) -> impl Iterator<Item = Line> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let mut lines = lines.map(move |line| Line { number, text: line.replace('\u{feff}', "") });
    let mut unwrapper = Unwrapper::default();
    let windows = std::iter::from_fn(move || {
        let mut window: Vec<Line> = lines.by_ref().take(WINDOW).collect();
        if unwrapper.unwrap(&mut window) {
            source.note(UNWRAPPED);
        }
        (!window.is_empty()).then_some(window)
    });
    windows.flatten()
}
