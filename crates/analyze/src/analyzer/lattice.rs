//! The cheapest way to cut a sentence into entries of the lexicon.

use std::ops::Range;

use anyhow::{Result, ensure};
use tsugi_store::model::{Model, ModelWriter, Section};

use super::{
    Chars,
    lexicon::{Entry, Lexicon, Walk},
    unknown::Runs,
};

/// The number of rows that character n-grams are hashed to.
pub const NGRAM_ROWS: usize = 1 << 16;
/// The unit of stored connection costs.
pub const CONNECTION_STEP: i32 = 16;
/// The unit of stored n-gram costs.
pub const NGRAM_STEP: i32 = 4;
/// The class, on both sides, of the start and end of a sentence.
pub const EDGE: u16 = 0;
const NONE: u32 = u32::MAX;

/// What a path costs: the model's tables, or the weights that training is changing.
pub trait Costs {
    /// Paths that cost this much more than the best to the same place are dropped.
    const BEAM: i64;

    /// The cost of an entry, known also by its number, over these units. `None` leaves it out.
    fn word(&self, number: usize, entry: Entry, units: Range<usize>) -> Option<i32>;

    /// The cost of a word of class `left` after one of class `right`.
    fn connection(&self, right: u16, left: u16) -> i32;

    /// What an n-gram adds to the cost of cutting at the four places around it.
    fn ngram(&self, row: usize) -> [i32; 4];
}

/// The costs of a trained tagger.
#[derive(Clone)]
pub struct Tables {
    lefts: usize,
    connections: Section<i8>,
    ngrams: Section<[i8; 4]>,
}

impl Tables {
    pub(super) fn new(model: &Model) -> Result<Tables> {
        let lefts = model.section::<u32>("left classes")?.first().copied().unwrap_or(0) as usize;
        let (connections, ngrams) = (model.section("connections")?, model.section("ngrams")?);
        ensure!(ngrams.len() == NGRAM_ROWS, "the parser model is damaged");
        Ok(Tables { lefts, connections, ngrams })
    }

    /// Writes connection costs, a row of `lefts` for each right class, and n-gram costs.
    pub fn write(lefts: usize, connections: &[i8], ngrams: &[[i8; 4]], writer: &mut ModelWriter) {
        writer.add("left classes", &[lefts as u32]);
        writer.add("connections", connections);
        writer.add("ngrams", ngrams);
    }
}

impl Costs for Tables {
    const BEAM: i64 = 900;

    #[inline(always)]
    fn word(&self, _: usize, entry: Entry, _: Range<usize>) -> Option<i32> {
        Some(entry.cost.into())
    }

    #[inline(always)]
    fn connection(&self, right: u16, left: u16) -> i32 {
        self.connections
            .get(usize::from(right) * self.lefts + usize::from(left))
            .map_or(0, |&cost| i32::from(cost) * CONNECTION_STEP)
    }

    #[inline(always)]
    fn ngram(&self, row: usize) -> [i32; 4] {
        self.ngrams[row].map(|cost| i32::from(cost) * NGRAM_STEP)
    }
}

/// The rows of the n-grams at a unit. Their costs are for cutting before units `at - 1` to `at + 2`.
#[inline(always)]
pub fn ngram_rows(chars: &Chars, at: usize) -> [usize; 4] {
    let unit = |at: usize| chars.units.get(at).map_or(0, |&unit| u64::from(unit));
    let script = |at: usize| chars.scripts.get(at).map_or(0, |&script| script as u64 + 1);
    let before = at.wrapping_sub(1);
    [
        unit(at) << 8 | script(before) << 4 | script(at + 1),
        unit(before) << 16 | unit(at) | 1 << 60,
        unit(before) << 32 | unit(at) << 16 | unit(at + 1) | 2 << 60,
        script(before) << 8 | script(at) << 4 | script(at + 1) | 3 << 60,
    ]
    .map(|key| ((key ^ key >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - NGRAM_ROWS.ilog2())) as usize)
}

/// A word on a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// The number of its entry. Those of a user dictionary follow those of the lexicon.
    pub entry: usize,
    /// Its units.
    pub units: Range<usize>,
}

#[derive(Clone, Copy)]
struct Node {
    total: i64,
    entry: u32,
    start: u32,
    previous: u32,
    /// Another node that ends at the same place.
    sibling: u32,
    right: u16,
}

#[derive(Clone, Copy)]
struct Place {
    least: i64,
    last_node: u32,
}

/// The buffers of the Viterbi search.
#[derive(Default)]
pub struct Lattice {
    nodes: Vec<Node>,
    places: Vec<Place>,
    /// The cost of cutting before each unit, from the one before the first.
    cuts: Vec<i32>,
    /// The total, right class and number of each node in the beam at the current place.
    beam: Vec<(i64, u16, u32)>,
    runs: Runs,
    walks: Vec<Walk>,
}

