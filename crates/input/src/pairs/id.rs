use std::{fmt, str::FromStr};

use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

use crate::records::json;

/// The id of a listed pair. It serialises to the JSON that the list had, digit for digit, and prints without quotes.
///
/// ```
/// use tsugi_input::Id;
/// assert_eq!((Id::from(7).json(), Id::from("7").json()), ("7", "\"7\""));
/// assert_eq!("\"p1\"".parse::<Id>()?.to_string(), "p1");
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Id(pub(super) Box<RawValue>);

impl Id {
    /// The id as JSON, which parses to the same id.
    pub fn json(&self) -> &str {
        self.0.get()
    }
}

impl From<u64> for Id {
    fn from(number: u64) -> Id {
        Id(to_raw_value(&number).expect("a number is JSON"))
    }
}

impl From<&str> for Id {
    fn from(text: &str) -> Id {
        Id(to_raw_value(text).expect("a string is JSON"))
    }
}

impl FromStr for Id {
    type Err = serde_json::Error;

    fn from_str(json: &str) -> serde_json::Result<Id> {
        serde_json::from_str(json).map(Id)
    }
}

impl Default for Id {
    fn default() -> Id {
        Id::from(1)
    }
}

impl PartialEq for Id {
    fn eq(&self, other: &Id) -> bool {
        self.json() == other.json()
    }
}

impl Eq for Id {}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&json::plain(&self.0).unwrap_or_default())
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}
