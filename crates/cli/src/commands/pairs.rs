//! `extract --pairs`, and what it has in common with `train shared` and `eval shared`.

use std::{io::stdout, path::PathBuf, time::Instant};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use tsugi_api::{
    Toolkit, build,
    pairs::{self, Job, Method, Options},
};
use tsugi_input::Source;
use tsugi_trainer::shared::Labelled;

use crate::{
    Outcome,
    options::{InputOptions, KnowledgeOptions, ResourceOptions, print_notes},
    progress::Bar,
};

#[derive(clap::Args)]
#[group(id = "list")]
pub struct Args {
    /// A pair list to find the shared arguments of: JSON Lines, TSV, CSV, Parquet or xlsx, or `-`
    #[arg(long, value_name = "LIST")]
    pub pairs: Option<PathBuf>,
    /// Write the list's entries to a .jsonl or .jsonl.zst file, or make a .tsugi knowledge base of them. A job that
    /// is stopped goes on when it is run again
    #[arg(short, long, value_name = "FILE", requires = "pairs")]
    output: Option<PathBuf>,
    /// Add the frames and features behind each answer
    #[arg(long, requires = "pairs")]
    explain: bool,
    /// Use one of the 2017 paper's baselines or models in place of the default
    #[arg(long, requires = "pairs", value_parser = methods())]
    method: Option<Method>,
    /// Keep no support sentence, and no word that only one document has
    #[arg(long)]
    pub no_examples: bool,
    /// Entries are always printed as JSON Lines
    #[arg(long, hide = true)]
    json: bool,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    pub knowledge: KnowledgeOptions,
    #[command(flatten)]
    pub resources: ResourceOptions,
}

#[derive(clap::Args)]
pub struct LabelOptions {
    /// Pair lists with a `shared` label for each pair, and KNP files with <rel> tags for the network to learn from too
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// A workspace whose mined sentences support the pairs that come with none
    #[arg(long, value_name = "DIR")]
    work: Option<PathBuf>,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    pub knowledge: KnowledgeOptions,
    #[command(flatten)]
    resources: ResourceOptions,
}

impl LabelOptions {
    pub fn lists(&self) -> Result<Vec<Source>> {
        self.input.sources(&self.data)
    }

    /// Analyses the lists, has `work` use them, and says how much of them the frames cover.
    pub fn run<T: Send>(
        &self,
        lists: &[Source],
        work: impl FnOnce(&Toolkit, &Labelled) -> Result<T> + Send,
    ) -> Result<T> {
        let toolkit = &self.knowledge.toolkit()?;
        let (result, coverage) = self.resources.install(|| {
            let job = build::Job { toolkit, memory: self.resources.memory(), progress: &Bar::new() };
            let data = pairs::labelled(&job, lists, self.work.as_deref())?;
            Ok((work(toolkit, &data)?, data.coverage()))
        })?;
        print_notes(lists);
        eprintln!("{} pairs, {} with support, {} predicates", coverage.pairs, coverage.supported, coverage.predicates);
        print_frames(toolkit, [coverage.without_own_frames, coverage.without_frames])?;
        Ok(result)
    }
}

pub fn methods() -> impl TypedValueParser<Value = Method> {
    PossibleValuesParser::new(["network", "joint", "combined", "similarity", "g-g"])
        .try_map(|name| name.parse::<Method>())
}

pub fn run(args: Args) -> Result<Outcome> {
    let start = Instant::now();
    let lists = args.input.sources(args.pairs.as_slice())?;
    if let Some(output) = &args.output {
        let inputs = lists.iter().filter_map(Source::path).map(PathBuf::from);
        tsugi_api::check_output(output, inputs.chain(args.knowledge.files()))?;
    }
    let toolkit = args.knowledge.toolkit()?;
    let job = Job::new(&toolkit, Options { method: args.method, explain: args.explain, examples: !args.no_examples })?;
    let summary = args.resources.install(|| match &args.output {
        Some(output) => pairs::to_file(&job, pairs::read(&lists), output, args.resources.memory(), &Bar::new()),
        None => job.write(pairs::read(&lists), &mut stdout().lock(), &()),
    })?;
    print_notes(&lists);
    if summary.resumed > 0 {
        eprintln!("resumed after {} pairs", summary.resumed);
    }
    eprintln!(
        "{} pairs in {:.1} s: {} with support, {} found in the knowledge base, {} share nothing",
        summary.pairs,
        start.elapsed().as_secs_f64(),
        summary.supported,
        summary.known,
        summary.unshared,
    );
    print_frames(&toolkit, summary.predicates_without_frames())?;
    if let Some(output) = &args.output {
        eprintln!("wrote {} entries to {}", summary.entries.unwrap_or(summary.pairs), output.display());
    }
    Ok(Outcome::Done)
}

/// Names the source of the frames, and counts the predicates that it lacks and that its backoff lacks too.
fn print_frames(toolkit: &Toolkit, [own, any]: [usize; 2]) -> Result<()> {
    let sources = toolkit.frame_sources()?;
    let backoff =
        if sources.len() > 1 { format!(", and {any} have none in the starter either") } else { String::new() };
    eprintln!("frames from {}: {own} predicates have no frame{backoff}", sources[0].bytes().name());
    Ok(())
}
