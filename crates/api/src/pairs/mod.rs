//! Shared arguments of a pair list, in its order and in constant memory.

pub(crate) mod cluster;
mod file;
mod labelled;
mod listed;
mod spool;
mod summary;

use std::io::Write;

use anyhow::Result;
pub use tsugi_extract::{Explanation, MOST_EXAMPLES, Method};
use tsugi_extract::{Extractor, Gatherer};
use tsugi_input::{ListedPair, Source};
use tsugi_store::{JsonLine, KnowledgeBase};

pub use self::{file::to_file, labelled::labelled, listed::Extracted, summary::Summary};
use crate::{Part, Progress, Toolkit, Unit};

/// About so many bytes of a list go to a thread at a time.
const BATCH_BYTES: usize = 64 << 10;

/// What to find out about each pair.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Options {
    /// A method to use in place of the model's own.
    pub method: Option<Method>,
    /// Whether to give the frames and features behind each answer.
    pub explain: bool,
    /// Whether an entry may hold support sentences, and nouns that only they have.
    pub examples: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options { method: None, explain: false, examples: true }
    }
}

/// The shared-argument model of a toolkit, with its frames.
pub fn extractor(toolkit: &Toolkit, method: Option<Method>) -> Result<Extractor> {
    let model = toolkit.parts().model(Part::Shared)?;
    let (analyzer, thesaurus) = (toolkit.analyzer()?.clone(), toolkit.thesaurus()?.clone());
    let extractor = Extractor::new(&model, analyzer, thesaurus, toolkit.frame_sources()?)?;
    let method = method.unwrap_or(extractor.method());
    Ok(extractor.with_method(method))
}

/// Answers listed pairs. Threads share it.
///
/// ```
/// use tsugi_api::{Toolkit, pairs::{Job, Options}};
/// let job = Job::new(&Toolkit::default(), Options::default())?;
/// let pair = tsugi_input::ListedPair { first: "本を買う".into(), second: "読む".into(), ..Default::default() };
/// assert_eq!(job.worker().extract(&pair)?.entry.shared.to_string(), "g-g w-w");
/// # anyhow::Ok(())
/// ```
pub struct Job {
    toolkit: Toolkit,
    extractor: Extractor,
    knowledge_base: KnowledgeBase,
    /// Whether the model and method are those that made the knowledge base.
    is_own_model: bool,
    options: Options,
}

/// A job with the buffers of one thread.
pub struct Worker<'a> {
    job: &'a Job,
    gatherer: Gatherer<'a>,
}

impl Job {
    /// Takes frames, and support for pairs that have none, from the toolkit's knowledge base.
    pub fn new(toolkit: &Toolkit, options: Options) -> Result<Job> {
        let extractor = extractor(toolkit, options.method)?;
        let knowledge_base = toolkit.knowledge_base()?.clone();
        let (meta, model) = (knowledge_base.meta()?, toolkit.parts().model(Part::Shared)?);
        let is_own_model = meta.models.get(model.kind()) == Some(&format!("{:016x}", model.fingerprint()))
            && meta
                .options
                .get("method")
                .map_or(options.method.is_none(), |used| *used == extractor.method().to_string());
        Ok(Job { extractor, knowledge_base, is_own_model, toolkit: toolkit.clone(), options })
    }

    /// The buffers for one thread.
    pub fn worker(&self) -> Worker<'_> {
        Worker { job: self, gatherer: self.extractor.gatherer() }
    }

    /// Writes an entry for each pair as JSON Lines, on the current rayon pool.
    pub fn write(
        &self,
        pairs: impl Iterator<Item = Result<ListedPair>> + Send,
        out: &mut dyn Write,
        progress: &dyn Progress,
    ) -> Result<Summary> {
        let mut summary = Summary::default();
        progress.stage("finding shared arguments", None, Unit::Items);
        tsugi_flow::ordered(
            batches(pairs),
            || self.worker(),
            |worker, batch| worker.json_lines(&batch),
            |(lines, part)| {
                out.write_all(&lines)?;
                progress.advance(summary.add(part))
            },
        )?;
        out.flush()?;
        Ok(summary)
    }
}

impl Worker<'_> {
    /// The entries of some pairs as JSON Lines.
    pub fn json_lines(&mut self, pairs: &[ListedPair]) -> Result<(Vec<u8>, Summary)> {
        let (mut lines, mut summary) = (Vec::with_capacity(pairs.len() * 400), Summary::default());
        for pair in pairs {
            let extracted = self.extract(pair)?;
            summary.count(&extracted);
            let line = JsonLine::new(&mut lines).field("id", &pair.id).entry(&extracted.entry, MOST_EXAMPLES);
            extracted.explanation.iter().fold(line, |line, explanation| line.field("explanation", explanation)).end();
        }
        Ok((lines, summary))
    }
}

/// The pairs of some lists, one list after another.
pub fn read(sources: &[Source]) -> impl Iterator<Item = Result<ListedPair>> + Send {
    sources.iter().flat_map(|source| {
        let (pairs, failure) =
            source.pairs().map_or_else(|error| (None, Some(Err(error))), |pairs| (Some(pairs), None));
        failure.into_iter().chain(pairs.into_iter().flatten())
    })
}

fn batches(pairs: impl Iterator<Item = Result<ListedPair>>) -> impl Iterator<Item = Result<Vec<ListedPair>>> {
    tsugi_flow::batches(pairs, BATCH_BYTES, |pair| {
        pair.id.json().len()
            + [&pair.first, &pair.second].into_iter().chain(&pair.support).map(|text| text.len() + 24).sum::<usize>()
    })
}
