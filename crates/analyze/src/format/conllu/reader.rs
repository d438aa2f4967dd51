//! CoNLL-U lines to trees.

use std::{mem, ops::Range};

use super::tree::{Node, Tree};
use crate::format::{MOST_WORDS, SyntaxError};

/// Collects lines into trees. After an error it skips the rest of that sentence, so reading can go on.
pub struct Reader {
    file: String,
    /// The sentence so far, whose text is its words joined.
    tree: Tree,
    /// The text that its comment gives.
    text: String,
    skipping: bool,
}

impl Reader {
    /// A reader whose errors name this file.
    pub fn new(file: &str) -> Reader {
        Reader { file: file.into(), tree: Tree::default(), text: String::new(), skipping: false }
    }

    /// Takes a line without its line break, and gives the sentence that it ends. Push an empty line after the last.
    pub fn push(&mut self, number: u64, line: &str) -> Result<Option<Tree>, SyntaxError> {
        let read = if line.trim_ascii().is_empty() {
            self.end_sentence()
        } else if self.skipping {
            Ok(None)
        } else {
            self.read_line(line).map(|()| None).inspect_err(|_| self.skipping = true)
        };
        read.map_err(|cause| SyntaxError { file: self.file.clone(), line: number, cause })
    }

    fn read_line(&mut self, line: &str) -> Result<(), String> {
        let tree = &mut self.tree;
        if let Some(comment) = line.strip_prefix('#') {
            let (key, value) = comment.split_once('=').unwrap_or((comment, ""));
            match key.trim() {
                "newdoc" | "newdoc id" => tree.starts_document = true,
                "sent_id" => tree.id = value.trim().replace(char::is_whitespace, "_"),
                "text" => value.trim().clone_into(&mut self.text),
                _ => {}
            }
            return Ok(());
        }
        let columns: Vec<&str> = line.splitn(11, '\t').collect();
        let &[id, form, _, upos, _, _, head, _, _, misc] = &*columns else {
            return Err("expected CoNLL-U: a word with 10 columns between tabs, a comment or an empty line".into());
        };
        // Ranges of words and empty nodes have no dependencies.
        if id.contains(['-', '.']) {
            return Ok(());
        }
        if id.parse() != Ok(tree.nodes.len() + 1) || form.is_empty() {
            return Err(format!("expected word {} of the sentence, with its form", tree.nodes.len() + 1));
        }
        if tree.nodes.len() >= MOST_WORDS {
            return Err(format!("a sentence has more than {MOST_WORDS} words"));
        }
        let head = match head {
            "_" => None,
            head => Some(head.parse().map_err(|_| "HEAD is neither a word's number nor _")?),
        };
        let start = tree.text.len();
        tree.text.push_str(form);
        tree.nodes.push(Node { bytes: start..tree.text.len(), head, is_punctuation: upos == "PUNCT" });
        // Japanese files often leave SpaceAfter=No out, so only Latin words are taken to have a space.
        if !misc.contains("SpaceAfter=No") && form.ends_with(|c: char| c.is_ascii_alphabetic()) {
            tree.text.push(' ');
        }
        Ok(())
    }

    fn end_sentence(&mut self) -> Result<Option<Tree>, String> {
        if !self.skipping && self.tree.nodes.is_empty() {
            return Ok(None);
        }
        let (mut tree, text) = (mem::take(&mut self.tree), mem::take(&mut self.text));
        if mem::take(&mut self.skipping) {
            self.tree.starts_document = tree.starts_document;
            return Ok(None);
        }
        if tree.nodes.iter().any(|node| node.head > Some(tree.nodes.len())) {
            return Err("the sentence that ends here has a HEAD beyond its last word: it may be cut short".into());
        }
        if let Some(places) = align(&tree, &text) {
            tree.nodes.iter_mut().zip(places).for_each(|(node, bytes)| node.bytes = bytes);
            tree.text = text;
        }
        Ok(Some(tree))
    }
}

/// The places of a tree's words in a text that differs from them by spaces alone.
fn align(tree: &Tree, text: &str) -> Option<Vec<Range<usize>>> {
    let mut rest = text;
    let mut place = |node: &Node| {
        let form = tree.text[node.bytes.clone()].trim();
        rest = rest.trim_start().strip_prefix(form)?;
        let end = text.len() - rest.len();
        Some(end - form.len()..end)
    };
    let places = tree.nodes.iter().map(&mut place).collect::<Option<_>>()?;
    rest.is_empty().then_some(places)
}
