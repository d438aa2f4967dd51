//! What a job has to tell.

use tsugi_store::Meta;

/// What a job did. [`Job`](super::Job) has an example.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// What became of the text, if the job read any.
    pub reading: Option<Reading>,
    /// What the knowledge base holds, if the job derived one.
    pub meta: Option<Meta>,
    /// Whatever else the user should know, a sentence each.
    pub notes: Vec<String>,
}

/// Numbers of sentences.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// Those that were analysed and added.
    pub analyzed: u64,
    /// Those of documents that the workspace held already.
    pub known: u64,
    /// Those that were skipped as not Japanese.
    pub foreign: u64,
}
