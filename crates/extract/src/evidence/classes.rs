//! Classes of predicates whose slots play the same roles, so that a label for one teaches the model about the rest.

use std::sync::LazyLock;

use foldhash::HashMap;

/// A model-written table: a class's name, then some of its predicates, where a verbal noun stands without する.
const TABLE: &str = include_str!("classes.tsv");

static CLASSES: LazyLock<HashMap<&str, u8>> = LazyLock::new(|| listed().collect());

fn listed() -> impl Iterator<Item = (&'static str, u8)> {
    let lines = TABLE.lines().filter_map(|line| line.split_once('\t'));
    lines.zip(0..).flat_map(|((_, words), class)| words.split(' ').map(move |word| (word, class)))
}

/// The class of an active predicate, or else that of its longest listed ending: 出す for 運び出す.
pub(super) fn of(lemma: &str) -> Option<u8> {
    let word = lemma.strip_suffix("する").filter(|noun| noun.chars().nth(1).is_some()).unwrap_or(lemma);
    word.char_indices().find_map(|(start, _)| CLASSES.get(&word[start..])).copied()
}
