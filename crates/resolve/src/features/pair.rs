//! Discrete features of an anaphor with one candidate.

use strum::EnumCount;
use tsugi_analyze::Dependency;

use super::bucket;
use crate::{Ending, FIRST, Location, Passage, Phrase, continuity::situation, mix};

/// How many rows the features share.
pub const PAIR_ROWS: usize = 2048;
/// How many of those the endings along a path are hashed into.
const PATHS: usize = 1024;
/// A path in the dependency tree is followed for this many steps.
const STEPS: usize = 8;

/// Numbers the values of one feature after those of the last.
struct Rows<F> {
    next: usize,
    visit: F,
}

impl<F: FnMut(usize)> Rows<F> {
    /// A feature with values below `count`. Its commonest value is 0, which needs no row.
    fn add(&mut self, value: usize, count: usize) {
        debug_assert!(value < count && self.next + count <= PAIR_ROWS);
        if value != 0 {
            (self.visit)(self.next + value);
        }
        self.next += count;
    }
}

/// The way from an anaphor to a candidate in the dependency trees.
#[derive(Default)]
pub struct Path {
    /// The steps up from the anaphor.
    up: usize,
    /// The steps down to the candidate.
    down: usize,
    /// Whether the way up, and the way down, crosses a coordination or an apposition.
    coordinated: [bool; 2],
    /// A hash of the endings on the way.
    endings: u64,
    /// The phrase where the two ways meet.
    pub top: usize,
}

/// Climbs from both phrases until they meet. In another sentence, each climbs to its own root.
pub fn path(passage: &Passage, anaphor: usize, candidate: usize) -> Path {
    let mut path = Path { top: candidate, ..Path::default() };
    if candidate < FIRST {
        return path;
    }
    let phrases = &passage.phrases;
    let mut ends = [anaphor, candidate];
    while ends[0] != ends[1] && path.up + path.down < STEPS {
        let lower = usize::from(ends[1] < ends[0]);
        let side = if phrases[ends[lower]].parent.is_some() { lower } else { 1 - lower };
        let phrase = &phrases[ends[side]];
        let Some(parent) = phrase.parent else { break };
        path.coordinated[side] |= phrase.dependency != Dependency::Ordinary;
        path.endings = mix(path.endings, (phrase.shape.ending as usize * 2 + side) as u64);
        *[&mut path.up, &mut path.down][side] += 1;
        ends[side] = parent;
    }
    path.top = ends[1];
    path
}

/// Visits the row of each feature of a pair.
pub fn describe_pair(passage: &Passage, anaphor: usize, candidate: usize, path: &Path, visit: impl FnMut(usize)) {
    let phrases = &passage.phrases;
    let (own, other) = (&phrases[anaphor], &phrases[candidate]);
    let mut rows = Rows { next: 0, visit };
    rows.add(if candidate < FIRST { 1 + candidate } else { 0 }, 1 + FIRST);
    if candidate < FIRST {
        return;
    }
    let location = Location::of(passage, anaphor, candidate);
    let (apart, later) = (own.sentence - other.sentence, usize::from(candidate > anaphor));
    let near = usize::from(apart == 0);
    rows.add(
        1 + location as usize * Ending::COUNT + other.shape.ending as usize,
        1 + Location::ALL.len() * Ending::COUNT,
    );
    rows.add(1 + (bucket(anaphor.abs_diff(candidate), 7) * 2 + later) * 3 + apart.min(2), 49);
    rows.add(1 + (path.up.min(4) * 5 + path.down.min(4)) * 2 + near, 51);
    rows.add(near * (usize::from(path.coordinated[0]) + 2 * usize::from(path.coordinated[1])), 4);
    let short = apart == 0 && path.up + path.down <= 3;
    rows.add(if short { 1 + path.endings as usize % PATHS } else { 0 }, 1 + PATHS);
    rows.add(if own.bunsetsu == other.bunsetsu { 1 + later } else { 0 }, 3);
    let quoted = usize::from(own.quotation != 0) + 2 * usize::from(other.quotation != 0);
    rows.add(if own.quotation == other.quotation { 0 } else { quoted }, 4);

    let likeness = likeness(own, other);
    rows.add(if likeness == 0 { 0 } else { likeness * 2 + usize::from(own.namesake == Some(candidate)) }, 16);
    let alike = likeness >= 3;
    rows.add(if alike { 1 + compare_modifiers(phrases, anaphor, candidate) } else { 0 }, 10);
    rows.add(if alike { 1 + compare_heads(phrases, own, other) } else { 0 }, 6);
    // What the candidate was to another use of the anaphor's word, it may be to this one.
    let governor = other.parent.map(|parent| &phrases[parent]).filter(|_| location != Location::Dependent);
    let repeated = governor.is_some_and(|governor| governor.named.word == own.named.word);
    rows.add(if repeated { 1 + other.shape.ending as usize } else { 0 }, 1 + Ending::COUNT);
    let said = own.children.iter().any(|&child| child != candidate && phrases[child].spelling == other.spelling);
    rows.add(usize::from(said), 2);
    rows.add(bucket(rivals(passage, anaphor, candidate), 2), 3);
    rows.add(usize::from(own.shape.categories.0 & other.shape.categories.0 != 0), 2);
    rows.add(usize::from(likeness < 6 && own.reading == other.reading), 2);
    let takes_up = own.shape.pronoun && own.shape.nominal && later == 0 && apart <= 1 && other.shape.nominal;
    rows.add(if takes_up { 1 + continuity(own, other) } else { 0 }, 49);
}

