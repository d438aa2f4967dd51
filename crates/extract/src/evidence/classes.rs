//! Classes of predicates whose slots play the same roles, so that a label for one teaches the model about the rest.

use std::sync::LazyLock;

use foldhash::HashMap;

/// A model-written table: a class's name, which of its subject and object are usually people, then some of its
/// predicates, where a verbal noun stands without する.
const TABLE: &str = include_str!("classes.tsv");

/// A class of predicates.
#[derive(Clone, Copy)]
pub(crate) struct Class {
    pub number: u8,
    /// Whether the subject is usually a person, in the active voice and in the passive.
    pub has_person: [bool; 2],
}

static CLASSES: LazyLock<HashMap<&str, Class>> = LazyLock::new(|| {
    let rows = TABLE.lines().filter_map(|line| line.split_once('\t')?.1.split_once('\t'));
    let classes = rows.zip(0..).flat_map(|((people, words), number)| {
        let class = Class { number, has_person: [people != "neither", people == "both"] };
        words.split(' ').map(move |word| (word, class))
    });
    classes.collect()
});

/// The class of an active predicate, or else that of its longest listed ending: 出す for 運び出す, なる for 軽くなる.
pub(super) fn of(lemma: &str) -> Option<Class> {
    let word = lemma.strip_suffix("する").filter(|noun| noun.chars().nth(1).is_some()).unwrap_or(lemma);
    // Other endings in kana are no words: いる in 用いる.
    let mut endings = word.char_indices().filter(|&(start, c)| start == 0 || c >= '一' || word[start..] == *"なる");
    endings.find_map(|(start, _)| CLASSES.get(&word[start..])).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_compound_has_the_class_of_its_ending() {
        let number = |lemma| of(lemma).map(|class| class.number);
        assert!(number("切る").is_some() && number("掻き切る") == number("切る"));
        assert_eq!(number("軽くなる"), number("なる"));
        assert_eq!(number("老いさらばいる"), None);
    }
}
