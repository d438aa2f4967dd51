use serde::{Deserialize, Serialize};

use crate::{Configuration, Event, Link, Relations};

/// One unit of event relation knowledge: two successive events and who takes part in both.
///
/// What a pair list does not say is `None`.
///
/// ```
/// use tsugi_core::{Entry, Event};
/// let event = |predicate: &str| Event { arguments: vec![], predicate: predicate.into() };
/// let entry = Entry { first: event("買う"), second: event("食べる"), ..Entry::default() };
/// assert!(entry.shared.is_empty());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// The earlier event.
    pub first: Event,
    /// The later event.
    pub second: Event,
    /// The shared arguments.
    pub shared: Configuration,
    /// The probability that `shared` is right.
    pub probability: f32,
    /// The typical nouns of each link.
    pub participants: Vec<Participant>,
    /// The typical nouns of each class that the events name.
    pub classes: Vec<NounClass>,
    /// The support for each relation.
    pub relations: Relations,
    /// The number of distinct support sentences.
    pub count: Option<u64>,
    /// The number of distinct documents that hold one.
    pub documents: Option<u64>,
    /// How strongly the second event follows the first.
    pub score: Option<f32>,
    /// Support sentences.
    pub examples: Vec<Example>,
}

/// An entity that takes part in both events.
///
/// ```
/// let letter = tsugi_core::Participant { link: "n-w".parse()?, nouns: vec!["手紙".into()] };
/// assert_eq!(letter.link.second().particle(), "を");
/// # Ok::<(), tsugi_core::ParseLinkError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Participant {
    /// Its slot in each event.
    pub link: Link,
    /// Nouns that typically name it, the most typical first.
    pub nouns: Vec<String>,
}

/// A class of nouns that stands as an argument.
///
/// ```
/// let drinks = tsugi_core::NounClass { class: "〈飲み物〉".into(), nouns: vec!["茶".into(), "酒".into()] };
/// assert_eq!(drinks.nouns[0], "茶");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NounClass {
    /// The class as the event prints it.
    pub class: String,
    /// The members that the support sentences hold, commonest first.
    pub nouns: Vec<String>,
}

/// A support sentence.
///
/// ```
/// let example = tsugi_core::Example { text: "薬を飲んで寝た。".into(), record: None };
/// assert!(example.text.contains("薬"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Example {
    /// The sentence as the corpus has it.
    pub text: String,
    /// The id of the record that holds it, where the corpus was read with an id field.
    pub record: Option<String>,
}
