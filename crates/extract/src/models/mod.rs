//! The models that find shared arguments, and the file that holds their weights.

pub mod features;
pub mod network;
pub mod paper;

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};
use strum::{Display, EnumString, FromRepr, VariantArray};
use tsugi_core::Configuration;
use tsugi_store::model::{Model, ModelWriter, Section};

use self::{
    features::Question,
    network::{HIDDEN, Index, Network, PackedRow, Row},
    paper::Table,
};
use crate::matching::PerLink;

const KIND: &str = "shared";
const VERSION: u32 = 3;

/// The link that most pairs have.
pub const SAME_SUBJECT: Configuration = Configuration(1);

/// A way to find shared arguments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString, FromRepr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[repr(u32)]
pub enum Method {
    /// The paper's first baseline: always `g-g`.
    #[strum(to_string = "g-g")]
    Majority,
    /// Its second baseline: Kohama's model, which knows only how similar two slots are.
    Similarity,
    /// Its joint model of the configuration and one frame for each predicate.
    Joint,
    /// Its model of the configuration under combined frames.
    Combined,
    /// The network over richer features.
    #[default]
    Network,
}

/// The weights that have a fixed size.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Parameters {
    /// The [`Method`] to use unless another is asked for.
    pub method: u32,
    /// How often `g-g` alone is right.
    pub majority: f32,
    /// The weights of the slot-similarity baseline.
    pub similarity: Table,
    /// The weights of the joint model.
    pub joint: Table,
    /// The weights of the combined-frame model.
    pub combined: Table,
    /// The inverse document frequency of a word that is not listed.
    pub rare_idf: f32,
    /// The networks for what is typical and for one occurrence.
    pub networks: [NetworkParameters; 2],
}

/// The weights of a network, other than the rows of its features.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct NetworkParameters {
    /// The row of each link.
    pub biases: PerLink<Row>,
    /// The output weights.
    pub outputs: PerLink<[f32; HIDDEN]>,
    /// The slope and intercept that correct the log odds of an answer.
    pub calibration: [f32; 2],
}

/// The sections that hold each network's keys and rows.
const SECTIONS: [[&str; 2]; 2] = [["typical-keys", "typical-rows"], ["occurrence-keys", "occurrence-rows"]];

/// The file of a model with these parameters, each network's rows by feature key, and inverse document frequencies
/// by word key.
pub fn write(parameters: &Parameters, rows: &[Vec<(u32, Row)>; 2], idf: &[(u32, f32)]) -> Vec<u8> {
    let mut writer = ModelWriter::new(KIND, VERSION);
    writer.add("parameters", &[*parameters]);
    for (rows, sections) in rows.iter().zip(SECTIONS) {
        let (keys, rows): (Vec<_>, Vec<_>) = rows.iter().map(|(key, row)| (*key, PackedRow::new(row))).unzip();
        writer.add(sections[0], &Index::table(&keys));
        writer.add(sections[1], &rows);
    }
    let (keys, idf): (Vec<_>, Vec<_>) = idf.iter().copied().unzip();
    writer.add("words", &Index::table(&keys));
    writer.add("idf", &idf);
    writer.finish()
}

/// A model file, read in place.
pub(crate) struct Weights {
    parameters: Section<Parameters>,
    keys: [Section<[u32; 2]>; 2],
    rows: [Section<PackedRow>; 2],
    words: Section<[u32; 2]>,
    idf: Section<f32>,
}

impl Weights {
    pub fn new(model: &Model) -> Result<Weights> {
        model.require(KIND, VERSION)?;
        let parameters = model.section("parameters")?;
        ensure!(parameters.len() == 1, "the shared model has no parameters");
        Ok(Weights {
            parameters,
            keys: [model.section(SECTIONS[0][0])?, model.section(SECTIONS[1][0])?],
            rows: [model.section(SECTIONS[0][1])?, model.section(SECTIONS[1][1])?],
            words: model.section("words")?,
            idf: model.section("idf")?,
        })
    }

    pub fn parameters(&self) -> &Parameters {
        &self.parameters[0]
    }

    pub fn method(&self) -> Result<Method> {
        Method::from_repr(self.parameters().method).context("the shared model names an unknown method")
    }

    /// The network that answers a question, with its calibration.
    pub fn network(&self, question: Question) -> (Network<'_, PackedRow>, [f32; 2]) {
        let number = question.network();
        let NetworkParameters { biases, outputs, calibration } = &self.parameters().networks[number];
        (Network { index: Index(&self.keys[number]), rows: &self.rows[number], biases, outputs }, *calibration)
    }

    pub fn idf(&self, word: u32) -> f32 {
        let listed = Index(&self.words).row(word).and_then(|row| self.idf.get(row));
        listed.copied().unwrap_or(self.parameters().rare_idf)
    }
}

/// The log odds of a probability, kept finite.
pub fn log_odds(probability: f64) -> f64 {
    let probability = probability.clamp(1e-4, 1.0 - 1e-4);
    libm::log(probability / (1.0 - probability))
}

/// A probability corrected by Platt's method.
pub fn calibrate(probability: f64, [slope, intercept]: [f32; 2]) -> f64 {
    1.0 / (1.0 + libm::exp(-f64::from(slope) * log_odds(probability) - f64::from(intercept)))
}
