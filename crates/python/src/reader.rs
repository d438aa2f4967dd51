//! A knowledge base with its models, and everything that can be asked of them.

use std::{io::Write, path::PathBuf};

use anyhow::{Context, ensure};
use pyo3::{prelude::*, pybacked::PyBackedStr};
use tsugi_api::{
    Parts, Progress, Toolkit, build, check_output, default_memory, describe,
    export::{self, as_printed},
    input::{self, Source},
    lookup::{Options, Role, Searcher},
    pairs, parse, resolve,
    score::Scorer,
    store::{EntryRef, KnowledgeBase},
};

use crate::{
    entry::{Entry, Found},
    error::Result,
    inputs::{Inputs, choice},
    job,
};

/// What a job printed, and its notes for the user.
type Output = (Vec<u8>, Vec<String>);

/// The base class of `tsugi.KnowledgeBase`. A look-up is too short to afford a call in Python around it.
#[pyclass(frozen, subclass, module = "tsugi._native")]
pub struct Reader {
    toolkit: Toolkit,
    /// The files that are in use, which no output may replace.
    files: Vec<PathBuf>,
}

impl Reader {
    #[inline]
    pub fn stored(&self, number: u64) -> Result<EntryRef<'_>> {
        Ok(self.toolkit.knowledge_base()?.entry(number)?.context("there is no such entry")?)
    }
}

/// Runs a job that reads inputs and prints.
fn print(
    py: Python,
    inputs: Inputs,
    threads: Option<usize>,
    job: impl FnOnce(&[Source], &mut dyn Write, &dyn Progress) -> anyhow::Result<()> + Send,
) -> Result<Output> {
    job::run(py, threads, |progress| {
        let (sources, mut out) = (inputs.sources()?, Vec::new());
        job(&sources, &mut out, progress)?;
        Ok((out, input::notes(&sources)))
    })
}

fn role(before: bool, then: Option<String>, noun: bool) -> anyhow::Result<Role> {
    ensure!(
        u8::from(before) + u8::from(then.is_some()) + u8::from(noun) < 2,
        "give one of before, then and noun at most"
    );
    Ok(match then {
        Some(second) => Role::Then(second),
        None if before => Role::Before,
        None if noun => Role::Noun,
        None => Role::After,
    })
}

#[pymethods]
#[expect(clippy::too_many_arguments, reason = "they are Python's keyword arguments")]
impl Reader {
    #[new]
    #[pyo3(signature = (path=None, *, models=Vec::new(), dictionary=None, backoff=true))]
    fn new(path: Option<PathBuf>, models: Vec<PathBuf>, dictionary: Option<PathBuf>, backoff: bool) -> Result<Reader> {
        let mut toolkit = Toolkit::new(Parts::with_models(&models)?).with_backoff(backoff);
        if let Some(path) = &path {
            toolkit = toolkit.with_knowledge_base(KnowledgeBase::open(path)?);
        }
        if let Some(path) = &dictionary {
            toolkit = toolkit.with_dictionary_file(path)?;
        }
        Ok(Reader { toolkit, files: models.into_iter().chain(path).chain(dictionary).collect() })
    }

