use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// How a knowledge base was made, and how much it holds. It has no times and no file names, so the same corpus and
/// options give the same file.
///
/// ```
/// let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
/// assert_eq!(kb.meta()?.options["min-support"], "3");
/// # Ok::<(), tsugi_store::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Meta {
    /// The release of tsugi that built the file. The writer puts in its own if this is empty.
    pub release: String,
    /// The fingerprint of each model that was used, by its kind.
    pub models: BTreeMap<String, String>,
    /// The options that affect results, by their names on the command line without the dashes.
    pub options: BTreeMap<String, String>,
    /// The user dictionary that the corpus was analysed with, as CSV.
    pub dictionary: Option<String>,
    /// A digest of the corpus, whatever the order and names of its files.
    pub corpus_digest: Option<String>,
    /// The number of sentences in the corpus.
    pub sentences: u64,
    /// The number of documents in the corpus.
    pub documents: u64,
    /// Whether every word that only one document has was left out, as `build --no-examples` does.
    pub private: bool,
    /// What the file holds. The writer counts it.
    #[serde(flatten)]
    pub contents: Contents,
}

/// How much a knowledge base holds.
///
/// ```
/// let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
/// let contents = kb.meta()?.contents;
/// assert!(contents.entries == kb.len() && contents.holds_sentences());
/// # Ok::<(), tsugi_store::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Contents {
    /// The words that have a verbal frame.
    pub predicates: u64,
    /// The words that have a nominal frame.
    pub nouns: u64,
    /// The case frames, verbal and nominal.
    pub frames: u64,
    /// The nominal frames among them.
    pub nominal_frames: u64,
    /// The entries.
    pub entries: u64,
    /// The entries whose events share no argument.
    pub unshared_entries: u64,
    /// The support sentences that are stored, summed over the entries.
    pub examples: u64,
}

impl Contents {
    /// Whether anyone who has the file can read sentences of the corpus.
    ///
    /// ```
    /// assert!(!tsugi_store::Contents::default().holds_sentences());
    /// ```
    pub fn holds_sentences(&self) -> bool {
        self.examples > 0
    }
}
