//! The steps from analysed documents to case frames and event pairs, and the streams between them.
//!
//! Whoever runs them, locally or on Spark, gives every [`Passage`](crate::Passage) to [`spread`](crate::spread), runs
//! [`STEPS`] in order, and then reads [`FRAMES`], [`PAIRS`], [`TABLES`] and [`TOTALS`].

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tsugi_flow::{Sides, Stage, Stream};
use tsugi_thesaurus::Thesaurus;

use crate::{association, counts, frames, nominal, pairs, sentences};

/// Every occurrence of a sentence, by the hash of its normalised text.
pub const SENTENCES: Stream = Stream("sentences");
/// Partial counts of words, by hash.
pub const WORD_COUNTS: Stream = Stream("word-counts");
/// The words, commonest first: the side table behind [`Vocabulary`](crate::Vocabulary).
pub const VOCABULARY: Stream = Stream("vocabulary");
/// Partial counts of predicates and their arguments, by hash.
pub const EVENT_COUNTS: Stream = Stream("event-counts");
/// Those counts summed, commonest first.
pub const EVENTS: Stream = Stream("events");
/// Predicate-argument examples, by predicate and closest argument.
pub const EXAMPLES: Stream = Stream("examples");
/// Bundles of examples, by predicate, commonest first.
pub const BUNDLES: Stream = Stream("bundles");
/// Clause pairs, by their two predicates.
pub const TRANSACTIONS: Stream = Stream("transactions");

/// Result: by word, a postcard `Vec<Frame>`. A word may have one record of verbal and one of nominal frames.
pub const FRAMES: Stream = Stream("frames");
/// Result: under a unique key, a postcard `Entry` with its support sentences and no shared arguments yet.
pub const PAIRS: Stream = Stream("pairs");
/// Result: the named tables of the sealed file, under `table\0key`.
pub const TABLES: Stream = Stream("tables");
/// Result and side table: partial sums, read by [`Totals`](crate::Totals).
pub const TOTALS: Stream = Stream("totals");

/// The options that affect what is mined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// The fewest support sentences of an entry.
    pub min_support: u64,
    /// Whether the file may hold sentences, and words that only one document has.
    pub examples: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { min_support: 2, examples: true }
    }
}

/// What every step is given.
#[derive(Clone)]
pub struct Context {
    /// The options.
    pub settings: Settings,
    /// Noun classes, vectors and definitions.
    pub thesaurus: Thesaurus,
    /// Without one, [`PAIRS`] holds every candidate as a postcard [`Unfiltered`](pairs::Unfiltered).
    pub filter: Option<pairs::filter::Filter>,
}

/// A stage, with the streams that it reads and writes.
pub struct Step {
    /// Its name, for progress and for the `step` command.
    pub name: &'static str,
    /// The stream whose groups it reduces.
    pub input: Stream,
    /// The streams that it loads first. No step from this one on writes to them.
    pub sides: &'static [Stream],
    /// The streams that it adds to.
    pub outputs: &'static [Stream],
    /// Loads the side tables.
    pub open: fn(&Context, &dyn Sides) -> Result<Box<dyn Stage>>,
}

/// The streams that [`spread`](crate::spread) adds to.
pub const SPREAD: &[Stream] = &[SENTENCES, association::WINDOWS];

/// The steps, in an order in which they can run.
pub const STEPS: &[Step] = &[
    Step {
        name: "sentences",
        input: SENTENCES,
        sides: &[],
        outputs: &[WORD_COUNTS, EVENT_COUNTS, EXAMPLES, nominal::GENITIVES, TRANSACTIONS, TOTALS],
        open: sentences::open,
    },
    Step { name: "words", input: WORD_COUNTS, sides: &[], outputs: &[VOCABULARY], open: counts::open_words },
    Step { name: "events", input: EVENT_COUNTS, sides: &[], outputs: &[EVENTS], open: counts::open_events },
    Step { name: "bundles", input: EXAMPLES, sides: &[VOCABULARY], outputs: &[BUNDLES], open: frames::open_bundles },
    Step { name: "frames", input: BUNDLES, sides: &[], outputs: &[FRAMES], open: frames::open_clusters },
    Step { name: "nouns", input: nominal::GENITIVES, sides: &[VOCABULARY], outputs: &[FRAMES], open: nominal::open },
    Step {
        name: "windows",
        input: association::WINDOWS,
        sides: &[VOCABULARY, TOTALS],
        outputs: &[association::WINDOW_SAMPLE],
        open: association::open_sample,
    },
    Step {
        name: "vectors",
        input: association::WINDOW_SAMPLE,
        sides: &[],
        outputs: &[TABLES],
        open: association::open_words,
    },
    Step {
        name: "pairs",
        input: TRANSACTIONS,
        sides: &[VOCABULARY, EVENTS, TABLES, TOTALS],
        outputs: &[PAIRS],
        open: pairs::open,
    },
];
