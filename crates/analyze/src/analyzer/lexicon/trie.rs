//! A double-array trie over UTF-16 units.

use std::{cmp::Reverse, collections::VecDeque, ops::Range};

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use prefetch_index::prefetch_index;
use tsugi_store::model::{Model, ModelWriter, Section};

const UNITS: usize = 1 << 16;
const HOT_ENTRIES: usize = 40_000;
/// The most entries that one surface can have.
pub const MOST_ENTRIES: usize = 255;

/// Links are distances, which compress far better than positions.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Node {
    /// The child by code `c` is this far, plus `c`, from here.
    base: u32,
    /// How far this node is from its parent. No node has 0 but the root and unused ones.
    check: u32,
    /// The first entry of the surface that ends here, then their number in the low byte.
    entries: u32,
    /// Bit `c % 32` is set for each child's code `c`, which spares most searches a last, cold read.
    children: u32,
}

/// A search that [`Trie::warm`] has under way: the node that it reads next, and the unit after that node's.
#[derive(Clone, Copy)]
pub struct Walk {
    at: u32,
    step: u32,
    next: u32,
}

/// Surfaces and the ranges of their entries.
#[derive(Clone)]
pub struct Trie {
    codes: Section<u16>,
    nodes: Section<Node>,
}

impl Trie {
    pub fn new(model: &Model) -> Result<Trie> {
        Ok(Trie { codes: model.section("trie codes")?, nodes: model.section("trie nodes")? })
    }

    /// A unit's rank by frequency in the surfaces, from 1; 0 if none holds it.
    #[inline]
    pub fn code(&self, unit: u16) -> u16 {
        self.codes.get(usize::from(unit)).copied().unwrap_or(0)
    }

    /// Calls `found` with the length and entries of each surface that `units` start with, shortest first.
    #[inline(always)]
    pub fn prefixes(&self, units: &[u16], mut found: impl FnMut(usize, Range<usize>)) {
        let nodes = &*self.nodes;
        let (mut at, mut parent) = (0u32, nodes.first().copied().unwrap_or_default());
        for (index, &unit) in units.iter().enumerate() {
            let code = self.code(unit);
            if parent.children >> (code % 32) & 1 == 0 {
                return;
            }
            let step = parent.base.wrapping_add(code.into());
            at = at.wrapping_add(step);
            let Some(node) = nodes.get(at as usize).filter(|node| node.check == step && step != 0) else {
                return;
            };
            if node.entries != 0 {
                let first = (node.entries >> 8) as usize;
                found(index + 1, first..first + (node.entries & 0xff) as usize);
            }
            parent = *node;
        }
    }

    /// Fetches into the cache what the searches from every unit will read first. Going down all their paths a level at
    /// a time lets the memory work on many reads at once, where each search would wait for one after another.
    pub fn warm<T>(&self, units: &[u16], entries: &[T], walks: &mut Vec<Walk>) {
        const LEVELS: usize = 4;
        /// The cache would not hold more.
        const MOST_UNITS: usize = 512;
        let (nodes, units) = (&*self.nodes, &units[..units.len().min(MOST_UNITS)]);
        walks.clear();
        walks.extend((0..units.len() as u32).map(|next| Walk { at: 0, step: 0, next }));
        for _ in 0..LEVELS {
            let mut kept = 0;
            for index in 0..walks.len() {
                let walk = walks[index];
                let Some(node) = nodes.get(walk.at as usize) else { continue };
                let code = units.get(walk.next as usize).map_or(0, |&unit| self.code(unit));
                let is_here = node.check == walk.step;
                let goes_on = is_here & (node.children >> (code % 32) & 1 == 1);
                let step = node.base.wrapping_add(code.into());
                walks[kept] = Walk { at: walk.at.wrapping_add(step), step, next: walk.next + 1 };
                prefetch_index(entries, usize::from(is_here) * (node.entries >> 8) as usize);
                prefetch_index(nodes, usize::from(goes_on) * walks[kept].at as usize);
                kept += usize::from(goes_on);
            }
            walks.truncate(kept);
        }
    }

