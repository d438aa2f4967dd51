//! Fits the costs of the lattice with an averaged perceptron that demands a margin.

use std::ops::Range;

use tsugi_analyze::{
    Sentence,
    analyzer::{
        Chars,
        lattice::{CONNECTION_STEP, Costs, EDGE, Lattice, NGRAM_ROWS, NGRAM_STEP, Step, Tables, ngram_rows},
        lexicon::{Entry, Lexicon},
    },
};
use tsugi_core::normalize;
use tsugi_store::model::ModelWriter;

use super::{layout::Layout, stock::Stock};
use crate::random::Random;

/// A sentence with the path that comes closest to its treebank's.
pub struct Example {
    pub document: usize,
    pub chars: Chars,
    pub path: Vec<Step>,
}

/// Where each kind of weight lies in one vector.
pub struct Tagger<'a> {
    layout: &'a Layout,
    lexicon: &'a Lexicon,
    /// The starts of the connection tables, by class or group on each side, and of the n-grams.
    starts: [usize; 5],
    groups: [usize; 2],
    priors: Vec<i32>,
    initial: Vec<i32>,
}

/// Weights as the lattice sees them in one document.
struct View<'a, F> {
    tagger: &'a Tagger<'a>,
    weights: &'a [i32],
    document: usize,
    /// What a word costs on top of its weights.
    extra: F,
}

impl<F: Fn(usize, Entry, Range<usize>) -> i32> Costs for View<'_, F> {
    const BEAM: i64 = 2000;

    #[inline]
    fn word(&self, number: usize, entry: Entry, units: Range<usize>) -> Option<i32> {
        let is_hidden = self.tagger.layout.traits[number].hidden_in == Some(self.document);
        (!is_hidden).then(|| self.tagger.word_cost(self.weights, number) + (self.extra)(number, entry, units))
    }

    #[inline]
    fn connection(&self, right: u16, left: u16) -> i32 {
        self.tagger.connection_features(right, left).iter().map(|&feature| self.weights[feature]).sum()
    }

    #[inline]
    fn ngram(&self, row: usize) -> [i32; 4] {
        std::array::from_fn(|place| self.weights[self.tagger.starts[4] + row * 4 + place])
    }
}

/// Costs that count only the disagreement with a treebank.
struct Disagreement<'a, F>(View<'a, F>);

impl<F: Fn(usize, Entry, Range<usize>) -> i32> Costs for Disagreement<'_, F> {
    const BEAM: i64 = 1 << 24;

    fn word(&self, number: usize, entry: Entry, units: Range<usize>) -> Option<i32> {
        self.0.word(number, entry, units)
    }

    fn connection(&self, _: u16, _: u16) -> i32 {
        0
    }

    fn ngram(&self, _: usize) -> [i32; 4] {
        [0; 4]
    }
}

