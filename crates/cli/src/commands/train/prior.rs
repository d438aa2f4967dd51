use std::{io::Write, path::PathBuf};

use anyhow::Result;
use tsugi_input::Source;

use crate::{
    Outcome,
    options::{InputOptions, ModelOptions, print_notes},
};

/// Fit what `score` expects to follow what, beside what the corpus says
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tsugi train prior ordered-pairs.tsv -o prior.model")]
pub struct Args {
    /// Pair lists, in which each second event follows its first
    #[arg(required = true)]
    lists: Vec<PathBuf>,
    /// The model file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    models: ModelOptions,
}

pub fn run(args: Args) -> Result<Outcome> {
    let lists = args.input.sources(&args.lists)?;
    let inputs = lists.iter().filter_map(Source::path).chain(args.models.files().map(PathBuf::as_path));
    tsugi_api::check_output(&args.output, inputs)?;
    let model = tsugi_trainer::prior::train(&lists, args.models.toolkit()?.analyzer()?)?;
    tsugi_api::replace_file(&args.output, |file| Ok(file.write_all(&model)?))?;
    print_notes(&lists);
    eprintln!("wrote {}", args.output.display());
    Ok(Outcome::Done)
}
