//! Measures a resolver, its ablation and the 2004 algorithm on a tagged corpus.

use anyhow::Result;
use serde::Serialize;
use tsugi_analyze::{Sentence, analyzer::Analyzer};
use tsugi_input::Source;
use tsugi_resolve::{Answer, FIRST, Passage, Resolver, paper::Baseline};
use tsugi_store::{KnowledgeBase, model::Model};

use super::{SEARCHED, Scores, example::Example, tagged};

/// The result of an evaluation.
#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// The number of sentences.
    pub sentences: usize,
    /// The resolver, on the corpus's own words, phrases and dependencies.
    pub resolver: Scores,
    /// The same, with no knowledge of which events follow which.
    pub without_events: Scores,
    /// The resolver on the corpus's text, as the analyser parses it.
    pub raw_text: Scores,
    /// The algorithm of the 2004 paper, on the corpus's own analysis.
    pub paper: Scores,
    /// The order in which that algorithm searches.
    pub orders: Vec<Order>,
}

/// The learned order of location classes for one role.
#[derive(Debug, Serialize)]
pub struct Order {
    /// The `type` of the role's relevance tag.
    pub role: &'static str,
    /// The classes, the likeliest first.
    pub locations: Vec<&'static str>,
}

/// Measures a resolver model on KNP files with relevance tags.
pub fn evaluate(sources: &[Source], model: &Model, bases: Vec<KnowledgeBase>, analyzer: &Analyzer) -> Result<Report> {
    let mut worker = Resolver::new(model, bases)?.worker();
    let baseline = Baseline::new(model)?;
    let mut parser = analyzer.worker();
    let order =
        |role| Order { locations: baseline.order(role).into_iter().map(Into::into).collect(), role: role.name() };
    let mut report = Report { orders: SEARCHED.map(order).into(), ..Report::default() };
    tagged::read(sources, analyzer, |sentences| {
        report.sentences += sentences.len();
        let passage = worker.passage(sentences)?;
        let mut example = Example::tagged(sentences, passage);
        report.resolver.add(sentences, &example, &worker.resolve(&example.passage));
        report.paper.add(sentences, &example, &baseline.resolve(&example.passage));

        let mut parsed = vec![Sentence::default(); sentences.len()];
        sentences.iter().zip(&mut parsed).for_each(|(gold, own)| parser.parse(&gold.text, own));
        let own = worker.passage(&parsed)?;
        let positions = align(&own, &parsed, &example.passage, sentences);
        let carry = |answer: Answer| Answer {
            anaphor: positions[answer.anaphor],
            antecedent: positions[answer.antecedent],
            ..answer
        };
        let answers: Vec<_> = worker.resolve(&own).into_iter().map(carry).collect();
        report.raw_text.add(sentences, &example, &answers);

        example.passage.forget_events();
        report.without_events.add(sentences, &example, &worker.resolve(&example.passage));
        Ok(())
    })?;
    Ok(report)
}

/// For each phrase of one analysis, the phrase of another that holds the last character of its head.
fn align(own: &Passage, parsed: &[Sentence], gold: &Passage, sentences: &[Sentence]) -> Vec<usize> {
    let text = own.phrases[FIRST..].iter().map(|phrase| {
        let end = parsed[phrase.sentence].words[phrase.shape.head].bytes.end;
        let sentence = &sentences[phrase.sentence];
        let started = sentence.phrases.partition_point(|other| sentence.words[other.words.start].bytes.start < end);
        gold.sentences[phrase.sentence].start + started.saturating_sub(1)
    });
    (0..FIRST).chain(text).collect()
}
