//! Fits and measures the analyser: lexicon, tagger, chunker and parser.

mod descent;
mod evaluate;
mod juman;
mod layout;
mod oracle;
mod prior;
mod random;
mod stock;
mod tagger;
mod treebank;

use std::path::Path;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use tsugi_analyze::{
    Sentence,
    analyzer::{
        Analyzer, KIND, VERSION, Words, chunker,
        lattice::{Lattice, Step},
        lexicon::Lexicon,
        parser, phrases,
        preferences::Preferences,
    },
    format::knp,
};
use tsugi_store::{
    Bytes,
    model::{Model, ModelWriter},
};

use self::{
    descent::{Fitted, Schedule},
    layout::Layout,
    oracle::Lessons,
    stock::Stock,
    tagger::{Example, Folded, Tagger},
};
pub use self::{
    evaluate::{Report, evaluate},
    treebank::read_treebank,
};

fn knob(name: &str, default: f32) -> f32 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap_or(default))
}

/// Where the lexicon comes from.
pub enum Base<'a> {
    /// A parser model, whose counts from raw text are kept too.
    Model(&'a Model),
    /// A folder with the sources of the JUMAN lexicon for MeCab.
    Juman(&'a Path),
}

/// The three networks.
#[derive(Default)]
struct Networks {
    chunker: Fitted<{ chunker::WIDTH }>,
    parser: Fitted<{ parser::WIDTH }>,
    phrases: Fitted<{ phrases::WIDTH }>,
}

/// Fits a parser model to a treebank, and gives the file's bytes. `report` is told each step as it starts.
pub fn train(treebank: &[Sentence], base: Base, report: &dyn Fn(&str)) -> Result<Vec<u8>> {
    ensure!(
        treebank.iter().any(|sentence| sentence.bunsetsu.len() > 1),
        "the data holds no dependencies"
    );
    report("reading the lexicon");
    let mut stock = match base {
        Base::Model(model) => Stock::from_model(model)?,
        Base::Juman(folder) => juman::read(folder)?,
    };
    let documents = knp::documents(treebank).enumerate();
    let sentences: Vec<_> = documents
        .flat_map(|(number, document)| document.iter().map(move |it| (number, it)))
        .collect();
    let usages = stock.add_treebank(&sentences);
    stock.number_words(&usages);
    let layout = Layout::new(&stock, &usages);

    report("fitting the tagger");
    let lexicon = Lexicon::new(&open(lexicon_writer(&stock, &layout, &[])?)?)?;
    let tagger = Tagger::new(&stock, &layout, &lexicon);
    let example = |lattice: &mut _, &(document, sentence): &_| {
        tagger.example(&stock, document, sentence, lattice)
    };
    let examples: Vec<Example> = sentences.par_iter().map_init(Lattice::default, example).collect();
    let (costs, paths) = rayon::join(
        || tagger.fold(&tagger.fit(examples.iter().collect())),
        || jackknife(&tagger, &examples),
    );

    report("fitting the chunker and parser");
    let untrained = open(writer(&stock, &layout, &costs, &Networks::default())?)?;
    let networks = fit_networks(&untrained, treebank, &examples, &paths)?;
    report("writing the model");
    Ok(writer(&stock, &layout, &costs, &networks)?.finish())
}

/// Tags each sentence by a tagger that has not seen its document, so that the parser learns to live with its errors.
fn jackknife(tagger: &Tagger, examples: &[Example]) -> Vec<Vec<Step>> {
    let folds = knob("FOLDS", 4.0) as usize;
    if folds == 0 {
        return examples.iter().map(|example| example.path.clone()).collect();
    }
    let others =
        |fold| examples.iter().filter(|example| example.document % folds != fold).collect();
    let weights: Vec<_> = (0..folds).into_par_iter().map(|fold| tagger.fit(others(fold))).collect();
    let tag = |lattice: &mut _, example: &Example| {
        tagger.tag(&weights[example.document % folds], example, lattice)
    };
    examples.par_iter().map_init(Lattice::default, tag).collect()
}

fn fit_networks(
    model: &Model,
    treebank: &[Sentence],
    examples: &[Example],
    paths: &[Vec<Step>],
) -> Result<Networks> {
    let (analyzer, preferences) = (Analyzer::new(model)?, Preferences::new(model)?);
    let (mut lessons, mut words, mut tagged) =
        (Lessons::default(), Words::default(), Sentence::default());
    for ((gold, example), path) in treebank.iter().zip(examples).zip(paths) {
        tagged.text.clone_from(&gold.text);
        words.fill(&analyzer, &example.chars, path, &mut tagged);
        lessons.add(gold, &mut tagged, &words.tokens, &preferences);
    }
    let schedule = |prefix: &str, epochs, rate, rows, units| {
        let knob = |name, default| knob(&format!("{prefix}{name}"), default);
        Schedule {
            epochs: knob("E", epochs) as usize,
            rate: knob("R", rate),
            dropout: [knob("D", rows) as u8, knob("H", units) as u8],
        }
    };
    let (parser, (chunker, phrases)) = rayon::join(
        || Fitted::new(&lessons.parser, schedule("P", 10.0, 0.02, 25.0, 50.0)),
        || {
            (
                Fitted::new(&lessons.chunker, schedule("C", 10.0, 0.03, 25.0, 25.0)),
                Fitted::new(&lessons.phrases, schedule("B", 8.0, 0.03, 25.0, 25.0)),
            )
        },
    );
    Ok(Networks { chunker, parser, phrases })
}

fn open(writer: ModelWriter) -> Result<Model> {
    Ok(Model::new(Bytes::copy_of("the model in training", &writer.finish()))?)
}

fn lexicon_writer(stock: &Stock, layout: &Layout, costs: &[i16]) -> Result<ModelWriter> {
    let mut entries = layout.entries.clone();
    for ((_, entry), &cost) in entries.iter_mut().zip(costs) {
        entry.cost = cost;
    }
    let mut writer = ModelWriter::new(KIND, VERSION);
    Lexicon::write(
        &[&stock.headwords[..], &layout.stand_ins].concat(),
        &entries,
        &stock.endings,
        &mut writer,
    )?;
    Ok(writer)
}

fn writer(
    stock: &Stock,
    layout: &Layout,
    costs: &Folded,
    networks: &Networks,
) -> Result<ModelWriter> {
    let mut writer = lexicon_writer(stock, layout, &costs.words)?;
    costs.write(&mut writer);
    stock.prior.write(&mut writer);
    Preferences::write(&stock.preferences, &mut writer);
    networks.chunker.write("chunker", &mut writer);
    networks.parser.write("parser", &mut writer);
    networks.phrases.write("phrases", &mut writer);
    Ok(writer)
}