impl Lattice {
    /// Replaces `path` by the cheapest one.
    pub fn search<C: Costs>(
        &mut self,
        chars: &Chars,
        lexicon: &Lexicon,
        user: Option<&Lexicon>,
        costs: &C,
        path: &mut Vec<Step>,
    ) {
        lexicon.trie.warm(&chars.units, &lexicon.entries, &mut self.walks);
        self.start(chars, costs);
        let runs = std::mem::take(&mut self.runs);
        let mut furthest = 0;
        for start in 0..chars.len() {
            // A place that costs far more to reach than one beyond it is inside a word.
            let is_hopeless = furthest > start
                && self.places[start].least + i64::from(self.cuts[start + 1]) > self.places[furthest].least + C::BEAM;
            if is_hopeless || !self.gather::<C>(start) {
                continue;
            }
            let mut lengths = 0u32;
            lexicon.trie.prefixes(&chars.units[start..], |length, entries| {
                if chars.can_cut(start + length) && self.extend(costs, lexicon, entries, 0, start..start + length, 0) {
                    lengths |= 1 << length.min(31);
                    furthest = furthest.max(start + length);
                }
            });
            runs.candidates(chars, start, lengths, |end, entries| {
                self.extend(costs, lexicon, entries, 0, start..end, 0);
            });
            let Some(user) = user else { continue };
            user.trie.prefixes(&chars.units[start..], |length, entries| {
                let end = start + length;
                // The n-grams know nothing of the user's words, so their wish to cut one is cancelled.
                let waived = self.cuts[start + 2..end + 1].iter().map(|&cut| cut.min(0)).sum();
                if chars.can_cut(end) {
                    self.extend(costs, user, entries, lexicon.entries.len(), start..end, waived);
                }
            });
        }
        self.runs = runs;
        self.gather::<C>(chars.len());
        let (mut number, mut end) = (self.best_before(costs, EDGE).1, chars.len());
        path.clear();
        while let Some(node) = self.nodes.get(number as usize).filter(|_| end > 0) {
            path.push(Step { entry: node.entry as usize, units: node.start as usize..end });
            (number, end) = (node.previous, node.start as usize);
        }
        path.reverse();
    }

    fn start(&mut self, chars: &Chars, costs: &impl Costs) {
        self.nodes.clear();
        self.nodes.push(Node { total: 0, entry: 0, start: 0, previous: NONE, sibling: NONE, right: EDGE });
        self.places.clear();
        self.places.push(Place { least: 0, last_node: 0 });
        self.places.resize(chars.len() + 1, Place { least: i64::MAX / 2, last_node: NONE });
        self.runs.find(chars);
        self.cuts.clear();
        let mut open = [0; 4];
        for at in 0..chars.len() {
            for row in ngram_rows(chars, at) {
                let costs = costs.ngram(row);
                open = std::array::from_fn(|index| open[index] + costs[index]);
            }
            self.cuts.push(open[0]);
            open = [open[1], open[2], open[3], 0];
        }
        self.cuts.extend(open);
    }

    /// Fills the beam with the nodes that end at a place, and says whether there are any.
    #[inline(always)]
    fn gather<C: Costs>(&mut self, place: usize) -> bool {
        let Place { least, last_node: mut number } = self.places[place];
        self.beam.clear();
        while let Some(node) = self.nodes.get(number as usize) {
            if node.total <= least + C::BEAM {
                self.beam.push((node.total, node.right, number));
            }
            number = node.sibling;
        }
        !self.beam.is_empty()
    }

    #[inline(always)]
    fn best_before(&self, costs: &impl Costs, left: u16) -> (i64, u32) {
        let mut best = (i64::MAX / 2, NONE);
        for &(total, right, number) in &self.beam {
            let total = total + i64::from(costs.connection(right, left));
            best = std::hint::select_unpredictable(total < best.0, (total, number), best);
        }
        best
    }

    /// Adds the nodes of some entries, and says whether any was allowed.
    #[inline(always)]
    fn extend<C: Costs>(
        &mut self,
        costs: &C,
        lexicon: &Lexicon,
        entries: Range<usize>,
        numbered_from: usize,
        units: Range<usize>,
        extra: i32,
    ) -> bool {
        let mut place = self.places[units.end];
        let extra = extra + self.cuts[units.start + 1];
        let mut allowed = false;
        for (number, &entry) in (numbered_from + entries.start..).zip(lexicon.entries.get(entries).unwrap_or_default())
        {
            let Some(cost) = costs.word(number, entry, units.clone()) else { continue };
            allowed = true;
            let (before, previous) = self.best_before(costs, entry.left);
            let total = before + i64::from(cost + extra);
            if total <= place.least + C::BEAM {
                let (start, sibling) = (units.start as u32, place.last_node);
                place = Place { least: place.least.min(total), last_node: self.nodes.len() as u32 };
                self.nodes.push(Node { total, entry: number as u32, start, previous, sibling, right: entry.right });
            }
        }
        self.places[units.end] = place;
        allowed
    }
}