/// How a pronoun and its candidate are marked, and how the pronoun's sentence follows on. Below 48.
fn continuity(own: &Phrase, other: &Phrase) -> usize {
    let noun = match other.shape.ending {
        _ if other.shape.ending.leads() => 0,
        Ending::Bare => 1,
        _ => 2,
    };
    situation(own) * 3 + noun
}

/// How alike two phrases are spelled, from 0 for not at all to 7 for the same compound.
fn likeness(own: &Phrase, other: &Phrase) -> usize {
    let shared = own.characters & other.characters;
    if own.spelling == other.spelling {
        6 + usize::from(own.named.compound == other.named.compound)
    } else if shared != own.characters && shared != other.characters {
        let last = |phrase: &Phrase| phrase.text.chars().next_back();
        usize::from(shared != 0 && last(own) == last(other))
    } else if other.text.ends_with(own.text.as_str()) {
        5
    } else if other.text.contains(own.text.as_str()) {
        4
    } else {
        2 + usize::from(own.text.contains(other.text.as_str()))
    }
}

/// Whether two mentions have modifiers, and share one. Below 9.
fn compare_modifiers(phrases: &[Phrase], anaphor: usize, candidate: usize) -> usize {
    let [own, other] = [anaphor, candidate].map(|phrase| phrases[phrase].children.last().map(|&last| &phrases[last]));
    match (own, other) {
        (None, None) => 0,
        (None, Some(other)) => 1 + usize::from(other.shape.ending == Ending::Bare),
        (Some(own), _) if own.shape.pronoun => 3,
        (Some(own), None) => 4 + usize::from(own.shape.ending == Ending::Bare),
        (Some(own), Some(other)) if own.spelling == other.spelling => 6,
        (Some(own), Some(_)) => 7 + usize::from(own.shape.ending == Ending::Bare),
    }
}

/// Whether two mentions are inside compounds, and modify the same word. Below 5.
fn compare_heads(phrases: &[Phrase], own: &Phrase, other: &Phrase) -> usize {
    let head = |phrase: &Phrase| phrase.parent.map(|parent| phrases[parent].spelling);
    let inside = |phrase: &Phrase| phrase.parent.is_some_and(|parent| phrases[parent].bunsetsu == phrase.bunsetsu);
    if head(own) == head(other) { 4 } else { usize::from(inside(own)) + 2 * usize::from(inside(other)) }
}

/// For a topic or a subject, how many others stand between it and the anaphor.
fn rivals(passage: &Passage, anaphor: usize, candidate: usize) -> usize {
    let leads = |phrase: &&Phrase| phrase.shape.ending.leads();
    if candidate > anaphor || !leads(&&passage.phrases[candidate]) {
        return 0;
    }
    passage.phrases[candidate + 1..anaphor].iter().take(64).filter(leads).take(2).count()
}
