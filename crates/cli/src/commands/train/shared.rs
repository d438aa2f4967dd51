use std::{io::Write, path::PathBuf};

use anyhow::Result;
use tsugi_api::pairs::Method;
use tsugi_input::Source;

use crate::{
    Outcome,
    commands::pairs::{LabelOptions, methods},
};

/// Fit the shared-argument models to labelled pair lists
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tsugi train shared labelled.jsonl --kb frames.tsugi -o shared.model")]
pub struct Args {
    /// The model file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The method that the model uses by default; it holds them all
    #[arg(long, default_value = "network", value_parser = methods())]
    method: Method,
    #[command(flatten)]
    labels: LabelOptions,
}

pub fn run(args: Args) -> Result<Outcome> {
    let lists = args.labels.lists()?;
    let inputs = lists.iter().filter_map(Source::path).map(PathBuf::from);
    tsugi_api::check_output(&args.output, inputs.chain(args.labels.knowledge.files()))?;
    let model = args.labels.run(&lists, |_, data| tsugi_trainer::shared::train(data, args.method))?;
    tsugi_api::replace_file(&args.output, |file| Ok(file.write_all(&model)?))?;
    eprintln!("wrote {}", args.output.display());
    Ok(Outcome::Done)
}
