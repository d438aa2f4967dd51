//! What is known of a pair before any model looks at it: its events, their frames and its support sentences.

mod classes;
pub(crate) mod frames;
pub(crate) mod noun;
pub(crate) mod profile;
mod reading;
pub(crate) mod side;
pub(crate) mod support;

use anyhow::Result;
use compact_str::CompactString;
use foldhash::HashMap;
use tsugi_analyze::{Argument, Marker, Noun, Predicate, analyzer::Analyzer, clause::EventReader};
use tsugi_core::{Entry, Event, Link, Relations, normalize};
use tsugi_store::KnowledgeBase;
use tsugi_thesaurus::Thesaurus;

pub use self::reading::Reading;
use self::{
    frames::Frames,
    noun::Filler,
    side::Side,
    support::{Occurrence, SupportReader},
};
use crate::{matching::PerLink, models::features::Question};

/// A value for each main case.
pub(crate) type PerCase<T> = [T; 4];

/// Only so many support sentences of a pair are read.
pub const MOST_SUPPORT: usize = 100;

/// Of a mined pair, whose clearest sentences come first, so many are read.
const MOST_MINED_SUPPORT: usize = 12;

/// How many analysed events a thread remembers. Lists repeat their events far more than their pairs.
const REMEMBERED_EVENTS: usize = 1 << 13;

/// The analyser, thesaurus and frames that evidence comes from. Threads share it.
pub struct Resources {
    analyzer: Analyzer,
    thesaurus: Thesaurus,
    frames: Frames,
}

impl Resources {
    /// Takes frames from the first knowledge base, and from the next where it has too few examples.
    pub fn new(analyzer: Analyzer, thesaurus: Thesaurus, frames: Vec<KnowledgeBase>) -> Resources {
        Resources { analyzer, thesaurus, frames: Frames::new(frames) }
    }

    /// The buffers for one thread.
    pub fn gatherer(&self) -> Gatherer<'_> {
        Gatherer {
            resources: self,
            events: EventReader::new(self.analyzer.worker()),
            support: SupportReader::new(self.analyzer.worker()),
            sides: HashMap::default(),
        }
    }
}

/// Gathers evidence. It owns the buffers of one thread.
pub struct Gatherer<'a> {
    resources: &'a Resources,
    events: EventReader,
    support: SupportReader,
    sides: HashMap<CompactString, Reading>,
}

impl Gatherer<'_> {
    /// Analyses an event.
    pub fn read(&mut self, event: &str) -> Result<Reading> {
        if let Some(reading) = self.sides.get(event) {
            return Ok(reading.clone());
        }
        let Resources { thesaurus, frames, .. } = self.resources;
        let predicate = self.events.event(event).unwrap_or_else(|| {
            let word = CompactString::from(normalize(event));
            Predicate { printed: word.clone(), frame_word: word.clone(), lemma: word, ..Predicate::default() }
        });
        let found = frames.of(&predicate)?;
        let reading = Reading::new(event, Side::new(predicate, found, thesaurus));
        if self.sides.len() == REMEMBERED_EVENTS {
            self.sides.clear();
        }
        if event.len() < 256 {
            self.sides.insert(event.into(), reading.clone());
        }
        Ok(reading)
    }

    /// Analyses an event whose arguments are known, so that a misreading of its text cannot change them.
    fn read_mined(&mut self, event: &Event) -> Result<Reading> {
        let text = event.to_string();
        let reading = self.read(&text)?;
        if reading.predicate().event() == *event {
            return Ok(reading);
        }
        let bare = self.read(&event.predicate)?;
        let Side { predicate, found, .. } = bare.side();
        let arguments = event.arguments.iter().map(|(case, noun)| Argument {
            noun: Noun { compound: noun.clone(), head: noun.clone(), ..Noun::default() },
            marker: Marker::Case(*case),
            ..Argument::default()
        });
        let predicate = Predicate { arguments: arguments.collect(), ..predicate.clone() };
        Ok(Reading::new(&text, Side::new(predicate, found.clone(), &self.resources.thesaurus)))
    }

    /// Reads a mined pair, whose examples are its support.
    pub fn gather_entry(&mut self, entry: &Entry) -> Result<Evidence> {
        let events = [self.read_mined(&entry.first)?, self.read_mined(&entry.second)?];
        let support = entry.examples.iter().take(MOST_MINED_SUPPORT).map(|example| example.text.as_str());
        Ok(self.gather(events, support, entry.relations))
    }

    /// Reads the support sentences of two events. Where `relations` is empty, the sentences give them.
    pub fn gather<'s>(
        &mut self,
        events: [Reading; 2],
        support: impl IntoIterator<Item = &'s str>,
        relations: Relations,
    ) -> Evidence {
        let mut evidence = Evidence { events, sentences: 0, occurrences: Vec::new(), context: Vec::new(), relations };
        let sides = evidence.events.each_ref().map(Reading::side);
        for (index, text) in support.into_iter().take(MOST_SUPPORT).enumerate() {
            evidence.sentences += 1;
            self.support.read(text);
            evidence.occurrences.extend(self.support.occurrence(index, sides, &self.resources.thesaurus));
            let is_in_pair = |word: &str| {
                sides.iter().any(|Side { predicate, .. }| {
                    predicate.lemma.starts_with(word)
                        || predicate.arguments.iter().any(|argument| argument.noun.compound.contains(word))
                })
            };
            evidence.context.extend(self.support.content().filter(|word| !is_in_pair(word)).map(noun::key));
        }
        if relations == Relations::default() {
            for relation in evidence.occurrences.iter().filter_map(|occurrence| occurrence.relation) {
                evidence.relations[relation] += 1;
            }
        }
        evidence
    }
}

/// Two events with their frames and analysed support.
pub struct Evidence {
    pub(crate) events: [Reading; 2],
    /// How many support sentences were read.
    pub(crate) sentences: usize,
    /// Those in which both predicates were found.
    pub(crate) occurrences: Vec<Occurrence>,
    /// The keys of the words of the support that are not in the pair, with repeats.
    pub(crate) context: Vec<u32>,
    pub(crate) relations: Relations,
}

impl Evidence {
    /// The two events.
    pub fn events(&self) -> &[Reading; 2] {
        &self.events
    }

    /// The keys of the context words, with repeats.
    pub fn context(&self) -> &[u32] {
        &self.context
    }

    /// The relations that were given, or else those of the support.
    pub fn relations(&self) -> Relations {
        self.relations
    }

    pub(crate) fn sides(&self) -> [&Side; 2] {
        self.events.each_ref().map(Reading::side)
    }

    /// A link is impossible where both events fill its slots with different nouns. A class holds any noun of its sort.
    pub(crate) fn possible(&self) -> PerLink<bool> {
        let [first, second] = self.sides();
        let holds = |class: &Filler, noun: &Filler| class.is_class() && class.gist.agreement(&noun.gist) > 0.2;
        std::array::from_fn(|link| match (&first.overt[link / 4], &second.overt[link % 4]) {
            (Some(a), Some(b)) => a.is_same(b) || holds(a, b) || holds(b, a),
            _ => true,
        })
    }

    /// A pair with one support sentence stands for what that sentence says, and any other for what is typical.
    pub fn question(&self) -> Question {
        if self.sentences == 1 { Question::Occurrence } else { Question::Typical }
    }
}

/// The indices of a link's two cases.
pub(crate) fn cases(link: Link) -> [usize; 2] {
    [link.first() as usize, link.second() as usize]
}
