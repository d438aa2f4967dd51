//! Fits and evaluates the anaphora resolver, with the 2004 paper's algorithm as its baseline.

mod baseline;
mod evaluate;
mod example;
mod fit;
mod gold;
mod loss;
mod optimizer;
mod pronouns;
mod score;
mod tagged;
mod vectors;

use anyhow::Result;
use tsugi_analyze::analyzer::Analyzer;
use tsugi_input::Source;
pub use tsugi_resolve::Vectors;
use tsugi_resolve::{KIND, Knowledge, Passage, Role, VERSION};
use tsugi_store::{KnowledgeBase, model::ModelWriter};

use self::example::Example;
pub use self::{
    evaluate::{Order, Report, evaluate},
    score::{Counts, Scores},
    vectors::learn_vectors,
};

/// The roles whose antecedents the 2004 algorithm searches for.
const SEARCHED: [Role; 5] = [Role::Ga, Role::Wo, Role::Ni, Role::Bridging, Role::Coreference];

/// What a resolver is trained on.
pub struct Training<'a> {
    /// KNP files with relevance tags.
    pub tagged: &'a [Source],
    /// Pronoun problems in the layout of the Japanese Winograd Schema Challenge.
    pub pronouns: &'a [Source],
    /// The word vectors, from [`learn_vectors`] or from another model.
    pub vectors: Vectors,
    /// The knowledge bases that give frames and events.
    pub bases: Vec<KnowledgeBase>,
    /// The number of passes over the data.
    pub epochs: usize,
}

/// The file of a resolver model. `report` is told the number and the mean loss of each pass.
pub fn train(training: Training, analyzer: &Analyzer, report: impl FnMut(usize, f32)) -> Result<Vec<u8>> {
    let mut writer = ModelWriter::new(KIND, VERSION);
    training.vectors.copy_to(&mut writer);
    let mut knowledge = Knowledge::new(training.bases, training.vectors);
    let mut examples = Vec::new();
    tagged::read(training.tagged, analyzer, |sentences| {
        let passage = Passage::new(sentences, &mut knowledge)?;
        examples.push(Example::tagged(sentences, passage));
        Ok(())
    })?;
    baseline::fit(&examples).write(&mut writer);
    let tagged = examples.len();
    for source in training.pronouns {
        examples.extend(pronouns::read(source, &mut analyzer.worker(), &mut knowledge)?);
    }
    let mut fitted = fit::fit(&examples, training.epochs, report);
    fitted.weights[fitted.layout.continuity.range()].copy_from_slice(&pronouns::continuity(&examples[tagged..]));
    writer.add("features.index", fitted.features.slots());
    writer.add("weights", &fitted.weights);
    Ok(writer.finish())
}
