use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Case;

const LETTERS: [&str; 4] = ["g", "w", "n", "d"];

/// A standard shared argument: a main case of the first event and one of the second that hold the same entity.
///
/// ```
/// use tsugi_core::{Case, Link};
/// let link: Link = "n-w".parse()?;
/// assert_eq!((link.first(), link.second()), (Case::Ni, Case::Wo));
/// # Ok::<(), tsugi_core::ParseLinkError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Link(u8);

impl Link {
    /// How many links there are.
    pub const COUNT: usize = 16;

    /// The link between two cases, if both are main cases.
    pub fn new(first: Case, second: Case) -> Option<Link> {
        Some(Link((first.main_index()? * 4 + second.main_index()?) as u8))
    }

    /// Every link, in the order of [`Link::index`].
    pub fn all() -> impl Iterator<Item = Link> {
        (0..Link::COUNT as u8).map(Link)
    }

    /// The link's number: four times its first case, plus its second.
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The case of the first event.
    pub fn first(self) -> Case {
        Case::MAIN[self.index() / 4]
    }

    /// The case of the second event.
    pub fn second(self) -> Case {
        Case::MAIN[self.index() % 4]
    }
}

/// A set of links, written as `g-g n-w`. The empty set is written as nothing.
///
/// ```
/// use tsugi_core::Configuration;
/// let shared: Configuration = "n-w g-g".parse()?;
/// assert_eq!(shared.to_string(), "g-g n-w");
/// # Ok::<(), tsugi_core::ParseLinkError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Configuration(pub u16);

impl Configuration {
    /// Whether the set holds this link.
    pub fn contains(self, link: Link) -> bool {
        self.0 >> link.0 & 1 == 1
    }

    /// The set with one more link.
    #[must_use]
    pub fn with(self, link: Link) -> Configuration {
        Configuration(self.0 | 1 << link.0)
    }

    /// Whether nothing is shared.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The links, in the order of [`Link::index`].
    pub fn links(self) -> impl Iterator<Item = Link> {
        Link::all().filter(move |&link| self.contains(link))
    }
}

impl FromIterator<Link> for Configuration {
    fn from_iter<I: IntoIterator<Item = Link>>(links: I) -> Self {
        links.into_iter().fold(Configuration::default(), Configuration::with)
    }
}

/// Text that is not a link.
///
/// ```
/// let error = "g-x".parse::<tsugi_core::Link>().unwrap_err();
/// assert_eq!(error.0, "g-x");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseLinkError(pub String);

impl fmt::Display for ParseLinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} is not a link: write two of g, w, n and d, as in n-w", self.0)
    }
}

impl std::error::Error for ParseLinkError {}

impl FromStr for Link {
    type Err = ParseLinkError;

    fn from_str(text: &str) -> Result<Link, ParseLinkError> {
        let case = |letter| LETTERS.iter().position(|&known| known == letter).map(|index| Case::MAIN[index]);
        text.split_once('-')
            .and_then(|(first, second)| Link::new(case(first)?, case(second)?))
            .ok_or_else(|| ParseLinkError(text.to_owned()))
    }
}

impl FromStr for Configuration {
    type Err = ParseLinkError;

    fn from_str(text: &str) -> Result<Configuration, ParseLinkError> {
        text.split_whitespace().map(str::parse).collect()
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", LETTERS[self.index() / 4], LETTERS[self.index() % 4])
    }
}

impl fmt::Display for Configuration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.links().enumerate().try_for_each(|(n, link)| write!(f, "{}{link}", if n == 0 { "" } else { " " }))
    }
}

macro_rules! serde_as_text {
    ($($name:ty),*) => {$(
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    )*};
}
serde_as_text!(Link, Configuration);
