use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::Result;
use tsugi_trainer::parser::{Treebank, evaluate};

use crate::{
    Outcome,
    options::{InputOptions, ModelOptions, ResourceOptions},
};

/// Measure the analyser on treebanks in KNP format, parsing each sentence from its raw text
///
/// Figures are F1 in percent over spans of the text. A dependency is right when both its ends have the right span.
#[derive(clap::Args)]
#[command(after_help = "Example:
  tsugi eval parser held-out.knp --model mine.model")]
pub struct Args {
    /// KNP files, or folders of them
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    models: ModelOptions,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    resources: ResourceOptions,
}

pub fn run(args: Args) -> Result<Outcome> {
    let treebank = Treebank::read(&args.input.sources(&args.data)?)?;
    let report = args.resources.install(|| Ok(evaluate(args.models.toolkit()?.analyzer()?, &treebank.sentences)))?;
    let text = if args.json { serde_json::to_string(&report)? } else { report.to_string() };
    writeln!(io::stdout(), "{text}")?;
    Ok(Outcome::Done)
}
