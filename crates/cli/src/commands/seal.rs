use std::path::PathBuf;

use anyhow::Result;
use tsugi_api::check_output;

use super::build::{print_sealed, run_job};
use crate::{
    Outcome,
    options::{ModelOptions, ResourceOptions},
};

/// Write a workspace's knowledge base as one read-only file
///
/// It holds case frames alone until `extract --work` has run, and entries too from then on.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tsugi seal --work news -o news.tsugi")]
pub struct Args {
    /// The workspace
    #[arg(long, value_name = "DIR")]
    work: PathBuf,
    /// The knowledge base to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Store no sentences, and no word that only one document has
    #[arg(long)]
    no_examples: bool,
    /// Do not use the starter's frames, where text was added since `extract --no-backoff`
    #[arg(long)]
    no_backoff: bool,
    #[command(flatten)]
    models: ModelOptions,
    #[command(flatten)]
    resources: ResourceOptions,
}

pub fn run(args: Args) -> Result<Outcome> {
    check_output(&args.output, args.models.files())?;
    let toolkit = args.models.toolkit()?.with_backoff(!args.no_backoff);
    let summary = run_job(&toolkit, &args.resources, |job| job.seal(&args.work, &args.output, !args.no_examples))?;
    print_sealed(&summary, &args.output)
}
