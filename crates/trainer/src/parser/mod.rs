//! Fits and measures the analyser: lexicon, tagger, chunker and parser.

mod descent;
mod evaluate;
mod juman;
mod kana;
mod layout;
mod oracle;
mod prior;
mod register;
mod stock;
mod survey;
mod tagger;
mod treebank;
mod variants;

use std::path::Path;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use tsugi_analyze::{
    Sentence,
    analyzer::{
        Analyzer, KIND, VERSION, Words, chunker, lattice::Lattice, lexicon::Lexicon, parser, phrases,
        preferences::Preferences, register::level,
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
    treebank::Treebank,
};
use crate::random::Random;

/// Where the lexicon comes from.
pub enum Base<'a> {
    /// A parser model, whose counts from raw text are kept too.
    Model(&'a Model),
    /// A folder with the sources of the JUMAN lexicon for MeCab.
    Juman(&'a Path),
}

/// Text without labels.
#[derive(Default)]
pub struct RawText {
    /// Text that is spelled as people write today.
    pub modern: Vec<Source>,
    /// Older text, which has no say in how words are spelled.
    pub dated: Vec<Source>,
}

/// The three networks, and the model of the register.
#[derive(Default)]
struct Networks {
    register: Vec<i16>,
    chunker: Fitted<{ chunker::WIDTH }>,
    parser: Fitted<{ parser::WIDTH }>,
    phrases: Fitted<{ phrases::WIDTH }>,
}

/// Fits a parser model to a treebank, and gives the file's bytes. `report` is told each step as it starts.
///
/// Spellings, senses, word classes and attachment preferences are counted afresh if there is raw `text`.
pub fn train(treebank: &Treebank, base: Base, text: &RawText, report: &dyn Fn(&str)) -> Result<Vec<u8>> {
    ensure!(treebank.sentences.iter().any(|sentence| sentence.bunsetsu.len() > 1), "the data holds no dependencies");
    report("reading the lexicon");
    let mut stock = match base {
        Base::Model(model) => Stock::from_model(model)?,
        Base::Juman(folder) => juman::read(folder)?,
    };
    if !(text.modern.is_empty() && text.dated.is_empty()) {
        report("fitting a first model");
        stock.forget_text();
        let first = Analyzer::new(&open(fit(&mut stock, treebank, Effort::Draft)?)?)?;
        report("parsing the raw text");
        let mut survey = Survey::default();
        text.modern.iter().try_for_each(|source| survey.add(&first, source, true))?;
        text.dated.iter().try_for_each(|source| survey.add(&first, source, false))?;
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

fn fit(stock: &mut Stock, treebank: &Treebank, effort: Effort) -> Result<ModelWriter> {
    let (layout, costs, tagged) = fit_tagger(stock, &treebank.sentences, effort)?;
    let untrained = open(writer(stock, &layout, &costs, &Networks::default())?)?;
    let networks = fit_networks(&lessons(&untrained, treebank, &tagged)?, effort);
    writer(stock, &layout, &costs, &networks)
}

/// Gives the entries, their costs, and the treebank's sentences as the parser should learn from them.
fn fit_tagger(stock: &mut Stock, treebank: &[Sentence], effort: Effort) -> Result<(Layout, Folded, Vec<Example>)> {
    let documents = knp::documents(treebank).enumerate();
    let sentences: Vec<_> =
        documents.flat_map(|(number, document)| document.iter().map(move |it| (number, it))).collect();
    let usages = stock.add_treebank(&sentences);
    stock.number_words(&usages);
    let layout = Layout::new(stock, &usages);
    let lexicon = Lexicon::new(&open(lexicon_writer(stock, &layout, &[])?)?)?;
    let tagger = Tagger::new(stock, &layout, &lexicon);
    let example = |lattice: &mut _, &(document, sentence): &_| tagger.example(stock, document, sentence, lattice);
    let mut examples: Vec<Example> = sentences.par_iter().map_init(Lattice::default, example).collect();
    let (mut random, mut lattice) = (Random::new(5), Lattice::default());
    let respelled = sentences
        .iter()
        .step_by(2)
        .filter_map(|&(document, sentence)| Some((document, kana::respelled(sentence, stock, &mut random)?)));
    let respelled: Vec<Example> =
        respelled.map(|(document, sentence)| tagger.example(stock, document, &sentence, &mut lattice)).collect();
    let costs = tagger.fold(&tagger.fit(examples.iter().chain(&respelled).collect()));
    if effort == Effort::Full {
        jackknife(&tagger, &mut examples);
    }
    Ok((layout, costs, examples))
}

/// Tags each sentence by a tagger that has not seen its document, so that the parser learns to live with its errors.
fn jackknife(tagger: &Tagger, examples: &mut [Example]) {
    const FOLDS: usize = 4;
    let others = |fold| examples.iter().filter(|example| example.document % FOLDS != fold).collect();
    let weights: Vec<_> = (0..FOLDS).into_par_iter().map(|fold| tagger.fit(others(fold))).collect();
    examples.par_iter_mut().for_each_init(Lattice::default, |lattice, example| {
        example.path = tagger.tag(&weights[example.document % FOLDS], example, lattice);
    });
}

fn lessons(model: &Model, treebank: &Treebank, examples: &[Example]) -> Result<Lessons> {
    const FOLDS: usize = 5;
    let (analyzer, preferences) = (Analyzer::new(model)?, Preferences::new(model)?);
    let mut words = Words::default();
    let tag = |(gold, example): (&Sentence, &Example)| {
        let mut tagged = Sentence { text: gold.text.clone(), ..Sentence::default() };
        words.fill(&analyzer, &example.chars, &example.path, &mut tagged);
        (tagged, words.tokens.clone())
    };
    let (tagged, tokens): (Vec<_>, Vec<_>) = treebank.sentences.iter().zip(examples).map(tag).unzip();
    let fold = |at: usize| examples[at].document % FOLDS;
    let register_without = |left_out: usize| {
        let kept = (0..tokens.len()).filter(|&at| fold(at) != left_out);
        register::fit(kept.map(|at| (&tokens[at][..], at < treebank.in_first_file)).collect())
    };
    let registers: Vec<_> = (0..FOLDS).map(register_without).collect();
    let mut lessons = Lessons { register: register_without(FOLDS), ..Lessons::default() };
    for (at, (gold, mut tagged)) in treebank.sentences.iter().zip(tagged).enumerate() {
        lessons.add(gold, &mut tagged, &tokens[at], level(&registers[fold(at)], &tokens[at]), &preferences);
    }
    Ok(lessons)
}

fn fit_networks(lessons: &Lessons, effort: Effort) -> Networks {
    let schedule =
        |epochs, rate, dropout| Schedule { epochs: if effort == Effort::Draft { 4 } else { epochs }, rate, dropout };
    let (parser, (chunker, phrases)) = rayon::join(
        || Fitted::new(&lessons.parser, schedule(10, 0.02, [25, 50])),
        || {
            let chunker = Fitted::new(&lessons.chunker, schedule(10, 0.03, [25, 25]));
            (chunker, Fitted::new(&lessons.phrases, schedule(8, 0.03, [25, 25])))
        },
    );
    Networks { register: lessons.register.clone(), chunker, parser, phrases }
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
    Lexicon::write(&[&stock.headwords[..], &layout.stand_ins].concat(), &entries, &stock.endings, &mut writer)?;
    Ok(writer)
}

fn writer(stock: &Stock, layout: &Layout, costs: &Folded, networks: &Networks) -> Result<ModelWriter> {
    let mut writer = lexicon_writer(stock, layout, &costs.words)?;
    costs.write(&mut writer);
    stock.prior.write(&mut writer);
    Preferences::write(&stock.preferences, &mut writer);
    writer.add("register", &networks.register);
    networks.chunker.write("chunker", &mut writer);
    networks.parser.write("parser", &mut writer);
    networks.phrases.write("phrases", &mut writer);
    Ok(writer)
}
