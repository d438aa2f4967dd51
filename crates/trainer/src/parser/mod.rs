//! Fits and measures the analyser: lexicon, tagger, chunker and parser.

mod descent;
mod evaluate;
mod juman;
mod layout;
mod oracle;
mod prior;
mod random;
mod stock;
mod survey;
mod tagger;
mod treebank;

use std::path::Path;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use tsugi_analyze::{
    Sentence,
    analyzer::{
        Analyzer, KIND, VERSION, Words, chunker, lattice::Lattice, lexicon::Lexicon, parser,
        phrases, preferences::Preferences,
    },
    format::knp,
};
use tsugi_input::Source;
use tsugi_store::{
    Bytes,
    model::{Model, ModelWriter},
};

use self::{
    descent::{Fitted, Schedule},
    layout::Layout,
    oracle::Lessons,
    stock::Stock,
    survey::Survey,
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
///
/// Spellings, senses, word classes and attachment preferences are counted afresh if there is raw `text`.
pub fn train(
    treebank: &[Sentence],
    base: Base,
    text: &[Source],
    report: &dyn Fn(&str),
) -> Result<Vec<u8>> {
    ensure!(
        treebank.iter().any(|sentence| sentence.bunsetsu.len() > 1),
        "the data holds no dependencies"
    );
    report("reading the lexicon");
    let mut stock = match base {
        Base::Model(model) => Stock::from_model(model)?,
        Base::Juman(folder) => juman::read(folder)?,
    };
    if !text.is_empty() {
        report("fitting a first model");
        stock.forget_text();
        let first = Analyzer::new(&open(fit(&mut stock, treebank, Effort::Draft)?)?)?;
        report("parsing the raw text");
        let pieces = text.iter().flat_map(|source| -> Box<dyn Iterator<Item = _> + Send> {
            match source.documents() {
                Ok(pieces) => Box::new(pieces.map(|piece| Ok(piece?.text))),
                Err(error) => Box::new(std::iter::once(Err(error))),
            }
        });
        let survey = Survey::of(&first, pieces)?;
        report("counting senses, classes and preferences");
        survey.inform(&mut stock);
    }
    report("fitting the tagger, chunker and parser");
    Ok(fit(&mut stock, treebank, Effort::Full)?.finish())
}

/// How much time a model is worth.
#[derive(Clone, Copy, PartialEq)]
enum Effort {
    /// It only parses the raw text.
    Draft,
    Full,
}

fn fit(stock: &mut Stock, treebank: &[Sentence], effort: Effort) -> Result<ModelWriter> {
    let (layout, costs, tagged) = fit_tagger(stock, treebank, effort)?;
    let untrained = open(writer(stock, &layout, &costs, &Networks::default())?)?;
    let networks = fit_networks(&lessons(&untrained, treebank, &tagged)?, effort);
    writer(stock, &layout, &costs, &networks)
}

/// Gives the entries, their costs, and the treebank's sentences as the parser should learn from them.
fn fit_tagger(
    stock: &mut Stock,
    treebank: &[Sentence],
    effort: Effort,
) -> Result<(Layout, Folded, Vec<Example>)> {
    let documents = knp::documents(treebank).enumerate();
    let sentences: Vec<_> = documents
        .flat_map(|(number, document)| document.iter().map(move |it| (number, it)))
        .collect();
    let usages = stock.add_treebank(&sentences);
    stock.number_words(&usages);
    let layout = Layout::new(stock, &usages);
    let lexicon = Lexicon::new(&open(lexicon_writer(stock, &layout, &[])?)?)?;
    let tagger = Tagger::new(stock, &layout, &lexicon);
    let example = |lattice: &mut _, &(document, sentence): &_| {
        tagger.example(stock, document, sentence, lattice)
    };
    let mut examples: Vec<Example> =
        sentences.par_iter().map_init(Lattice::default, example).collect();
    let costs = tagger.fold(&tagger.fit(examples.iter().collect()));
    if effort == Effort::Full && knob("FOLDS", 1.0) > 0.0 {
        jackknife(&tagger, &mut examples);
    }
    Ok((layout, costs, examples))
}

/// Tags each sentence by a tagger that has not seen its document, so that the parser learns to live with its errors.
fn jackknife(tagger: &Tagger, examples: &mut [Example]) {
    const FOLDS: usize = 4;
    let others =
        |fold| examples.iter().filter(|example| example.document % FOLDS != fold).collect();
    let weights: Vec<_> = (0..FOLDS).into_par_iter().map(|fold| tagger.fit(others(fold))).collect();
    examples.par_iter_mut().for_each_init(Lattice::default, |lattice, example| {
        example.path = tagger.tag(&weights[example.document % FOLDS], example, lattice);
    });
}

fn lessons(model: &Model, treebank: &[Sentence], examples: &[Example]) -> Result<Lessons> {
    let (analyzer, preferences) = (Analyzer::new(model)?, Preferences::new(model)?);
    let (mut lessons, mut words, mut tagged) =
        (Lessons::default(), Words::default(), Sentence::default());
    for (gold, example) in treebank.iter().zip(examples) {
        tagged.text.clone_from(&gold.text);
        words.fill(&analyzer, &example.chars, &example.path, &mut tagged);
        lessons.add(gold, &mut tagged, &words.tokens, &preferences);
    }
    Ok(lessons)
}

fn schedule(prefix: &str, effort: Effort) -> Schedule {
    let (epochs, rate, rows, units) = match prefix {
        "P" => (10.0, 0.02, 25.0, 50.0),
        "C" => (10.0, 0.03, 25.0, 25.0),
        _ => (8.0, 0.03, 25.0, 25.0),
    };
    let knob = |name, default| knob(&format!("{prefix}{name}"), default);
    Schedule {
        epochs: if effort == Effort::Draft { 4 } else { knob("E", epochs) as usize },
        rate: knob("R", rate),
        dropout: [knob("D", rows) as u8, knob("H", units) as u8],
    }
}

fn fit_networks(lessons: &Lessons, effort: Effort) -> Networks {
    let (parser, (chunker, phrases)) = rayon::join(
        || Fitted::new(&lessons.parser, schedule("P", effort)),
        || {
            (
                Fitted::new(&lessons.chunker, schedule("C", effort)),
                Fitted::new(&lessons.phrases, schedule("B", effort)),
            )
        },
    );
    Networks { chunker, parser, phrases }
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
