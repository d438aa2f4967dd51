//! The models and knowledge bases that a job works with, each opened when it is first needed.

use std::{path::Path, sync::OnceLock};

use anyhow::{Context, Result};
use tsugi_analyze::analyzer::Analyzer;
use tsugi_input::Source;
use tsugi_store::KnowledgeBase;
use tsugi_thesaurus::Thesaurus;

use crate::{Part, Parts};

/// What every query and job starts from. The default has the built-in models and the starter. Threads share one.
///
/// ```
/// let toolkit = tsugi_api::Toolkit::default();
/// assert!(!toolkit.knowledge_base()?.frames("飲む")?.is_empty());
/// # Ok::<(), anyhow::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Toolkit {
    parts: Parts,
    own: Option<KnowledgeBase>,
    no_backoff: bool,
    dictionary: Option<Dictionary>,
    starter: OnceLock<KnowledgeBase>,
    analyzer: OnceLock<Analyzer>,
    thesaurus: OnceLock<Thesaurus>,
}

#[derive(Clone)]
struct Dictionary {
    name: String,
    csv: String,
}

fn once<T>(cell: &OnceLock<T>, open: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(opened) => Ok(opened),
        None => open().map(|opened| cell.get_or_init(|| opened)),
    }
}

impl Toolkit {
    /// A toolkit of these models, with the starter as its knowledge base.
    pub fn new(parts: Parts) -> Toolkit {
        Toolkit { parts, ..Toolkit::default() }
    }

    /// A toolkit of the built-in models, with a file as its knowledge base.
    pub fn open(path: impl AsRef<Path>) -> Result<Toolkit> {
        Ok(Toolkit::default().with_knowledge_base(KnowledgeBase::open(path.as_ref())?))
    }

    /// Uses this knowledge base, and the user dictionary that it was built with.
    #[must_use]
    pub fn with_knowledge_base(self, knowledge_base: KnowledgeBase) -> Toolkit {
        Toolkit { own: Some(knowledge_base), analyzer: OnceLock::new(), ..self }
    }

    /// Sets whether the starter's frames back up those of the knowledge base, as they do by default.
    #[must_use]
    pub fn with_backoff(self, backoff: bool) -> Toolkit {
        Toolkit { no_backoff: !backoff, ..self }
    }

    /// Uses a user dictionary, given as CSV text, in place of the knowledge base's. Errors call it `name`.
    #[must_use]
    pub fn with_dictionary(self, name: &str, csv: &str) -> Toolkit {
        let dictionary = Some(Dictionary { name: name.to_owned(), csv: csv.to_owned() });
        Toolkit { dictionary, analyzer: OnceLock::new(), ..self }
    }

    /// Uses the user dictionary of a file.
    pub fn with_dictionary_file(self, path: &Path) -> Result<Toolkit> {
        let lines = Source::open(path, &Default::default())?.lines()?;
        let csv = lines.map(|line| Ok(line?.text + "\n")).collect::<Result<String>>()?;
        Ok(self.with_dictionary(&path.display().to_string(), &csv))
    }

    /// The models.
    pub fn parts(&self) -> &Parts {
        &self.parts
    }

    /// The knowledge base that was given, or else the starter.
    pub fn knowledge_base(&self) -> Result<&KnowledgeBase> {
        self.own.as_ref().map_or_else(|| self.starter(), Ok)
    }

    /// The starter, unless backoff is off.
    pub fn backoff(&self) -> Result<Option<&KnowledgeBase>> {
        (!self.no_backoff).then(|| self.starter()).transpose()
    }

    /// Where to look for a word's frames, in order: the knowledge base, then the starter if it backs that up.
    pub fn frame_sources(&self) -> Result<Vec<KnowledgeBase>> {
        let Some(own) = &self.own else { return Ok(vec![self.starter()?.clone()]) };
        Ok([own].into_iter().chain(self.backoff()?).cloned().collect())
    }

    /// The user dictionary in use, as CSV text.
    pub fn dictionary(&self) -> Result<Option<&str>> {
        Ok(match (&self.dictionary, &self.own) {
            (Some(given), _) => Some(&given.csv),
            (None, Some(own)) => own.meta()?.dictionary.as_deref(),
            (None, None) => None,
        })
    }

    /// The analyser, with the user dictionary.
    pub fn analyzer(&self) -> Result<&Analyzer> {
        once(&self.analyzer, || {
            let analyzer = Analyzer::new(&self.parts.model(Part::Parser)?)?;
            let Some(csv) = self.dictionary()? else { return Ok(analyzer) };
            let name = self.dictionary.as_ref().map_or("the knowledge base's user dictionary", |given| &given.name);
            analyzer.with_dictionary(csv).with_context(|| name.to_owned())
        })
    }

    /// The thesaurus.
    pub fn thesaurus(&self) -> Result<&Thesaurus> {
        once(&self.thesaurus, || Thesaurus::new(&self.parts.model(Part::Thesaurus)?))
    }

    fn starter(&self) -> Result<&KnowledgeBase> {
        once(&self.starter, || Ok(KnowledgeBase::new(self.parts.starter()?)?))
    }
}
