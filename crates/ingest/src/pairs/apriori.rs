//! Frequent item sets by Apriori. Every transaction of a group holds both predicates, so the items are the arguments.

use std::collections::BTreeMap;

use tsugi_core::Case;

use super::item::Level;

/// The most arguments that the two events of a pair have between them.
const MOST_ITEMS: usize = 3;

/// An argument of one of the two predicates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Item<'a> {
    /// Which predicate of the group's key it belongs to.
    pub side: usize,
    pub case: Case,
    pub level: Level,
    pub term: &'a str,
}

impl Item<'_> {
    /// Whether one pair can have both: a slot has one noun, a noun is named once, and a class stands alone.
    fn goes_with(&self, other: &Item) -> bool {
        let both_nouns = self.level == Level::Noun && other.level == Level::Noun;
        self.term != other.term && (self.side != other.side || self.case != other.case && both_nouns)
    }
}

/// Every item set that `min_support` transactions hold, the empty one included, with the positions of those
/// transactions. A transaction's items are sorted and distinct, and so are a set's.
pub fn frequent_sets<'a>(transactions: &[&[Item<'a>]], min_support: usize) -> BTreeMap<Vec<Item<'a>>, Vec<usize>> {
    let mut frequent = BTreeMap::new();
    let mut level = vec![(Vec::new(), (0..transactions.len()).collect::<Vec<_>>())];
    level.retain(|(_, holders)| holders.len() >= min_support);
    while !level.is_empty() {
        frequent.extend(level.iter().cloned());
        level = level.iter().flat_map(|(set, holders)| grow(set, holders, transactions, &frequent)).collect();
        level.retain(|(_, holders)| holders.len() >= min_support);
    }
    frequent
}

/// The sets that add one later item to `set`, and whose other subsets are all frequent.
fn grow<'a>(
    set: &[Item<'a>],
    holders: &[usize],
    transactions: &[&[Item<'a>]],
    frequent: &BTreeMap<Vec<Item<'a>>, Vec<usize>>,
) -> Vec<(Vec<Item<'a>>, Vec<usize>)> {
    let mut additions: Vec<(Item, usize)> = Vec::new();
    for &holder in holders.iter().filter(|_| set.len() < MOST_ITEMS) {
        let fits = |item: &&Item| {
            set.iter().all(|held| held < item && held.goes_with(item))
                && set.iter().filter(|held| held.side == item.side).count() < 2
        };
        additions.extend(transactions[holder].iter().filter(fits).map(|&item| (item, holder)));
    }
    additions.sort_unstable();
    let grown = additions.chunk_by(|a, b| a.0 == b.0).map(|same| ([set, &[same[0].0]].concat(), same));
    grown
        .filter(|(grown, _)| (0..set.len()).all(|left_out| frequent.contains_key(&without(grown, left_out))))
        .map(|(grown, same)| (grown, same.iter().map(|&(_, holder)| holder).collect()))
        .collect()
}

/// A set with one item left out.
pub fn without<'a>(set: &[Item<'a>], left_out: usize) -> Vec<Item<'a>> {
    [&set[..left_out], &set[left_out + 1..]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_sets_with_enough_support() {
        let item = |side, case, term| Item { side, case, level: Level::Noun, term };
        let (stamp, letter, post) = (item(0, Case::Wo, "切手"), item(0, Case::Ni, "手紙"), item(1, Case::Ni, "ポスト"));
        let sets = frequent_sets(&[&[stamp, post], &[stamp, letter, post], &[stamp], &[]], 2);
        let expected = [
            (vec![], vec![0, 1, 2, 3]),
            (vec![stamp], vec![0, 1, 2]),
            (vec![stamp, post], vec![0, 1]),
            (vec![post], vec![0, 1]),
        ];
        assert_eq!(sets, BTreeMap::from(expected));
    }
}
