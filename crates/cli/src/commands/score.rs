use std::{io, path::PathBuf};

use anyhow::Result;

use crate::{
    Outcome,
    options::{InputOptions, KnowledgeOptions, ResourceOptions, print_notes},
};

/// Score how strongly each pair's second event follows its first
///
/// The two may be events or whole sentences, seen in the corpus or not. Each pair gives one line of JSON with its id
/// and score, in input order. Unrelated events score about 0.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tsugi score --pairs pairs.tsv
  echo '{\"first\": \"雨が降ってきた。\", \"second\": \"傘を差した。\"}' | tsugi score --pairs - --explain")]
pub struct Args {
    /// The pair list: JSON Lines, TSV, CSV, Parquet or xlsx, or - for standard input
    #[arg(long, value_name = "LIST")]
    pairs: PathBuf,
    /// Add the evidence that each score is made of
    #[arg(long)]
    explain: bool,
    /// Print JSON Lines, as this command always does
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    knowledge: KnowledgeOptions,
    #[command(flatten)]
    resources: ResourceOptions,
}

pub fn run(args: Args) -> Result<Outcome> {
    let toolkit = args.knowledge.toolkit()?;
    let lists = args.input.sources(&[args.pairs])?;
    args.resources.install(|| {
        let score = |list| tsugi_api::score::write(&toolkit, list, args.explain, &mut io::stdout());
        lists.iter().try_for_each(|list| score(list).map(drop))
    })?;
    print_notes(&lists);
    Ok(Outcome::Done)
}
