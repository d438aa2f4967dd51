//! Table 7 of the paper by cross-validation, and the score of a finished model on pairs that it has not seen.

use std::{collections::BTreeMap, fmt};

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde::Serialize;
use strum::VariantArray;
use tsugi_core::{Configuration, Link};
use tsugi_extract::{
    Extractor, Method,
    models::{
        SAME_SUBJECT,
        features::Question,
        paper::{Candidates, Feature},
    },
};

use super::{
    Coverage, Idf, Labelled,
    data::Example,
    maxent::{self, Variant},
    network,
    tally::{Score, Tally},
};
use crate::random::Random;

const FOLDS: usize = 5;
const RESAMPLES: usize = 1000;
const ALL: Configuration = Configuration(!0);
const OTHERS: Configuration = Configuration(!SAME_SUBJECT.0);

/// The seven features of table 6.
const ABLATIONS: [(&str, &[Feature]); 7] = [
    ("configuration", &[Feature::Configuration]),
    ("post-predicate", &[Feature::PostPredicate]),
    ("core", &[Feature::FirstCore, Feature::SecondCore]),
    ("similarity", &[Feature::Similarity]),
    ("normalized similarity", &[Feature::FirstNormalizedSimilarity, Feature::SecondNormalizedSimilarity]),
    ("conflict", &[Feature::Conflict]),
    ("context", &[Feature::Context]),
];

/// The scores of some methods on the same pairs. It prints as tables.
#[derive(Clone, Debug, Serialize)]
pub struct Evaluation {
    /// The number of folds, or none for a finished model.
    pub folds: Option<usize>,
    /// What the frames cover.
    pub coverage: Coverage,
    /// A row for each method.
    pub methods: Vec<Row>,
    /// The joint model without each of its features.
    pub ablations: Vec<Row>,
    /// For a finished model, the mean gap between `probability` and the share of right answers, over ten bins.
    pub calibration_error: Option<f64>,
}

/// The scores of one method.
#[derive(Clone, Debug, Serialize)]
pub struct Row {
    /// The method, or the feature that is left out.
    pub name: String,
    /// Its score on all links.
    #[serde(flatten)]
    pub score: Score,
    /// The 95% interval of that F1, by resampling documents.
    pub interval: [f64; 2],
    /// Its score on the links other than `g-g`.
    pub other_links: Score,
    /// The 95% interval of that F1.
    pub other_interval: [f64; 2],
    /// The share of pairs whose whole configuration is right.
    pub exact: f64,
    /// Its score on each link.
    pub links: Vec<LinkScore>,
}

/// The score on one link.
#[derive(Clone, Debug, Serialize)]
pub struct LinkScore {
    /// The link.
    pub link: Link,
    /// How many labels require it.
    pub labelled: u32,
    /// The score.
    #[serde(flatten)]
    pub score: Score,
}

impl Row {
    fn new(name: impl ToString, data: &Labelled, answers: &[Configuration]) -> Row {
        let pairs = || data.examples.iter().zip(answers.iter().copied());
        let scored = |counted| {
            let mut documents = BTreeMap::<u64, Tally>::new();
            for (example, answer) in pairs() {
                let sum = documents.entry(example.group).or_default();
                *sum = *sum + Tally::new(&example.label, answer, counted);
            }
            let documents: Vec<_> = documents.into_values().collect();
            (documents.iter().copied().sum::<Tally>().score(), interval(&documents))
        };
        let ((score, interval), (other_links, other_interval)) = (scored(ALL), scored(OTHERS));
        let links = Link::all().map(|link| {
            let counted = Configuration::default().with(link);
            let tally = |answer, example: &Example| Tally::new(&example.label, answer, counted);
            LinkScore {
                link,
                labelled: pairs().map(|(example, _)| tally(Configuration::default(), example).wanted).sum(),
                score: pairs().map(|(example, answer)| tally(answer, example)).sum::<Tally>().score(),
            }
        });
        let exact =
            pairs().filter(|(example, answer)| example.gold.contains(answer)).count() as f64 / answers.len() as f64;
        Row { name: name.to_string(), score, interval, other_links, other_interval, exact, links: links.collect() }
    }
}

