//! What to offer when a query finds nothing.

use anyhow::Result;
use tsugi_core::normalize;

use super::{Backoff, Role, Searcher, checked, options::Side};

/// The most suggestions of each kind.
const EACH: usize = 4;
/// How many of a noun's best entries are read, and of the events that start alike.
const SCANNED: usize = 200;

impl Searcher<'_> {
    /// Events that share a noun, the predicate or the first characters with a query, and have entries in its role.
    ///
    /// ```
    /// # use tsugi_api::lookup::Role;
    /// # let toolkit = tsugi_api::Toolkit::open("../store/tests/data/format-1.tsugi")?;
    /// # let mut searcher = tsugi_api::lookup::Searcher::new(&toolkit)?;
    /// assert_eq!(searcher.suggest("切手を集める", &Role::After)?, ["切手を貼る"]);
    /// assert!(searcher.suggest("ポストを探す", &Role::After)?.is_empty());
    /// assert_eq!(searcher.suggest("ポストを探す", &Role::Before)?, ["ポストに入れる"]);
    /// # Ok::<(), anyhow::Error>(())
    /// ```
    pub fn suggest(&mut self, query: &str, role: &Role) -> Result<Vec<String>> {
        let query = normalize(checked(query)?);
        let sides: &[Side] = match role {
            Role::After | Role::Then(_) => &[Side::First],
            Role::Before => &[Side::Second],
            Role::Noun => &[Side::First, Side::Second],
        };
        let backoff = self.backoff()?;
        let mut events = backoff.with_nouns(&query, sides)?;
        events.extend(backoff.with_predicate(&query, sides)?);
        // A single character in common says little, unless it is all that was typed.
        let ends = query.char_indices().map(|(start, c)| start + c.len_utf8());
        let prefixes: Vec<_> = ends.take(12).skip(usize::from(query.chars().count() > 1)).collect();
        for &end in prefixes.iter().rev() {
            if !events.is_empty() {
                break;
            }
            for event in self.kb.complete(&query[..end]).take(SCANNED) {
                let event = event?;
                let entries = sides.iter().map(|side| side.entries(self.kb, &event)).collect::<Result<Vec<_>, _>>()?;
                if events.len() < EACH && entries.iter().any(|entries| !entries.is_empty()) {
                    events.push(event);
                }
            }
        }
        Ok(distinct(events.into_iter().filter(|event| *event != query), usize::MAX))
    }
}

impl Backoff<'_> {
    fn with_nouns(&mut self, text: &str, sides: &[Side]) -> Result<Vec<String>> {
        let mut events = Vec::new();
        for word in self.reader.sentence(text).content.iter().rev().take(EACH) {
            for entry in self.kb.with_noun(word)?.take(SCANNED) {
                let entry = entry?;
                for side in sides {
                    let event = side.event(&entry)?;
                    events.extend(event.arguments.iter().any(|(_, noun)| noun == word).then(|| event.to_string()));
                }
            }
        }
        Ok(distinct(events, EACH))
    }

    fn with_predicate(&mut self, text: &str, sides: &[Side]) -> Result<Vec<String>> {
        let Some(query) = self.query(text) else { return Ok(Vec::new()) };
        let mut events = Vec::new();
        for &side in sides {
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
