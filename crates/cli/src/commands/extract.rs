use std::{num::NonZeroU64, path::PathBuf};

use anyhow::Result;
use tsugi_api::build::Settings;

use super::{
    build::{default_support, run_job},
    pairs,
};
use crate::Outcome;

/// Find the shared arguments of a workspace's event pairs, or of a pair list
///
/// With --work, it first derives case frames and event pairs from all the text that the workspace holds.
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("source").required(true).args(["work", "pairs"]),
    after_help = "Examples:\n  tsugi extract --work news --min-support 5\n  tsugi extract --pairs pairs.tsv -o entries.jsonl"
)]
pub struct Args {
    /// A workspace that `ingest` has filled; `seal` then writes the entries
    #[arg(long, value_name = "DIR", conflicts_with_all = ["output", "explain", "method", "from", "encoding", "text_field", "id_field", "skip_bad"])]
    work: Option<PathBuf>,
    /// The fewest distinct sentences that make an entry of a workspace
    #[arg(long, value_name = "N", default_value_t = default_support(), conflicts_with = "pairs")]
    min_support: NonZeroU64,
    #[command(flatten)]
    list: pairs::Args,
}

pub fn run(Args { work, min_support, list }: Args) -> Result<Outcome> {
    let Some(work) = work else { return pairs::run(list) };
    let toolkit = list.knowledge.models.toolkit()?.with_backoff(!list.knowledge.no_backoff);
    let settings = Settings { min_support: min_support.get(), examples: !list.no_examples };
    run_job(&toolkit, &list.resources, |job| job.extract(&work, settings))?;
    eprintln!("next: tsugi seal --work {} -o FILE", work.display());
    Ok(Outcome::Done)
}