fn interval(documents: &[Tally]) -> [f64; 2] {
    let mut random = Random::new(1);
    let mut resample =
        || documents.iter().map(|_| documents[(random.bits() % documents.len() as u64) as usize]).sum::<Tally>();
    let mut scores: Vec<_> = (0..RESAMPLES).map(|_| resample().score().f1).collect();
    scores.sort_by(f64::total_cmp);
    [scores[RESAMPLES / 40], scores[RESAMPLES - 1 - RESAMPLES / 40]]
}

/// Scores a finished model, beside always answering `g-g`.
pub fn held_out(data: &Labelled, extractor: &Extractor) -> Result<Evaluation> {
    ensure!(!data.examples.is_empty(), "there are no labelled pairs to score");
    let answers: Vec<_> = data.examples.par_iter().map(|example| extractor.answer(&example.evidence)).collect();
    let mut gaps = [0.0; 10];
    for (example, answer) in data.examples.iter().zip(&answers) {
        let bin = ((answer.probability * 10.0) as usize).min(9);
        gaps[bin] += f64::from(answer.probability) - f64::from(example.gold.contains(&answer.shared));
    }
    let shared: Vec<_> = answers.iter().map(|answer| answer.shared).collect();
    Ok(Evaluation {
        folds: None,
        coverage: data.coverage(),
        methods: vec![
            Row::new(Method::Majority, data, &vec![SAME_SUBJECT; shared.len()]),
            Row::new(extractor.method(), data, &shared),
        ],
        ablations: Vec::new(),
        calibration_error: Some(gaps.iter().map(|gap| gap.abs()).sum::<f64>() / shared.len() as f64),
    })
}

/// Trains and scores every method, or only one, by five-fold cross-validation with documents kept together.
/// Where the joint model is among them, each of its features is also left out in turn.
pub fn cross_validate(data: &Labelled, only: Option<Method>) -> Result<Evaluation> {
    let folds = Folds::new(data)?;
    let idf = Idf::new(data);
    let (mut methods, mut ablations) = (Vec::new(), Vec::new());
    for &method in
        Method::VARIANTS.iter().filter(|&&method| method == Method::Majority || only.is_none_or(|only| only == method))
    {
        let variant = match method {
            Method::Similarity => Variant::Similarity,
            Method::Joint => Variant::Joint,
            Method::Combined => Variant::Combined,
            Method::Majority => {
                methods.push(Row::new(method, data, &vec![SAME_SUBJECT; data.examples.len()]));
                continue;
            }
            Method::Network => {
                methods.push(Row::new(method, data, &folds.network()?));
                continue;
            }
        };
        let candidates = variant.candidates(data, &idf);
        methods.push(Row::new(method, data, &folds.maxent(&candidates, &variant.features())?));
        for (name, left_out) in ABLATIONS.into_iter().filter(|_| method == Method::Joint) {
            let mut features = variant.features();
            features.retain(|feature| !left_out.contains(feature));
            ablations.push(Row::new(name, data, &folds.maxent(&candidates, &features)?));
        }
    }
    Ok(Evaluation { folds: Some(FOLDS), coverage: data.coverage(), methods, ablations, calibration_error: None })
}

struct Folds<'a> {
    data: &'a Labelled,
    /// The fold of each example.
    folds: Vec<usize>,
    /// That of each derived example, which stays with its document.
    derived: Vec<usize>,
}

