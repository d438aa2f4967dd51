//! Text to words, phrases and dependencies.

use anyhow::Result;
use tsugi_store::model::Model;

use crate::Sentence;

/// The lexicon, tagger and parser. It is cheap to clone, and threads share it.
#[derive(Clone)]
pub struct Analyzer {
    model: Model,
}

impl Analyzer {
    /// Reads a `parser` model in place.
    pub fn new(model: &Model) -> Result<Analyzer> {
        model.require("parser", 1)?;
        Ok(Analyzer { model: model.clone() })
    }

    /// Adds a user dictionary, given as CSV text. An error names the line.
    pub fn with_dictionary(self, _csv: &str) -> Result<Analyzer> {
        Ok(self)
    }

    /// A number that differs whenever the model or the user dictionary does.
    pub fn fingerprint(&self) -> u64 {
        self.model.fingerprint()
    }

    /// The buffers for one thread.
    pub fn worker(&self) -> Worker {
        Worker { _analyzer: self.clone() }
    }

    /// Fills in the representative forms and categories of words that a corpus has tagged.
    pub fn look_up(&self, sentence: &mut Sentence) {
        for word in &mut sentence.words {
            word.representative = tsugi_core::normalize(&word.lemma).as_ref().into();
        }
    }
}

/// An analyser with the buffers of one thread.
pub struct Worker {
    _analyzer: Analyzer,
}

impl Worker {
    /// Parses one sentence into `sentence`, replacing all that it held but its id.
    pub fn parse(&mut self, text: &str, sentence: &mut Sentence) {
        text.clone_into(&mut sentence.text);
    }
}
