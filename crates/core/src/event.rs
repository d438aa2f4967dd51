use std::fmt;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use crate::Case;

/// A predicate with the arguments that make it this event. It prints as ordinary Japanese, which is its index key.
///
/// ```
/// use tsugi_core::{Case, Event};
/// let event = Event { arguments: vec![(Case::Wo, "切手".into())], predicate: "貼る".into() };
/// assert_eq!(event.to_string(), "切手を貼る");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Event {
    /// Nouns, or classes such as `〈飲み物〉`, with their cases, in the order in which they print.
    pub arguments: Vec<(Case, CompactString)>,
    /// The predicate in dictionary form, with its voice, negation and potential.
    pub predicate: CompactString,
}

impl Event {
    /// The noun that fills a case.
    pub fn argument(&self, case: Case) -> Option<&str> {
        self.arguments.iter().find(|(filled, _)| *filled == case).map(|(_, noun)| noun.as_str())
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.arguments.iter().try_for_each(|(case, noun)| write!(f, "{noun}{}", case.particle()))?;
        f.write_str(&self.predicate)
    }
}
