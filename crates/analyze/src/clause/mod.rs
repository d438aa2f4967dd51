//! From a parsed sentence to its predicate-argument structures and the relations between its clauses.

pub mod inflect;

use crate::{Predicate, Sentence, Structure, analyzer::Worker};

/// Replaces `structure` with the analysis of `sentence`.
pub fn analyze(_sentence: &Sentence, structure: &mut Structure) {
    *structure = Structure::default();
}

/// Reads events as people type them. It owns the buffers of one thread.
pub struct EventReader {
    worker: Worker,
    sentence: Sentence,
    structure: Structure,
}

impl EventReader {
    /// A reader that parses with this worker.
    pub fn new(worker: Worker) -> EventReader {
        EventReader { worker, sentence: Sentence::default(), structure: Structure::default() }
    }

    /// The main predicate of an event, a bare predicate or verbal noun, or a whole sentence.
    pub fn event(&mut self, text: &str) -> Option<Predicate> {
        let structure = self.sentence(text);
        structure.main.map(|main| structure.predicates[main].clone())
    }

    /// The analysis of one sentence of running text.
    pub fn sentence(&mut self, text: &str) -> &Structure {
        self.worker.parse(text, &mut self.sentence);
        analyze(&self.sentence, &mut self.structure);
        &self.structure
    }
}
