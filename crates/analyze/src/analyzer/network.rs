//! Networks of one hidden layer over sparse features, in integers, so that every machine gives the same answer.

use anyhow::Result;
use tsugi_store::model::{Model, ModelWriter, Section};

/// A score for ranking, then one for each of four labels.
pub const OUTPUTS: usize = 5;
/// The stored value of a weight of 1 in the hidden layer.
pub const ROW_SCALE: f32 = 96.0;
/// The same in the output layer.
pub const OUTPUT_SCALE: f32 = 256.0;
const MOST_FEATURES: usize = 64;

/// The rows of a network that are switched on. Each slot has a range of rows to itself, so the code that fills the
/// slots is also the layout of the network.
pub struct Features {
    rows: [u32; MOST_FEATURES],
    count: usize,
    end: usize,
}

impl Features {
    /// Starts slots at a row.
    #[inline(always)]
    pub(super) fn from_row(end: usize) -> Features {
        Features { rows: [0; MOST_FEATURES], count: 0, end }
    }

    /// Adds a slot of `size` values. A greater value counts as 0.
    #[inline(always)]
    pub(super) fn slot(&mut self, value: impl Into<usize>, size: usize) {
        self.bag([value.into()], size);
    }

    /// Adds a slot that is on or off.
    #[inline(always)]
    pub(super) fn flag(&mut self, on: bool) {
        self.rows[self.count % MOST_FEATURES] = self.end as u32;
        self.count += usize::from(on);
        self.end += 1;
    }

    /// Adds a slot that holds a few values at once.
    #[inline(always)]
    pub(super) fn bag(&mut self, values: impl IntoIterator<Item = usize>, size: usize) {
        for value in values {
            self.rows[self.count % MOST_FEATURES] = (self.end + if value < size { value } else { 0 }) as u32;
            self.count += 1;
        }
        self.end += size;
    }

    /// The row after the last slot.
    #[inline(always)]
    pub fn end(&self) -> usize {
        self.end
    }

    /// The rows.
    #[inline(always)]
    pub fn rows(&self) -> &[u32] {
        &self.rows[..self.count]
    }
}

/// An answer to a question.
#[derive(Clone, Copy, Debug)]
pub struct Decision {
    /// Which offer is taken, counting from 0.
    pub offer: usize,
    /// Its label.
    pub label: usize,
    /// Whether it is far likelier than the other offers together.
    pub sure: bool,
}

/// Who answers the parser's questions: a network, or in training the treebank.
pub trait Judge {
    /// Forgets the last sentence.
    fn begin(&mut self);

    /// Gives the features of the next unit as a head, once for all the offers of it. A sentence does this for all
    /// its units or for none.
    fn describe(&mut self, features: &Features);

    /// Starts a question about a unit.
    fn ask(&mut self, unit: usize, features: &Features);

    /// Offers a head for it.
    fn offer(&mut self, head: usize, features: &Features);

    /// Picks one of the offers, and labels it.
    fn decide(&mut self) -> Decision;

    /// Labels a unit.
    fn label(&mut self, unit: usize, features: &Features) -> usize;
}

/// A network with `H` hidden units.
#[derive(Clone)]
pub struct Network<const H: usize> {
    rows: Section<[i8; H]>,
    outputs: Section<[[i16; H]; OUTPUTS]>,
}

impl<const H: usize> Network<H> {
    pub(super) fn new(model: &Model, name: &str) -> Result<Network<H>> {
        let outputs: Section<_> = model.section(&format!("{name} outputs"))?;
        anyhow::ensure!(outputs.len() == 1, "the parser model is damaged");
        Ok(Network { rows: model.section(&format!("{name} rows"))?, outputs })
    }

    /// Rounds and writes a network.
    pub fn write(name: &str, rows: &[[f32; H]], outputs: &[[f32; H]; OUTPUTS], writer: &mut ModelWriter) {
        let rows: Vec<_> = rows.iter().map(|row| row.map(|weight| (weight * ROW_SCALE).round() as i8)).collect();
        writer.add(&format!("{name} rows"), &rows);
        let outputs = outputs.map(|output| output.map(|weight| (weight * OUTPUT_SCALE).round() as i16));
        writer.add(&format!("{name} outputs"), &outputs);
    }

    #[inline(always)]
    fn add(&self, mut sum: [i16; H], features: &Features) -> [i16; H] {
        let rows = &*self.rows;
        for &row in features.rows() {
            if let Some(row) = rows.get(row as usize) {
                for index in 0..H {
                    sum[index] = sum[index].wrapping_add(row[index].into());
                }
            }
        }
        sum
    }

    #[inline(always)]
    fn output(&self, sum: &[i16; H], output: usize) -> i32 {
        let weights = &self.outputs[0][output];
        let mut total = 0i32;
        for index in 0..H {
            total = total.wrapping_add(i32::from(sum[index].max(0)) * i32::from(weights[index]));
        }
        total
    }

    #[inline(always)]
    fn best_label(&self, sum: &[i16; H]) -> usize {
        let mut best = (i32::MIN, 0);
        for label in 0..OUTPUTS - 1 {
            let score = self.output(sum, label + 1);
            best = std::hint::select_unpredictable(score > best.0, (score, label), best);
        }
        best.1
    }
}

/// A network with the buffers to judge by it.
pub(super) struct NetworkJudge<const H: usize> {
    network: Network<H>,
    heads: Vec<[i16; H]>,
    question: [i16; H],
    offers: Vec<[i16; H]>,
}

impl<const H: usize> NetworkJudge<H> {
    pub fn new(network: Network<H>) -> NetworkJudge<H> {
        NetworkJudge { network, heads: Vec::new(), question: [0; H], offers: Vec::new() }
    }
}

impl<const H: usize> Judge for NetworkJudge<H> {
    #[inline(always)]
    fn begin(&mut self) {
        self.heads.clear();
    }

    #[inline(always)]
    fn describe(&mut self, features: &Features) {
        self.heads.push(self.network.add([0; H], features));
    }

    #[inline(always)]
    fn ask(&mut self, _: usize, features: &Features) {
        self.question = self.network.add([0; H], features);
        self.offers.clear();
    }

    #[inline(always)]
    fn offer(&mut self, head: usize, features: &Features) {
        let mut sum = self.question;
        if let Some(head) = self.heads.get(head) {
            for index in 0..H {
                sum[index] = sum[index].wrapping_add(head[index]);
            }
        }
        self.offers.push(self.network.add(sum, features));
    }

    #[inline(always)]
    fn decide(&mut self) -> Decision {
        /// A lead of this many nats over the runner-up is right about 97 times in 100.
        const SURE_LEAD: f32 = 2.0;
        let (mut offer, mut best, mut second) = (0, i32::MIN, i32::MIN);
        for (index, sum) in self.offers.iter().enumerate() {
            let score = self.network.output(sum, 0);
            second = second.max(score.min(best));
            (offer, best) = std::hint::select_unpredictable(score > best, (index, score), (offer, best));
        }
        let sure = best.saturating_sub(second) >= (SURE_LEAD * ROW_SCALE * OUTPUT_SCALE) as i32;
        Decision { offer, label: self.network.best_label(&self.offers[offer]), sure }
    }

    #[inline(always)]
    fn label(&mut self, _: usize, features: &Features) -> usize {
        self.network.best_label(&self.network.add([0; H], features))
    }
}
