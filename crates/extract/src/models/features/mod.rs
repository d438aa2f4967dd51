//! The features that the network reads: of the pair, of each slot, and of each link.

/// Packs small numbers, or one hash with small numbers, into a detail.
macro_rules! detail {
    ($($part:expr),*) => { 0u64$(.wrapping_mul(1021).wrapping_add($part as u64))* };
}

mod event;
mod link;
mod name;
mod support;

use strum::VariantArray;
use tsugi_core::Link;

pub use self::name::Name;
use crate::{
    evidence::{
        Evidence, PerCase, cases,
        noun::{Gist, Sort},
    },
    matching::PerLink,
};

/// A smaller value is left out.
const NEGLIGIBLE: f32 = 0.04;

/// The links that a feature bears on: all, those of one slot, or one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scope(u8);

impl Scope {
    /// How many scopes there are.
    pub const COUNT: usize = 9 + Link::COUNT;
    const PAIR: Scope = Scope(0);

    fn slot(side: usize, case: usize) -> Scope {
        Scope((1 + 4 * side + case) as u8)
    }

    fn link(link: usize) -> Scope {
        Scope(9 + link as u8)
    }

    /// The scopes whose features bear on a link: the pair's, its two slots', and its own.
    pub fn of(link: Link) -> [Scope; 4] {
        let [i, j] = cases(link);
        [Scope::PAIR, Scope::slot(0, i), Scope::slot(1, j), Scope::link(link.index())]
    }

    /// Its number, below [`Scope::COUNT`].
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// One input of the network.
#[derive(Clone, Copy, Debug)]
pub struct Input {
    /// A hash of the feature's name and detail, never zero.
    pub key: u32,
    /// Its value, from 0 to about 1.
    pub value: f32,
    /// The links that it bears on.
    pub scope: Scope,
    /// What it says.
    pub name: Name,
}

/// What the links of a pair are wanted for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Question {
    /// What is typical of the two events.
    #[default]
    Typical,
    /// What one sentence says of them.
    Occurrence,
    /// What one sentence says of any two of its predicates. Only training asks this, of treebanks.
    Neighbours,
}

impl Question {
    /// Those that are answered, each by its own network.
    pub const ANSWERED: [Question; 2] = [Question::Typical, Question::Occurrence];

    /// The number of its network.
    pub fn network(self) -> usize {
        usize::from(self != Question::Typical)
    }
}

/// The features of a pair.
#[derive(Clone, Debug, Default)]
pub struct Features {
    /// The inputs. A key may repeat.
    pub inputs: Vec<Input>,
    /// Which links are possible.
    pub possible: PerLink<bool>,
    /// What is asked.
    pub question: Question,
}

/// Rises from 0 towards 1, and is a half at `half`.
fn saturate(count: f32, half: f32) -> f32 {
    count / (count + half)
}

fn bits(flags: PerCase<bool>) -> u64 {
    flags.into_iter().fold(0, |bits, flag| 2 * bits + u64::from(flag))
}

impl Features {
    /// The features of a pair.
    pub fn new(evidence: &Evidence, question: Question) -> Features {
        let mut features = Features { inputs: Vec::with_capacity(320), possible: evidence.possible(), question };
        features.fill(evidence);
        features
    }

    fn fill(&mut self, evidence: &Evidence) {
        self.add(Scope::PAIR, Name::Question, self.question as u64, 1.0);
        self.of_pair(evidence);
        for (index, side) in evidence.sides().into_iter().enumerate() {
            self.of_event(index, side);
            (0..4).for_each(|case| self.of_slot(index, side, case));
        }
        self.of_links(evidence.sides());
        if evidence.sentences > 0 {
            self.of_support(evidence);
        }
    }

    #[inline]
    fn add(&mut self, scope: Scope, name: Name, detail: u64, value: f32) {
        if value > NEGLIGIBLE {
            self.push(scope, name, detail, value);
        }
    }

    #[inline]
    fn push(&mut self, scope: Scope, name: Name, detail: u64, value: f32) {
        let mixed = (detail.rotate_left(8) ^ name as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.inputs.push(Input { key: (mixed >> 32) as u32 | 1, value, scope, name });
    }

    fn add_each(&mut self, name: Name, detail: u64, values: &PerLink<f32>) {
        for (link, &value) in values.iter().enumerate() {
            if self.possible[link] {
                self.add(Scope::link(link), name, detail, value);
            }
        }
    }

    fn add_sorts(&mut self, scope: Scope, name: Name, side: usize, gist: &Gist, weight: f32) {
        for &sort in Sort::VARIANTS {
            let share = weight * gist.share(sort);
            if share > 0.1 {
                self.push(scope, name, detail!(side, sort), share);
            }
        }
    }
}