    /// Writes the trie of distinct, sorted surfaces. The paths to the first entries, the commonest, lie together.
    pub fn write(surfaces: &[(Vec<u16>, Range<usize>)], writer: &mut ModelWriter) {
        let codes = codes(surfaces);
        let mut array = Array { nodes: vec![Node::default()], first_free: 1, roomy_from: 1 };
        let mut pending = VecDeque::from([(0, 0, surfaces)]);
        let mut cold = Vec::new();
        while let Some((at, depth, mut surfaces)) = pending.pop_front().or_else(|| cold.pop()) {
            if let [(units, entries), longer @ ..] = surfaces
                && units.len() == depth
            {
                surfaces = longer;
                array.nodes[at].entries = (entries.start << 8 | entries.len()) as u32;
            }
            let children: Vec<_> = surfaces.chunk_by(|a, b| a.0[depth] == b.0[depth]).collect();
            let labels: Vec<usize> =
                children.iter().map(|child| codes[usize::from(child[0].0[depth])].into()).collect();
            let places = array.place(at, &labels);
            for (at, child) in places.into_iter().zip(children).rev() {
                if child.iter().any(|(_, entries)| entries.start < HOT_ENTRIES) {
                    pending.push_back((at, depth + 1, child));
                } else {
                    cold.push((at, depth + 1, child));
                }
            }
        }
        writer.add("trie codes", &codes);
        writer.add("trie nodes", &array.nodes);
    }
}

fn codes(surfaces: &[(Vec<u16>, Range<usize>)]) -> Vec<u16> {
    let mut counts = vec![0u64; UNITS];
    for (units, entries) in surfaces {
        for &unit in units {
            counts[usize::from(unit)] += 1 + (HOT_ENTRIES * 100 / (entries.start + 1000)) as u64;
        }
    }
    let mut used: Vec<usize> = (0..UNITS).filter(|&unit| counts[unit] > 0).collect();
    used.sort_by_key(|&unit| Reverse(counts[unit]));
    let mut codes = vec![0; UNITS];
    for (unit, code) in used.into_iter().zip(1..=u16::MAX) {
        codes[unit] = code;
    }
    codes
}

struct Array {
    nodes: Vec<Node>,
    first_free: usize,
    /// Where the search for several free places starts. Single children fill the gaps before it.
    roomy_from: usize,
}

impl Array {
    fn is_free(&self, at: usize) -> bool {
        self.nodes.get(at).is_none_or(|node| node.check == 0)
    }

    /// Finds places for the children of a node.
    fn place(&mut self, parent: usize, labels: &[usize]) -> Vec<usize> {
        const PATIENCE: usize = 2048;
        let Some(&least) = labels.iter().min() else { return Vec::new() };
        while !self.is_free(self.first_free) {
            self.first_free += 1;
        }
        let from = if labels.len() == 1 { self.first_free } else { self.roomy_from.max(self.first_free) };
        let mut first = from;
        while !(self.is_free(first) && labels.iter().all(|label| self.is_free(first + label - least))) {
            first += 1;
        }
        if first - from > PATIENCE {
            self.roomy_from = from + PATIENCE / 8;
        }
        self.nodes[parent].base = first.wrapping_sub(least + parent) as u32;
        self.nodes[parent].children = labels.iter().fold(0, |bits, label| bits | 1 << (label % 32));
        let places: Vec<usize> = labels.iter().map(|label| first + label - least).collect();
        for &at in &places {
            self.nodes.resize(self.nodes.len().max(at + 1), Node::default());
            self.nodes[at].check = at.wrapping_sub(parent) as u32;
        }
        places
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::btree_set, prelude::*, test_runner::RngSeed};
    use tsugi_store::Bytes;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

        #[test]
        fn finds_exactly_the_prefixes(words in btree_set("[あ-お雨雪]{1,4}", 0..60), text in "[あ-か雨雪]{0,5}") {
            let units = |text: &str| text.encode_utf16().collect::<Vec<_>>();
            let surfaces: Vec<_> = words.iter().zip(0..).map(|(word, at)| (units(word), at..at + 1)).collect();
            let mut writer = ModelWriter::new("trie", 1);
            Trie::write(&surfaces, &mut writer);
            let trie = Trie::new(&Model::new(Bytes::copy_of("a trie", &writer.finish())).unwrap()).unwrap();
            let mut found = Vec::new();
            trie.prefixes(&units(&text), |length, entries| found.push((length, entries)));
            let prefixes = surfaces.into_iter().filter(|(word, _)| units(&text).starts_with(word));
            prop_assert_eq!(found, prefixes.map(|(word, entries)| (word.len(), entries)).collect::<Vec<_>>());
        }
    }
}
