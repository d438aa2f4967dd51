//! A corpus's dependencies between its own words, carried over to bunsetsu.

use std::{iter, ops::Range};

use crate::{Attachment, Dependency, Sentence, analyzer::Worker};

/// How many heads are followed in search of one further right. It bounds the work on a tree with a cycle.
const CLIMB: usize = 32;

/// A sentence as a CoNLL-U corpus gives it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tree {
    /// Its `sent_id`, or nothing.
    pub id: String,
    /// Its text.
    pub text: String,
    /// Whether `newdoc` stands before it.
    pub starts_document: bool,
    pub(super) nodes: Vec<Node>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Node {
    pub bytes: Range<usize>,
    /// The number of its head from 1, or 0 for the root; `None` in a corpus without dependencies.
    pub head: Option<usize>,
    pub is_punctuation: bool,
}

impl Tree {
    /// Tags the text and cuts it into phrases as any text is, and gives those phrases the tree's dependencies.
    pub fn parse(&self, worker: &mut Worker, sentence: &mut Sentence) {
        sentence.id.clone_from(&self.id);
        worker.parse(&self.text, sentence);
        let Sentence { words, phrases, bunsetsu, .. } = sentence;
        let ends: Vec<usize> =
            bunsetsu.iter().map(|chunk| words[phrases[chunk.phrases.end - 1].words.end - 1].bytes.end).collect();
        for index in 0..ends.len().saturating_sub(1) {
            let start = index.checked_sub(1).map_or(0, |before| ends[before]);
            let Some(target) = self.target(start..ends[index]) else { continue };
            let head = ends.partition_point(|&end| end < target).clamp(index + 1, ends.len() - 1);
            let (last, head_phrase) = (bunsetsu[index].phrases.end - 1, bunsetsu[head].phrases.end - 1);
            let agrees = bunsetsu[index].head.is_some_and(|own| own.index == head);
            for (own, index) in [(&mut bunsetsu[index].head, head), (&mut phrases[last].head, head_phrase)] {
                let given = Attachment { index, dependency: Dependency::Ordinary, reliable: true };
                *own = Some(own.filter(|_| agrees).map_or(given, |own| Attachment { reliable: true, ..own }));
            }
        }
    }

    /// The end of the word further right that a stretch of text depends on, if the tree has one.
    fn target(&self, bytes: Range<usize>) -> Option<usize> {
        let first = self.nodes.partition_point(|node| node.bytes.end <= bytes.start);
        let end = self.nodes.partition_point(|node| node.bytes.start < bytes.end).max(first);
        let leaves =
            |node: &&Node| !node.is_punctuation && node.head.is_some_and(|head| !(first + 1..=end).contains(&head));
        let node = self.nodes[first..end].iter().rfind(leaves)?;
        // A function word hangs on a word to its left, as よっ in によって does.
        let ancestors = iter::successors(Some(node), |node| self.nodes.get(node.head?.checked_sub(1)?));
        ancestors.take(CLIMB).map(|node| node.bytes.end).find(|&end| end > bytes.end)
    }
}
