use std::path::PathBuf;

use anyhow::Result;

use super::build::run_job;
use crate::{
    Outcome,
    options::{InputOptions, ModelOptions, ResourceOptions, print_notes},
};

/// Add a corpus, or Kyoto case frames, to a workspace
///
/// Text that the workspace holds already is not analysed again and counts once. Nothing is ever removed.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tsugi ingest 2026-01/ --work news\n  tsugi ingest 2026-02/ --work news\n  \
    tsugi extract --work news\n  tsugi seal --work news -o news.tsugi")]
pub struct Args {
    /// The corpus: files, folders or -
    #[arg(required_unless_present = "frames", value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The workspace, which is made if the folder is missing or empty
    #[arg(long, value_name = "DIR")]
    work: PathBuf,
    /// Import case frames in Kyoto University's XML; they replace the mined frames of their words
    #[arg(long, value_name = "FILE.xml")]
    frames: Vec<PathBuf>,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    models: ModelOptions,
    #[command(flatten)]
    resources: ResourceOptions,
}

pub fn run(args: Args) -> Result<Outcome> {
    let (sources, frames) = (args.input.sources(&args.inputs)?, args.input.sources(&args.frames)?);
    run_job(&args.models.toolkit()?, &args.resources, |job| job.ingest(&sources, &frames, &args.work))?;
    print_notes(&sources);
    eprintln!("next: tsugi extract --work {0}, then tsugi seal --work {0} -o FILE", args.work.display());
    Ok(Outcome::Done)
}
