//! Scores parses of raw text against a treebank.

use std::fmt;

use foldhash::HashSet;
use serde::Serialize;
use tsugi_analyze::{Sentence, analyzer::Analyzer};

use super::oracle::{Spans, bunsetsu, phrases};

/// F1 in percent of each kind of unit, compared as spans of the text without its white space.
#[derive(Debug, Serialize)]
pub struct Report {
    /// The number of sentences.
    pub sentences: usize,
    /// Words.
    pub words: f64,
    /// Words with their part of speech.
    pub parts_of_speech: f64,
    /// Base phrases.
    pub phrases: f64,
    /// Bunsetsu.
    pub bunsetsu: f64,
    /// Bunsetsu with their heads, roots aside.
    pub dependencies: f64,
    /// The same with the type of the dependency.
    pub typed_dependencies: f64,
    /// Base phrases with their heads.
    pub phrase_dependencies: f64,
    /// The percentage of dependencies that the parser calls reliable.
    pub reliable_share: f64,
    /// The percentage of those that are right.
    pub reliable_precision: f64,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let figures = [
            ("words", self.words),
            ("parts of speech", self.parts_of_speech),
            ("base phrases", self.phrases),
            ("bunsetsu", self.bunsetsu),
            ("dependencies", self.dependencies),
            ("typed dependencies", self.typed_dependencies),
            ("phrase dependencies", self.phrase_dependencies),
            ("reliable: share", self.reliable_share),
            ("reliable: precision", self.reliable_precision),
        ];
        write!(f, "{:20}{:>7}", "sentences", self.sentences)?;
        figures.iter().try_for_each(|(name, figure)| write!(f, "\n{name:20}{figure:7.2}"))
    }
}

type Item = [usize; 5];

#[derive(Clone, Copy, Default)]
struct Tally {
    gold: usize,
    found: usize,
    right: usize,
}

/// Parses the text of each sentence, and compares.
pub fn evaluate(analyzer: &Analyzer, treebank: &[Sentence]) -> Report {
    let (mut worker, mut parsed) = (analyzer.worker(), Sentence::default());
    let mut tallies = [Tally::default(); 8];
    for gold in treebank {
        worker.parse(&gold.text, &mut parsed);
        for ((tally, gold), found) in tallies.iter_mut().zip(items(gold)).zip(items(&parsed)) {
            tally.gold += gold.len();
            tally.found += found.len();
            tally.right += gold.intersection(&found).count();
        }
    }
    let percent = |part: usize, whole: usize| (1e4 * part as f64 / whole.max(1) as f64).round() / 100.0;
    let [words, parts_of_speech, phrases, bunsetsu, dependencies, typed_dependencies, phrase_dependencies, _] =
        tallies.map(|tally| percent(2 * tally.right, tally.gold + tally.found));
    let [.., all, _, _, reliable] = tallies;
    Report {
        sentences: treebank.len(),
        words,
        parts_of_speech,
        phrases,
        bunsetsu,
        dependencies,
        typed_dependencies,
        phrase_dependencies,
        reliable_share: percent(reliable.found, all.found),
        reliable_precision: percent(reliable.right, reliable.found),
    }
}

fn items(sentence: &Sentence) -> [HashSet<Item>; 8] {
    let mut places = vec![0; sentence.text.len() + 1];
    for (at, character) in sentence.text.char_indices() {
        places[at + character.len_utf8()] = places[at] + usize::from(!character.is_whitespace());
    }
    let words = |with_pos: bool| {
        let words = sentence.words.iter().map(|word| (places[word.bytes.start], places[word.bytes.end], word.pos));
        words
            .filter(|(start, end, _)| start < end)
            .map(|(start, end, pos)| [start, end, pos as usize * usize::from(with_pos), 0, 0])
            .collect()
    };
    let spans =
        |units: &Spans| units.iter().map(|(_, bytes)| [places[bytes.start], places[bytes.end], 0, 0, 0]).collect();
    let arcs = |units: &Spans, typed: bool, only_reliable: bool| {
        let arcs = units.iter().filter_map(|(head, bytes)| {
            let head = head.filter(|head| head.reliable || !only_reliable)?;
            let (to, kind) = (&units.get(head.index)?.1, head.dependency as usize * usize::from(typed));
            Some([places[bytes.start], places[bytes.end], places[to.start], places[to.end], kind])
        });
        arcs.collect()
    };
    let (phrases, bunsetsu) = (phrases(sentence), bunsetsu(sentence));
    [
        words(false),
        words(true),
        spans(&phrases),
        spans(&bunsetsu),
        arcs(&bunsetsu, false, false),
        arcs(&bunsetsu, true, false),
        arcs(&phrases, false, false),
        arcs(&bunsetsu, false, true),
    ]
}