impl<'a> Folds<'a> {
    fn new(data: &'a Labelled) -> Result<Folds<'a>> {
        let mut groups: Vec<_> = data.examples.iter().map(|example| example.group).collect();
        groups.sort_unstable();
        groups.dedup();
        ensure!(
            groups.len() >= FOLDS,
            "cross-validation needs pairs from {FOLDS} documents or more; --held-out scores the model in use"
        );
        let fold = |example: &Example| groups.partition_point(|&group| group < example.group) % FOLDS;
        let [folds, derived] = [&data.examples, &data.derived].map(|examples| examples.iter().map(fold).collect());
        Ok(Folds { data, folds, derived })
    }

    /// Has each example answered by a model that is fitted to the other folds.
    fn answers<M: Send>(
        &self,
        fit: impl Fn(usize, Vec<usize>) -> Result<M> + Sync,
        predict: impl Fn(&M, usize) -> Configuration,
    ) -> Result<Vec<Configuration>> {
        let others = |fold| (0..self.folds.len()).filter(|&example| self.folds[example] != fold).collect();
        let models: Vec<M> = (0..FOLDS).into_par_iter().map(|fold| fit(fold, others(fold))).collect::<Result<_>>()?;
        Ok(self.folds.iter().enumerate().map(|(example, &fold)| predict(&models[fold], example)).collect())
    }

    fn network(&self) -> Result<Vec<Configuration>> {
        let examples = &self.data.examples;
        self.answers(
            |fold, training| {
                let derived = self.data.derived.iter().zip(&self.derived).filter(|&(_, &own)| own != fold);
                let training =
                    training.iter().map(|&index| &examples[index]).chain(derived.map(|(example, _)| example));
                let training: Vec<_> = training.collect();
                let is_asked = |question| examples.iter().any(|example| example.evidence.question() == question);
                Ok(Question::ANSWERED.map(|question| is_asked(question).then(|| network::fit(&training, question))))
            },
            |networks, index| {
                let evidence = &examples[index].evidence;
                networks[evidence.question().network()].as_ref().map_or_default(|network| network.predict(evidence).0)
            },
        )
    }

    fn maxent(&self, candidates: &[Candidates], features: &[Feature]) -> Result<Vec<Configuration>> {
        let example = |index: usize| (&self.data.examples[index], &candidates[index]);
        self.answers(
            |_, training| maxent::fit(training.into_iter().map(example), features.to_vec()),
            |weights, index| candidates[index].predict(weights).0,
        )
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.folds {
            Some(folds) => writeln!(f, "{} pairs, {folds}-fold cross-validation", self.coverage.pairs)?,
            None => writeln!(f, "{} held-out pairs", self.coverage.pairs)?,
        }
        write_rows(f, "method", &self.methods)?;
        if !self.ablations.is_empty() {
            write_rows(f, "joint without", &self.ablations)?;
        }
        write!(f, "\nF1 by link  labelled")?;
        self.methods.iter().try_for_each(|row| write!(f, "{:>12}", row.name))?;
        for (index, LinkScore { link, labelled, .. }) in self.methods[0].links.iter().enumerate() {
            write!(f, "\n{link}{labelled:>17}")?;
            self.methods.iter().try_for_each(|row| write!(f, "{:>12.3}", row.links[index].score.f1))?;
        }
        writeln!(f)?;
        self.calibration_error.into_iter().try_for_each(|error| writeln!(f, "\ncalibration error {error:.3}"))
    }
}

fn write_rows(f: &mut fmt::Formatter<'_>, title: &str, rows: &[Row]) -> fmt::Result {
    writeln!(f, "\n{title:<22}precision  recall     F1  95% interval  other links  95% interval  exact")?;
    for Row { name, score: Score { precision, recall, f1 }, interval, other_links, other_interval, exact, .. } in rows {
        let [all, others] = [interval, other_interval].map(|[low, high]| format!("{low:.3}-{high:.3}"));
        writeln!(
            f,
            "{name:<22}{precision:>9.3}{recall:>8.3}{f1:>7.3}{all:>14}{:>13.3}{others:>14}{exact:>7.3}",
            other_links.f1
        )?;
    }
    Ok(())
}
