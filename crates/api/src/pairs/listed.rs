//! One listed pair to an entry.

use anyhow::Result;
use tsugi_core::{Entry, Example, normalize};
use tsugi_extract::{Disclosure, Explanation, MOST_SUPPORT, Reading};
use tsugi_input::ListedPair;

use super::Worker;

/// The entry of a listed pair.
pub struct Extracted {
    /// The entry.
    pub entry: Entry,
    /// Why it has its links, if the options ask.
    pub explanation: Option<Explanation>,
    pub(super) events: [Reading; 2],
    pub(super) has_support: bool,
    /// Whether the knowledge base has filled in what the list does not say.
    pub(super) is_known: bool,
}

impl Worker<'_> {
    /// Finds the shared arguments of a pair. One with no support gets that of the knowledge base, with its counts.
    pub fn extract(&mut self, pair: &ListedPair) -> Result<Extracted> {
        let job = self.job;
        let events = [self.gatherer.read(&normalize(&pair.first))?, self.gatherer.read(&normalize(&pair.second))?];
        let mut known = None;
        if pair.support.is_empty() {
            // A class's entry is also found by its members, but its count and nouns are not theirs.
            let find = |[first, second]: [&str; 2]| -> Result<_> {
                let Some(entry) = job.knowledge_base.pair(first, second)? else { return Ok(None) };
                let classes = |event: &str| event.matches('〈').count();
                let own = classes(&entry.first()?.to_string()) + classes(&entry.second()?.to_string());
                Ok((own == classes(first) + classes(second)).then_some(entry))
            };
            let [written, printed] = [events.each_ref().map(Reading::text), events.each_ref().map(Reading::printed)];
            known = find(written)?;
            if known.is_none() && printed != written {
                known = find(printed)?;
            }
        }
        let mut entry = known.map(|known| known.to_entry(MOST_SUPPORT)).transpose()?.unwrap_or_else(|| supported(pair));
        [entry.first, entry.second] = events.each_ref().map(|event| event.event().clone());
        entry.count = pair.count.or(entry.count);
        if let Some(relation) = pair.relation {
            entry.relations = Default::default();
            entry.relations[relation] = entry.count.unwrap_or(1).max(1);
        }
        let support = entry.examples.iter().map(|example| example.text.as_str());
        let evidence = self.gatherer.gather(events.clone(), support, entry.relations);
        entry.relations = evidence.relations();
        let is_public = job.options.examples || known.is_none() || job.knowledge_base.meta()?.private;
        // The knowledge base answered from more support than it keeps, so the same model cannot do better.
        let stands = known.is_some() && job.is_own_model && is_public && pair.relation.is_none();
        let stored = stands.then(|| (entry.shared, entry.probability, std::mem::take(&mut entry.participants)));
        let disclosure = if job.options.examples { Disclosure::Examples } else { Disclosure::Nouns(&|_| false) };
        job.extractor.finish(&mut entry, &evidence, disclosure);
        if let Some(stored) = stored {
            (entry.shared, entry.probability, entry.participants) = stored;
        }
        let explanation = job.options.explain.then(|| job.extractor.explain(&evidence));
        Ok(Extracted { entry, explanation, events, has_support: !pair.support.is_empty(), is_known: known.is_some() })
    }
}

/// An entry with a pair's distinct support sentences, and their count.
fn supported(pair: &ListedPair) -> Entry {
    let mut sentences: Vec<_> = pair.support.iter().collect();
    if sentences.len() > 1 {
        let mut seen = foldhash::HashSet::default();
        sentences.retain(|sentence| seen.insert(normalize(sentence)));
    }
    let examples = sentences.iter().take(MOST_SUPPORT).map(|&text| Example { text: text.clone(), record: None });
    Entry {
        count: (!sentences.is_empty()).then_some(sentences.len() as u64),
        examples: examples.collect(),
        ..Entry::default()
    }
}
