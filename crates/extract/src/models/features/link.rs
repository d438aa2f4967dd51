//! Features that compare a slot of one event with a slot of the other, by their nouns and frames.

use tsugi_analyze::Marker;
use tsugi_core::Link;

use super::{Features, NEGLIGIBLE, Name, Scope, saturate};
use crate::{
    evidence::{cases, side::Side},
    matching::PerLink,
};

/// How many of a slot's typical nouns are looked up in the other event's frames.
const PROBED: usize = 5;

impl Features {
    pub(super) fn of_links(&mut self, sides: [&Side; 2]) {
        let core = sides.map(|side| [0, 1, 2, 3].map(|case| side.core(case)));
        let similarity: PerLink<f32> = std::array::from_fn(|link| {
            let (i, j) = (link / 4, link % 4);
            let cosine = sides[0].gist(i).vector.cosine(&sides[1].gist(j).vector).max(0.0);
            if self.possible[link] { cosine * core[0][i] * core[1][j] } else { 0.0 }
        });
        for link in Link::all() {
            let ([i, j], scope, cosine) = (cases(link), Scope::link(link.index()), similarity[link.index()]);
            let (a, b, both) = (sides[0].gist(i), sides[1].gist(j), core[0][i] * core[1][j]);
            let filling = detail!(sides[0].overt[i].is_some(), sides[1].overt[j].is_some());
            if both < NEGLIGIBLE || !self.possible[link.index()] {
                continue;
            }
            if let (Some(a), Some(b)) = (&sides[0].overt[i], &sides[1].overt[j]) {
                self.add(scope, Name::SameNoun, detail!(a.is_class(), b.is_class()), 1.0);
            } else {
                self.add(scope, Name::Filling, filling, both);
            }
            self.add(scope, Name::BothCore, (i == j).into(), both * both);
            self.add(scope, Name::SlotSimilarity, filling, cosine);
            let is_best = |rivals: [usize; 4]| rivals.iter().all(|&rival| similarity[rival] <= cosine);
            let best = [is_best([0, 1, 2, 3].map(|column| 4 * i + column)), is_best([0, 4, 8, 12].map(|row| row + j))];
            if best != [false; 2] {
                self.add(scope, Name::BestSimilarity, detail!(best[0], best[1]), cosine);
            }
            self.add(scope, Name::SortAgreement, 0, both * a.agreement(b));
            self.add(scope, Name::BothAnimate, 0, both * a.animacy() * b.animacy());
            self.add(scope, Name::BothInanimate, 0, both * (1.0 - a.animacy()) * (1.0 - b.animacy()));
        }
        (0..2).for_each(|side| self.of_nouns_across(side, sides[side], sides[1 - side]));
    }

    /// Tries the nouns of one event, overt or typical, in the vacant slots of the other.
    fn of_nouns_across(&mut self, index: usize, side: &Side, other: &Side) {
        let vacant = other.overt.each_ref().map(Option::is_none);
        let [mut common, mut seen, mut fits] = [[0.0; Link::COUNT]; 3];
        for case in 0..4 {
            let link = |theirs: usize| if index == 0 { 4 * case + theirs } else { 4 * theirs + case };
            if let Some(noun) = &side.overt[case] {
                let counts = other.profile().counts(other.profile().key_of(noun.keys));
                let affinity = other.affinity(noun, vacant, Marker::Case(tsugi_core::Case::MAIN[case]));
                for theirs in 0..4 {
                    seen[link(theirs)] = saturate(counts[theirs], 1.0 + 0.002 * other.profile().whole.count);
                    fits[link(theirs)] = affinity[theirs];
                }
                continue;
            }
            let nouns = side.profile().nouns(&side.best_frame().slots[case]);
            let typical = &nouns[..nouns.len().min(PROBED)];
            let total: f32 = typical.iter().map(|noun| noun.count).sum();
            let core = side.core(case);
            for noun in typical.iter().filter(|_| core > 0.15) {
                let counts = other.profile().counts(noun.key);
                let weight = core * noun.count / (total + 1.0) / (counts.iter().sum::<f32>() + 1.0);
                (0..4)
                    .filter(|&theirs| vacant[theirs])
                    .for_each(|theirs| common[link(theirs)] += weight * counts[theirs]);
            }
        }
        self.add_each(Name::CommonNouns, index as u64, &common);
        self.add_each(Name::NounSeenInOtherSlot, index as u64, &seen);
        self.add_each(Name::NounFitsOtherSlot, index as u64, &fits);
    }
}
