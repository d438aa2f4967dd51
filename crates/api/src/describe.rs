//! What a knowledge base says about itself, and about a word.

use std::cmp::Reverse;

use anyhow::Result;
use serde::Serialize;
use tsugi_analyze::clause::EventReader;
use tsugi_core::{Event, Frame, normalize};
use tsugi_store::{FORMAT_VERSION, KnowledgeBase, Meta};

use crate::Toolkit;

/// What `tsugi stats` prints.
///
/// ```
/// let stats = tsugi_api::describe::Stats::of(tsugi_api::Toolkit::default().knowledge_base()?)?;
/// assert!(stats.meta.contents.entries > 0 && !stats.holds_sentences);
/// # anyhow::Ok(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct Stats {
    /// How the file was made, and how much it holds.
    #[serde(flatten)]
    pub meta: Meta,
    /// Whether anyone who has the file can read sentences of the corpus.
    pub holds_sentences: bool,
    /// The version of the file format.
    pub format: u32,
    /// The size of the file.
    pub bytes: usize,
    /// Differs whenever the contents do.
    pub fingerprint: String,
}

impl Stats {
    /// Describes a knowledge base. [`Stats`] has an example.
    pub fn of(kb: &KnowledgeBase) -> Result<Stats> {
        let meta = kb.meta()?.clone();
        Ok(Stats {
            holds_sentences: meta.contents.holds_sentences(),
            meta,
            format: FORMAT_VERSION,
            bytes: kb.bytes().len(),
            fingerprint: format!("{:016x}", kb.fingerprint()),
        })
    }
}

/// The case frames that were found for a word. [`frames`] has an example.
#[derive(Clone, Debug)]
pub struct Frames {
    /// The word that has them: the dictionary form of what was asked.
    pub word: String,
    /// Whether they are the starter's, since the knowledge base has none.
    pub is_backoff: bool,
    /// The frames.
    pub frames: Vec<Frame>,
}

/// The case frames of a predicate or noun in any form. For an event, those that take its nouns come first.
///
/// ```
/// let found = tsugi_api::describe::frames(&tsugi_api::Toolkit::default(), "飲みました")?.unwrap();
/// assert_eq!(found.word, "飲む");
/// # anyhow::Ok(())
/// ```
pub fn frames(toolkit: &Toolkit, text: &str) -> Result<Option<Frames>> {
    let text = normalize(text);
    let text = text.trim();
    // Case frames elsewhere name a word with its reading: 貼る/はる.
    let spelling = text.split_once('/').map_or(text, |(spelling, _)| spelling);
    if let Some(found) = first_found(toolkit, [text, spelling])? {
        return Ok(Some(found));
    }
    let mut reader = EventReader::new(toolkit.analyzer()?.worker());
    if let Some(predicate) = reader.event(text)
        && let Some(mut found) = first_found(toolkit, [&*predicate.frame_word, &predicate.lemma])?
    {
        let event = predicate.event();
        found.frames.sort_by_cached_key(|frame| Reverse(examples_of(&event, frame)));
        return Ok(Some(found));
    }
    match &reader.sentence(text).content[..] {
        [word] => first_found(toolkit, [word.as_str()]),
        _ => Ok(None),
    }
}

fn first_found<const N: usize>(toolkit: &Toolkit, words: [&str; N]) -> Result<Option<Frames>> {
    for word in words {
        let found = |is_backoff, frames| Some(Frames { word: word.to_owned(), is_backoff, frames });
        let own = toolkit.knowledge_base()?.frames(word)?;
        if !own.is_empty() {
            return Ok(found(false, own));
        }
        let backoff = toolkit.backoff()?.map(|starter| starter.frames(word)).transpose()?.unwrap_or_default();
        if !backoff.is_empty() {
            return Ok(found(true, backoff));
        }
    }
    Ok(None)
}

fn examples_of(event: &Event, frame: &Frame) -> u64 {
    let counts = event.arguments.iter().filter_map(|(case, noun)| {
        frame.slot(*case)?.nouns.iter().find(|filler| filler.noun == *noun).map(|filler| filler.count)
    });
    counts.sum()
}
