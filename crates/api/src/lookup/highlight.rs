//! Where an entry's events and participants stand in a support sentence.

use std::ops::Range;

use anyhow::Result;
use serde::Serialize;
use tsugi_analyze::{Noun, Predicate, format::sentences};
use tsugi_core::{Entry, Event};

use super::Searcher;

/// What a piece of a sentence is. [`Searcher::highlight`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    /// The predicate of the earlier event, or one of its arguments.
    First,
    /// The predicate of the later event, or one of its arguments.
    Second,
    /// A typical noun of a participant.
    Participant,
}

/// A stretch of a sentence. [`Searcher::highlight`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Piece<'a> {
    /// Its characters.
    pub text: &'a str,
    /// What it is, if it belongs to the entry.
    pub mark: Option<Mark>,
}

impl Searcher<'_> {
    /// Cuts a support sentence into pieces, of which those that tell the entry's events are marked.
    ///
    /// ```
    /// # use tsugi_api::{Toolkit, lookup::{Mark, Searcher}};
    /// # let toolkit = Toolkit::open("../store/tests/data/format-1.tsugi")?;
    /// let entry = toolkit.knowledge_base()?.pair("切手を貼る", "ポストに入れる")?.unwrap().to_entry(0)?;
    /// let pieces = Searcher::new(&toolkit)?.highlight(&entry, "切手を貼ってポストに入れた。")?;
    /// assert_eq!((pieces[0].text, pieces[0].mark), ("切手", Some(Mark::First)));
    /// # Ok::<(), anyhow::Error>(())
    /// ```
    pub fn highlight<'a>(&mut self, entry: &Entry, text: &'a str) -> Result<Vec<Piece<'a>>> {
        let reader = &mut self.backoff()?.reader;
        let mut marks = Vec::new();
        for sentence in sentences(text) {
            let shift =
                |(bytes, mark): (Range<usize>, Mark)| (sentence.start + bytes.start..sentence.start + bytes.end, mark);
            for predicate in &reader.sentence(&text[sentence.clone()]).predicates {
                for (event, mark) in [(&entry.first, Mark::First), (&entry.second, Mark::Second)] {
                    if predicate.printed == event.predicate {
                        marks.extend(words(predicate, event, mark, entry).map(shift));
                    }
                }
            }
        }
        marks.sort_by_key(|(bytes, _)| bytes.start);
        let (mut pieces, mut done) = (Vec::new(), 0);
        for (bytes, mark) in marks {
            if let Some(plain) = text.get(done..bytes.start) {
                done = bytes.end;
                pieces.extend([Piece { text: plain, mark: None }, Piece { text: &text[bytes], mark: Some(mark) }]);
            }
        }
        pieces.push(Piece { text: &text[done..], mark: None });
        pieces.retain(|piece| !piece.text.is_empty());
        Ok(pieces)
    }
}

fn words(
    predicate: &Predicate,
    event: &Event,
    mark: Mark,
    entry: &Entry,
) -> impl Iterator<Item = (Range<usize>, Mark)> {
    let is = |noun: &Noun, name: &str| noun.compound == name || noun.head == name;
    let arguments = predicate.arguments.iter().filter_map(move |argument| {
        let noun = &argument.noun;
        let named = event.arguments.iter().any(|(_, name)| {
            let classes = entry.classes.iter().filter(|class| class.class == *name);
            is(noun, name) || classes.flat_map(|class| &class.nouns).any(|member| is(noun, member))
        });
        let mut typical = entry.participants.iter().flat_map(|participant| &participant.nouns);
        let mark = if named { mark } else { typical.any(|name| is(noun, name)).then_some(Mark::Participant)? };
        Some((noun.bytes.clone(), mark))
    });
    arguments.chain([(predicate.bytes.clone(), mark)])
}
