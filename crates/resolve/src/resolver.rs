//! A trained model with its knowledge bases, and the buffers with which one thread uses them.

use std::sync::Arc;

use anyhow::{Result, ensure};
use tsugi_analyze::Sentence;
use tsugi_store::{
    KnowledgeBase,
    model::{Model, Section},
};

use crate::{
    Answer, Index, Knowledge, Passage, Vectors, decide,
    network::{Layout, Network, Run, WIDTH},
};

/// The kind of the model file.
pub const KIND: &str = "resolver";
/// The version of the model file. It changes whenever the features or the network do.
pub const VERSION: u32 = 1;

/// An anaphora resolver, which threads share.
#[derive(Clone)]
pub struct Resolver {
    layout: Arc<Layout>,
    weights: Section<f32>,
    features: Index,
    vectors: Vectors,
    bases: Vec<KnowledgeBase>,
}

impl Resolver {
    /// Reads a model in place. The frames and events of all `bases` are pooled.
    pub fn new(model: &Model, bases: Vec<KnowledgeBase>) -> Result<Resolver> {
        model.require(KIND, VERSION)?;
        let weights = model.section::<f32>("weights")?;
        let layout = Layout::new(weights.len().saturating_sub(Layout::new(0).size()) / WIDTH);
        ensure!(layout.size() == weights.len(), "the resolver model is damaged: it has too few weights");
        let features = Index::new(model.section("features.index")?, layout.tables[1].rows)?;
        Ok(Resolver { layout: layout.into(), weights, features, vectors: Vectors::new(model)?, bases })
    }

    /// The buffers for one thread.
    pub fn worker(&self) -> Worker {
        let knowledge = Knowledge::new(self.bases.clone(), self.vectors.clone());
        Worker { resolver: self.clone(), knowledge, run: Run::default() }
    }
}

/// Resolves one passage after another.
pub struct Worker {
    resolver: Resolver,
    knowledge: Knowledge,
    run: Run,
}

impl Worker {
    /// Describes consecutive sentences of a document. Time and memory are linear in their length.
    pub fn passage(&mut self, sentences: &[Sentence]) -> Result<Passage> {
        Passage::new(sentences, &mut self.knowledge)
    }

    /// The answers for a passage, in the order of their anaphors.
    pub fn resolve(&mut self, passage: &Passage) -> Vec<Answer> {
        let Resolver { layout, weights, features, .. } = &self.resolver;
        Network { layout, weights, features: features.view() }.run(passage, &mut self.run, None, &mut |_| ());
        decide(passage, &self.run.beliefs)
    }
}
