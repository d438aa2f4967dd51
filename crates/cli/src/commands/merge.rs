use std::path::PathBuf;

use anyhow::Result;
use tsugi_api::Toolkit;

use super::build::run_job;
use crate::{Outcome, options::ResourceOptions};

/// Add workspaces that were built apart to another
///
/// Text that several of them hold counts once. The result is that of ingesting all their inputs into one.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tsugi merge part-1 part-2 --work all\n  tsugi extract --work all\n  \
    tsugi seal --work all -o all.tsugi")]
pub struct Args {
    /// The workspaces to add, which keep all that they hold
    #[arg(required = true, value_name = "DIR")]
    others: Vec<PathBuf>,
    /// The workspace to add them to, which is made if the folder is missing or empty
    #[arg(long, value_name = "DIR")]
    work: PathBuf,
    #[command(flatten)]
    resources: ResourceOptions,
}

pub fn run(args: Args) -> Result<Outcome> {
    run_job(&Toolkit::default(), &args.resources, |job| job.merge(&args.others, &args.work))?;
    Ok(Outcome::Done)
}
