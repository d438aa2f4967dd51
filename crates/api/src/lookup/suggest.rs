//! What to offer when a query finds nothing.

use anyhow::Result;
use tsugi_core::{Event, normalize};

use super::{Backoff, Searcher, checked, options::Side};

/// The most suggestions of each kind.
const EACH: usize = 4;
/// How many of a noun's best entries are read.
const SCANNED: usize = 200;

impl Searcher<'_> {
    /// Events of the knowledge base that share a noun, the predicate or the first characters with a query.
    ///
    /// ```
    /// # let toolkit = tsugi_api::Toolkit::open("../store/tests/data/format-1.tsugi")?;
    /// # let mut searcher = tsugi_api::lookup::Searcher::new(&toolkit)?;
    /// assert_eq!(searcher.suggest("切手を集める")?, ["切手を貼る"]);
    /// # Ok::<(), anyhow::Error>(())
    /// ```
    pub fn suggest(&mut self, query: &str) -> Result<Vec<String>> {
        let query = normalize(checked(query)?);
        let backoff = self.backoff()?;
        let mut events = backoff.with_nouns(&query)?;
        events.extend(backoff.with_predicate(&query)?);
        // A single character in common says little, unless it is all that was typed.
        let ends = query.char_indices().map(|(start, c)| start + c.len_utf8());
        let prefixes: Vec<_> = ends.take(12).skip(usize::from(query.chars().count() > 1)).collect();
        for &end in prefixes.iter().rev() {
            if events.is_empty() {
                events = self.kb.complete(&query[..end]).take(EACH).collect::<Result<_, _>>()?;
            }
        }
        Ok(distinct(events.into_iter().filter(|event| *event != query), usize::MAX))
    }
}

impl Backoff<'_> {
    fn with_nouns(&mut self, text: &str) -> Result<Vec<String>> {
        let mut events = Vec::new();
        for word in self.reader.sentence(text).content.iter().rev().take(EACH) {
            for entry in self.kb.with_noun(word)?.take(SCANNED) {
                let entry = entry?;
                let has_word = |event: &Event| event.arguments.iter().any(|(_, noun)| noun == word);
                events.extend(
                    [entry.first()?, entry.second()?].iter().filter(|event| has_word(event)).map(Event::to_string),
                );
            }
        }
        Ok(distinct(events, EACH))
    }

    fn with_predicate(&mut self, text: &str) -> Result<Vec<String>> {
        let Some(query) = self.query(text) else { return Ok(Vec::new()) };
        let mut events = Vec::new();
        for side in [Side::First, Side::Second] {
            for neighbour in &*self.neighbours.of(&query.predicate, side, self.kb, self.thesaurus)? {
                events.push((neighbour.similarity(&query, self.thesaurus), neighbour.printed.to_string()));
            }
        }
        events.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(distinct(events.into_iter().map(|(_, event)| event), EACH))
    }
}

fn distinct(events: impl IntoIterator<Item = String>, most: usize) -> Vec<String> {
    let mut distinct = Vec::new();
    for event in events {
        if distinct.len() < most && !distinct.contains(&event) {
            distinct.push(event);
        }
    }
    distinct
}