impl<'a> Tagger<'a> {
    pub fn new(stock: &Stock, layout: &'a Layout, lexicon: &'a Lexicon) -> Tagger<'a> {
        // From MeCab's units, of which a nat has 800, to ours.
        let scaled = |cost: i32| cost / 10;
        let groups =
            [&layout.lefts, &layout.rights].map(|side| side.iter().map(|class| class.group + 1).max().unwrap_or(1));
        let (lefts, rights) = (layout.lefts.len(), layout.rights.len());
        let mut end = 0;
        let starts = [layout.features, lefts * rights, lefts * groups[1], groups[0] * rights, groups[0] * groups[1]]
            .map(|size| {
                end += size;
                end
            });
        let mut initial = vec![0; layout.features];
        for left in &layout.lefts {
            initial.extend(layout.rights.iter().map(|right| scaled(stock.prior.cost(right.context, left.context))));
        }
        initial.resize(end + NGRAM_ROWS * 4, 0);
        let priors = layout.traits.iter().map(|traits| scaled(traits.prior)).collect();
        Tagger { layout, lexicon, starts, groups, priors, initial }
    }

    #[inline]
    fn word_cost(&self, weights: &[i32], number: usize) -> i32 {
        self.priors[number]
            + self.layout.traits[number].features.iter().map(|&feature| weights[feature as usize]).sum::<i32>()
    }

    #[inline]
    fn connection_features(&self, right: u16, left: u16) -> [usize; 4] {
        let (right, left, rights) = (usize::from(right), usize::from(left), self.layout.rights.len());
        let (right_group, left_group) = (self.layout.rights[right].group, self.layout.lefts[left].group);
        [
            self.starts[0] + left * rights + right,
            self.starts[1] + left * self.groups[1] + right_group,
            self.starts[2] + left_group * rights + right,
            self.starts[3] + left_group * self.groups[1] + right_group,
        ]
    }

    /// Finds the path that agrees best with a treebank's words. The lattice need not hold those themselves.
    pub fn example(&self, stock: &Stock, document: usize, sentence: &Sentence, lattice: &mut Lattice) -> Example {
        const FAULT: i32 = 4000;
        let (mut chars, mut path) = (Chars::default(), Vec::new());
        chars.read(&sentence.text);
        let lemmas: Vec<_> = sentence.words.iter().map(|word| normalize(&word.lemma)).collect();
        let extra = |_, entry: Entry, units: Range<usize>| {
            let bytes = chars.offset(units.start)..chars.offset(units.end);
            let at = sentence.words.partition_point(|word| word.bytes.start < bytes.start);
            let Some(gold) = sentence.words.get(at).filter(|gold| gold.bytes == bytes) else {
                return FAULT * (16 + 16 * units.len().min(20) as i32);
            };
            let word = self.layout.headword(stock, entry);
            let faults = [(word.pos != gold.pos, 6), (word.subpos != gold.subpos, 3), (entry.form() != gold.form, 2)];
            let faults =
                faults.into_iter().chain([(word.lemma != lemmas[at], 1), (word.conjugation != gold.conjugation, 1)]);
            faults.map(|(differs, weight)| i32::from(differs) * weight * FAULT).sum()
        };
        let costs = Disagreement(View { tagger: self, weights: &self.initial, document, extra });
        lattice.search(&chars, self.lexicon, None, &costs, &mut path);
        Example { document, chars, path }
    }

    /// The averaged weights.
    pub fn fit(&self, mut examples: Vec<&Example>) -> Vec<i32> {
        const EPOCHS: usize = 5;
        /// How far a mistake moves the weights of a word, a connection and an n-gram.
        const STEPS: [i32; 3] = [12, 12, 6];
        /// The margins by which the right path should beat a word that is cut wrongly, and one that is tagged wrongly.
        const WRONG_CUT: i32 = 150;
        const WRONG_TAG: i32 = 80;
        let mut weights = self.initial.clone();
        // Each change times its age, from which the average follows.
        let mut aged = vec![0i64; weights.len()];
        let (mut lattice, mut path, mut gold) = (Lattice::default(), Vec::new(), Vec::new());
        let (mut random, mut age) = (Random::new(1), 1);
        for _ in 0..EPOCHS {
            random.shuffle(&mut examples);
            for example in &examples {
                gold.clear();
                gold.resize(example.chars.len(), (0, 0));
                for step in &example.path {
                    gold[step.units.start] = (step.units.end, step.entry);
                }
                let extra = |number, _, units: Range<usize>| match gold[units.start] {
                    (end, _) if end != units.end => -WRONG_CUT,
                    (_, entry) if entry != number => -WRONG_TAG,
                    _ => 0,
                };
                let costs = View { tagger: self, weights: &weights, document: example.document, extra };
                lattice.search(&example.chars, self.lexicon, None, &costs, &mut path);
                if path != example.path {
                    for (path, sign) in [(&example.path, -1), (&path, 1)] {
                        self.features(&example.chars, path, STEPS, |feature, step| {
                            weights[feature] += sign * step;
                            aged[feature] += i64::from(sign * step) * age;
                        });
                    }
                }
                age += 1;
            }
        }
        weights.iter().zip(aged).map(|(weight, aged)| weight - (aged + age / 2).div_euclid(age) as i32).collect()
    }

    /// Calls `each` with the features of a path and the size of a step in them.
    fn features(&self, chars: &Chars, path: &[Step], steps: [i32; 3], mut each: impl FnMut(usize, i32)) {
        let mut right = EDGE;
        for step in path {
            let entry = self.layout.entries[step.entry].1;
            for feature in self.layout.traits[step.entry].features {
                each(feature as usize, steps[0]);
            }
            for feature in self.connection_features(right, entry.left) {
                each(feature, steps[1]);
            }
            for place in 0..4 {
                let at = (step.units.start + 1).checked_sub(place).filter(|&at| at < chars.len());
                for row in at.into_iter().flat_map(|at| ngram_rows(chars, at)) {
                    each(self.starts[4] + row * 4 + place, steps[2]);
                }
            }
            right = entry.right;
        }
        for feature in self.connection_features(right, EDGE) {
            each(feature, steps[1]);
        }
    }

    /// Tags a sentence as if its document were new.
    pub fn tag(&self, weights: &[i32], example: &Example, lattice: &mut Lattice) -> Vec<Step> {
        let costs = View { tagger: self, weights, document: example.document, extra: |_, _, _| 0 };
        let mut path = Vec::new();
        lattice.search(&example.chars, self.lexicon, None, &costs, &mut path);
        path
    }

    /// Sums the weights into the costs that the analyser reads.
    pub fn fold(&self, weights: &[i32]) -> Folded {
        let stored = |cost: i32, step: i32| (cost + step / 2).div_euclid(step).clamp(-127, 127) as i8;
        // Coarse steps change no result that matters, and compress better.
        let coarse = |cost: i32| ((cost + 8) & !15).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        let view = View { tagger: self, weights, document: usize::MAX, extra: |_, _, _| 0 };
        let (lefts, rights) = (self.layout.lefts.len() as u16, self.layout.rights.len() as u16);
        let pairs = (0..rights).flat_map(|right| (0..lefts).map(move |left| (right, left)));
        Folded {
            words: (0..self.priors.len())
                .map(|number| coarse(self.word_cost(weights, number) + self.layout.bias(number)))
                .collect(),
            lefts: lefts.into(),
            connections: pairs.map(|(right, left)| stored(view.connection(right, left), CONNECTION_STEP)).collect(),
            ngrams: (0..NGRAM_ROWS).map(|row| view.ngram(row).map(|cost| stored(cost, NGRAM_STEP))).collect(),
        }
    }
}

/// The costs of a trained tagger.
pub struct Folded {
    /// The cost of each entry.
    pub words: Vec<i16>,
    lefts: usize,
    connections: Vec<i8>,
    ngrams: Vec<[i8; 4]>,
}

impl Folded {
    /// Writes all but the costs of the entries, which the lexicon holds.
    pub fn write(&self, writer: &mut ModelWriter) {
        Tables::write(self.lefts, &self.connections, &self.ngrams, writer);
    }
}
