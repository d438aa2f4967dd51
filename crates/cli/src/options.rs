//! The options that several commands share.

use std::{num::NonZeroUsize, path::PathBuf};

use anyhow::Result;
use bytesize::ByteSize;
use tsugi_api::{Parts, Toolkit};
use tsugi_input::{Encoding, Format, Source};
use tsugi_store::KnowledgeBase;

#[derive(clap::Args)]
#[command(next_help_heading = "Models")]
pub struct ModelOptions {
    /// Use a model made by `tsugi train` in place of the built-in one of its kind; once for each kind
    #[arg(long = "model", value_name = "FILE")]
    pub models: Vec<PathBuf>,
    /// Add the words of a user dictionary, a CSV file in UTF-8
    #[arg(long, value_name = "FILE", visible_alias = "user-dictionary")]
    pub dictionary: Option<PathBuf>,
}

impl ModelOptions {
    /// The models, with the starter as the knowledge base.
    pub fn toolkit(&self) -> Result<Toolkit> {
        let toolkit = Toolkit::new(Parts::with_models(&self.models)?);
        let Some(path) = &self.dictionary else { return Ok(toolkit) };
        toolkit.with_dictionary_file(path)
    }

    /// The files that these options read, which no output may replace.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.models.iter().chain(&self.dictionary)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Knowledge base")]
pub struct KnowledgeOptions {
    /// The knowledge base to use in place of the built-in starter
    #[arg(long, value_name = "FILE", env = "TSUGI_KB", value_parser = clap::builder::OsStringValueParser::new())]
    kb: Option<std::ffi::OsString>,
    /// Do not back up the knowledge base's frames with the starter's
    #[arg(long)]
    pub no_backoff: bool,
    #[command(flatten)]
    pub models: ModelOptions,
}

impl KnowledgeOptions {
    /// The file that `--kb` or `TSUGI_KB` names. An empty variable names none.
    pub fn kb(&self) -> Option<PathBuf> {
        self.kb.as_ref().filter(|path| !path.is_empty()).map(PathBuf::from)
    }

    /// The models and the knowledge base.
    pub fn toolkit(&self) -> Result<Toolkit> {
        let toolkit = self.models.toolkit()?.with_backoff(!self.no_backoff);
        let Some(path) = self.kb() else { return Ok(toolkit) };
        Ok(toolkit.with_knowledge_base(KnowledgeBase::open(&path)?))
    }

    /// The files that these options read, which no output may replace.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.models.files().cloned().chain(self.kb())
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct InputOptions {
    /// The format, whatever the extension: text, lines, wrapped, aozora, jsonl, csv, tsv, xlsx, parquet, wet, knp, conllu
    #[arg(long, value_name = "FORMAT")]
    pub from: Option<Format>,
    /// The encoding of files with no byte-order mark, such as shift_jis or euc-jp [default: utf-8]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Encoding>,
    /// The field that holds a record's text [default: text]
    #[arg(long, value_name = "NAME")]
    pub text_field: Option<String>,
    /// The field that names a record
    #[arg(long, value_name = "NAME")]
    pub id_field: Option<String>,
    /// Skip and count bad records instead of stopping at the first
    #[arg(long)]
    pub skip_bad: bool,
}

impl InputOptions {
    pub fn options(&self) -> tsugi_input::Options {
        tsugi_input::Options {
            from: self.from,
            encoding: self.encoding,
            text_field: self.text_field.clone(),
            id_field: self.id_field.clone(),
            skip_bad: self.skip_bad,
        }
    }

    /// The files of these inputs: files, folders or `-`.
    pub fn sources(&self, inputs: &[PathBuf]) -> Result<Vec<Source>> {
        tsugi_input::sources(inputs, &self.options())
    }
}

/// Tells the user what was skipped or undone in reading these sources.
pub fn print_notes(sources: &[Source]) {
    tsugi_input::notes(sources).iter().for_each(|note| eprintln!("note: {note}"));
}

#[derive(clap::Args)]
#[command(next_help_heading = "Resources")]
pub struct ResourceOptions {
    /// The number of threads; it never changes the output [default: all cores]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// The memory for sorting and caches, such as 512M or 4G; it never changes the output [default: by the machine]
    #[arg(long, value_name = "SIZE")]
    pub memory: Option<ByteSize>,
}

impl ResourceOptions {
    /// Runs a job on a pool of the chosen number of threads.
    pub fn install<T: Send>(&self, job: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, NonZeroUsize::get)).build()?.install(job)
    }

    /// The memory budget in bytes.
    pub fn memory(&self) -> usize {
        self.memory.map_or_else(tsugi_api::default_memory, |size| size.as_u64().try_into().unwrap_or(usize::MAX))
    }
}
