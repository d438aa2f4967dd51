//! An entry with its participants as variables: X が Y に切手を貼る → X が Y をポストに入れる.

use std::fmt;

use compact_str::CompactString;
use serde::Serialize;
use tsugi_core::{Case, Entry, Event, Link};

pub(super) const VARIABLES: [char; 4] = ['X', 'Y', 'Z', 'W'];

/// An entry as people read it.
///
/// ```
/// # let kb = tsugi_api::store::KnowledgeBase::open("../store/tests/data/format-1.tsugi")?;
/// let entry = kb.pair("切手を貼る", "ポストに入れる")?.unwrap().to_entry(0)?;
/// let sketch = tsugi_api::lookup::Sketch::new(&entry);
/// assert_eq!(sketch.first.to_string(), "X が Y に切手を貼る");
/// assert_eq!(sketch.second.to_string(), "X が Y をポストに入れる");
/// assert_eq!(sketch.legend[0].to_string(), "Y: 手紙, 封筒");
/// # Ok::<(), anyhow::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Sketch {
    /// The earlier event.
    pub first: Clause,
    /// The later event.
    pub second: Clause,
    /// The variables and classes that have typical nouns.
    pub legend: Vec<Legend>,
}

/// An event with the slots that it shares. [`Sketch`] has an example.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Clause {
    /// Its arguments, in a natural order.
    pub slots: Vec<Slot>,
    /// Its predicate.
    pub predicate: CompactString,
}

/// An argument that is a noun, a variable, or a noun that a variable stands for. [`Sketch`] has an example.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Slot {
    /// The noun or class that the event names.
    pub noun: Option<CompactString>,
    /// The variable, if the other event has the same participant.
    pub variable: Option<char>,
    /// The case particle.
    pub particle: &'static str,
}

/// What a variable or class stands for. [`Sketch`] has an example.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Legend {
    /// The variable or class.
    pub name: CompactString,
    /// Its typical nouns.
    pub nouns: Vec<String>,
}

impl Sketch {
    /// Names an entry's participants. [`Sketch`] has an example.
    pub fn new(entry: &Entry) -> Sketch {
        let links = || entry.shared.links().zip(VARIABLES);
        let clause =
            |event, case: fn(Link) -> Case| Clause::new(event, links().map(|(link, variable)| (case(link), variable)));
        // A participant that an event names needs no further nouns.
        let unnamed = links()
            .filter(|(link, _)| entry.first.argument(link.first()).or(entry.second.argument(link.second())).is_none());
        let variables = unnamed.filter_map(|(link, variable)| {
            let participant = entry.participants.iter().find(|participant| participant.link == link)?;
            Some(Legend { name: [variable].into_iter().collect(), nouns: participant.nouns.clone() })
        });
        let classes = (entry.classes.iter())
            .map(|class| Legend { name: class.class.as_str().into(), nouns: class.nouns.clone() });
        Sketch {
            first: clause(&entry.first, Link::first),
            second: clause(&entry.second, Link::second),
            legend: variables.chain(classes).filter(|legend| !legend.nouns.is_empty()).collect(),
        }
    }
}

impl Clause {
    pub(super) fn new(event: &Event, variables: impl Iterator<Item = (Case, char)>) -> Clause {
        let slot = |case: Case, noun, variable| Slot { noun, variable, particle: case.particle() };
        let named = event.arguments.iter().map(|(case, noun)| slot(*case, Some(noun.clone()), None));
        let mut slots: Vec<Slot> = named.collect();
        for (case, variable) in variables {
            match slots.iter_mut().find(|slot| slot.particle == case.particle()) {
                Some(named) => named.variable = Some(variable),
                None => slots.push(slot(case, None, Some(variable))),
            }
        }
        // The event's own nouns stay beside the predicate, but a subject goes before an object.
        let subject_leads = event.arguments.first().is_some_and(|(case, _)| *case == Case::Ga);
        slots.sort_by_key(|slot| match (&slot.noun, slot.particle) {
            (None, "が") => 0,
            (None, "で") => 1,
            (None, "に") => 2,
            (Some(_), "が") if subject_leads => 3,
            (None, _) => 4,
            (Some(_), _) => 5,
        });
        Clause { slots, predicate: event.predicate.clone() }
    }

    /// The text, with each variable printed by a function.
    pub(super) fn spell(&self, variable: impl Fn(char) -> String) -> String {
        let mut text = String::new();
        for slot in &self.slots {
            text += &match (&slot.noun, slot.variable.map(&variable)) {
                (Some(noun), Some(name)) => format!("{noun}[{name}]"),
                (None, Some(name)) => format!("{}{name} ", if text.is_empty() { "" } else { " " }),
                (noun, None) => noun.as_deref().unwrap_or_default().to_owned(),
            };
            text += slot.particle;
        }
        text + &self.predicate
    }
}

impl From<&Event> for Clause {
    fn from(event: &Event) -> Clause {
        Clause::new(event, std::iter::empty())
    }
}

impl fmt::Display for Clause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spell(String::from))
    }
}

impl fmt::Display for Legend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.nouns.join(", "))
    }
}