    /// The entries that follow an event, best first. The query is whatever a person types.
    #[pyo3(signature = (
        query, *, before=false, then=None, noun=false, relation=None, shared_only=false, exact=false, sort="score",
        limit=10, examples=None,
    ))]
    fn lookup(
        this: &Bound<Self>,
        query: &str,
        before: bool,
        then: Option<String>,
        noun: bool,
        relation: Option<&str>,
        shared_only: bool,
        exact: bool,
        sort: &str,
        limit: usize,
        examples: Option<usize>,
    ) -> Result<Vec<Entry>> {
        let relation = relation.map(|name| choice("relation", name)).transpose()?;
        let options = Options {
            role: role(before, then, noun)?,
            relation,
            shared_only,
            exact,
            sort: choice("sort", sort)?,
            limit,
        };
        let mut searcher = Searcher::new(&this.get().toolkit)?;
        Ok(searcher.lookup(query, &options)?.iter().map(|hit| Entry::stored(this, hit.into(), examples)).collect())
    }

    #[pyo3(signature = (
        queries, threads, *, before=false, then=None, noun=false, relation=None, shared_only=false, exact=false,
        sort="score", limit=10, examples=None,
    ))]
    fn _lookup_many(
        this: &Bound<Self>,
        queries: Vec<PyBackedStr>,
        threads: Option<usize>,
        before: bool,
        then: Option<String>,
        noun: bool,
        relation: Option<&str>,
        shared_only: bool,
        exact: bool,
        sort: &str,
        limit: usize,
        examples: Option<usize>,
    ) -> Result<Vec<Vec<Entry>>> {
        let relation = relation.map(|name| choice("relation", name)).transpose()?;
        let options = Options {
            role: role(before, then, noun)?,
            relation,
            shared_only,
            exact,
            sort: choice("sort", sort)?,
            limit,
        };
        let toolkit = &this.get().toolkit;
        let answers = job::run(this.py(), threads, |progress| {
            job::map(
                &queries,
                progress,
                || Searcher::new(toolkit),
                |searcher, query| Ok(searcher.lookup(query, &options)?.iter().map(Found::from).collect::<Vec<_>>()),
            )
        })?;
        let entries = |found: Vec<Found>| found.into_iter().map(|found| Entry::stored(this, found, examples)).collect();
        Ok(answers.into_iter().map(entries).collect())
    }

    /// Events of the knowledge base that are near a query, and that something follows, or with `before` precedes.
    #[pyo3(signature = (query, *, before = false))]
    fn suggest(&self, query: &str, before: bool) -> Result<Vec<String>> {
        Ok(Searcher::new(&self.toolkit)?.suggest(query, if before { &Role::Before } else { &Role::After })?)
    }

    /// How strongly `second` follows `first`, for events or whole sentences, seen or not.
    fn score(&self, first: &str, second: &str) -> Result<f64> {
        Ok(as_printed(Scorer::new(&self.toolkit)?.score(first, second)?))
    }

    fn _score_many(&self, py: Python, pairs: Vec<[PyBackedStr; 2]>, threads: Option<usize>) -> Result<Vec<f64>> {
        job::run(py, threads, |progress| {
            job::map(
                &pairs,
                progress,
                || Scorer::new(&self.toolkit),
                |scorer, [first, second]| Ok(as_printed(scorer.score(first, second)?)),
            )
        })
    }

    /// Checks every byte of the file, and raises `Error` if it is damaged.
    fn verify(&self, py: Python) -> Result<()> {
        py.detach(|| Ok(self.toolkit.knowledge_base()?.verify()?))
    }

    fn __len__(&self) -> Result<usize> {
        Ok(self.toolkit.knowledge_base()?.len().try_into()?)
    }

    fn _entry(this: &Bound<Self>, number: u64, examples: Option<usize>) -> Entry {
        Entry::stored(this, Found { number, near: None }, examples)
    }

    fn _stats(&self) -> Result<String> {
        Ok(serde_json::to_string(&describe::Stats::of(self.toolkit.knowledge_base()?)?)?)
    }

    fn _frames(&self, word: &str) -> Result<String> {
        let frames = describe::frames(&self.toolkit, word)?.map(|found| found.frames);
        Ok(serde_json::to_string(&frames.unwrap_or_default())?)
    }

    fn _shared_arguments(&self, py: Python, inputs: Inputs, explain: bool, threads: Option<usize>) -> Result<Output> {
        print(py, inputs, threads, |sources, out, progress| {
            let job = pairs::Job::new(&self.toolkit, pairs::Options { explain, ..Default::default() })?;
            job.write(pairs::read(sources), out, progress).map(drop)
        })
    }

    fn _parse(&self, py: Python, inputs: Inputs, to: &str, threads: Option<usize>) -> Result<Output> {
        print(py, inputs, threads, |sources, out, progress| {
            parse::write(&self.toolkit, sources, choice("to", to)?, out, progress)
        })
    }

    fn _resolve(&self, py: Python, inputs: Inputs, to: &str, threads: Option<usize>) -> Result<Output> {
        print(py, inputs, threads, |sources, out, progress| {
            resolve::write(&self.toolkit, sources, choice("to", to)?, out, progress)
        })
    }

    fn _build(
        &self,
        py: Python,
        inputs: Inputs,
        output: PathBuf,
        work: Option<PathBuf>,
        min_support: Option<std::num::NonZeroU64>,
        examples: bool,
        memory: Option<usize>,
        threads: Option<usize>,
    ) -> Result<Vec<String>> {
        job::run(py, threads, |progress| {
            check_output(&output, &self.files)?;
            let (sources, mut settings) = (inputs.sources()?, build::Settings::default());
            settings.examples = examples;
            settings.min_support = min_support.map_or(settings.min_support, Into::into);
            let job = build::Job { toolkit: &self.toolkit, memory: memory.unwrap_or_else(default_memory), progress };
            let summary = job.build(&sources, &output, work.as_deref(), settings)?;
            Ok([input::notes(&sources), summary.notes].concat())
        })
    }

    fn _export(
        &self,
        py: Python,
        path: PathBuf,
        to: Option<&str>,
        min_count: Option<u64>,
        min_score: Option<f32>,
        relations: Vec<String>,
        shared_only: bool,
        examples: Option<usize>,
        no_frames: bool,
    ) -> Result<(u64, Option<&'static str>)> {
        job::run(py, Some(1), |progress| {
            check_output(&path, &self.files)?;
            let format = to.map(|name| choice("to", name)).transpose()?.or_else(|| export::Format::of(&path));
            let format = format.context("the file's extension names no format: give `to`")?;
            let relations = relations.iter().map(|name| choice("relation", name)).collect::<anyhow::Result<_>>()?;
            let options = export::Options { min_count, min_score, relations, shared_only, examples, no_frames };
            let summary = export::to_file(self.toolkit.knowledge_base()?, format, &options, &path, progress)?;
            Ok((summary.entries, summary.caveat))
        })
    }
}
