use std::{num::NonZeroU64, path::PathBuf};

use anyhow::Result;
use tsugi_api::{
    Toolkit,
    build::{Job, Reading, Settings, Summary},
    check_output,
};

use crate::{
    Outcome,
    options::{InputOptions, ModelOptions, ResourceOptions, print_notes},
    progress::Bar,
};

/// Build a knowledge base from a corpus
///
/// It runs ingest, extract and seal on exactly these inputs. If it is stopped, the same command goes on from there.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  tsugi build corpus/ -o corpus.tsugi\n  \
    tsugi build crawl/*.jsonl.zst --id-field url --skip-bad --memory 1G -o crawl.tsugi")]
pub struct Args {
    /// The corpus: files, folders or -
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The knowledge base to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Keep the analysed text in this workspace, so that the next build analyses only what is new
    #[arg(long, value_name = "DIR")]
    work: Option<PathBuf>,
    #[command(flatten)]
    mining: MiningOptions,
    /// Do not back up the corpus's case frames with the starter's
    #[arg(long)]
    no_backoff: bool,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    models: ModelOptions,
    #[command(flatten)]
    resources: ResourceOptions,
}

#[derive(clap::Args)]
pub struct MiningOptions {
    /// The fewest distinct sentences that make an entry
    #[arg(long, value_name = "N", default_value_t = default_support())]
    min_support: NonZeroU64,
    /// Store no sentences, and no word that only one document has
    #[arg(long)]
    no_examples: bool,
}

pub fn default_support() -> NonZeroU64 {
    NonZeroU64::new(Settings::default().min_support).expect("an entry needs some support")
}

impl MiningOptions {
    pub fn settings(&self) -> Settings {
        Settings { min_support: self.min_support.get(), examples: !self.no_examples }
    }
}

pub fn run(args: Args) -> Result<Outcome> {
    let sources = args.input.sources(&args.inputs)?;
    check_output(&args.output, args.models.files())?;
    let toolkit = args.models.toolkit()?.with_backoff(!args.no_backoff);
    let summary = run_job(&toolkit, &args.resources, |job| {
        job.build(&sources, &args.output, args.work.as_deref(), args.mining.settings())
    })?;
    print_notes(&sources);
    print_sealed(&summary, &args.output)
}

/// Runs a job with a progress bar, and prints its summary.
pub fn run_job(
    toolkit: &Toolkit,
    resources: &ResourceOptions,
    job: impl FnOnce(Job) -> Result<Summary> + Send,
) -> Result<Summary> {
    let summary = resources.install(|| job(Job { toolkit, memory: resources.memory(), progress: &Bar::new() }))?;
    print_summary(&summary);
    Ok(summary)
}

pub fn print_summary(summary: &Summary) {
    if let Some(Reading { analyzed, known, foreign }) = summary.reading {
        let parts = [(known, "in passages that were read before"), (foreign, "skipped as not Japanese")];
        let parts = parts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!(", {count} {what}"));
        eprintln!("sentences: {analyzed} analysed{}", parts.collect::<String>());
    }
    if let Some(meta) = &summary.meta {
        let contents = meta.contents;
        eprintln!(
            "{} distinct sentences in {} documents gave {} frames of {} predicates and {} nouns, and {} entries",
            meta.sentences, meta.documents, contents.frames, contents.predicates, contents.nouns, contents.entries
        );
    }
    summary.notes.iter().for_each(|note| eprintln!("note: {note}"));
}

/// Says that a knowledge base is written, and whether it gives away the corpus.
pub fn print_sealed(summary: &Summary, output: &std::path::Path) -> Result<Outcome> {
    if summary.meta.as_ref().is_some_and(|meta| meta.contents.holds_sentences()) {
        eprintln!("note: the file holds sentences of the corpus as examples; --no-examples leaves them out");
    }
    eprintln!("wrote {} ({})", output.display(), bytesize::ByteSize(output.metadata()?.len()).display().si());
    Ok(Outcome::Done)
}
