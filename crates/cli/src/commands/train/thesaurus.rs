use std::{io::Write, path::PathBuf};

use anyhow::Result;
use tsugi_input::Source;

use crate::{
    Outcome,
    options::{InputOptions, ModelOptions, ResourceOptions, print_notes},
};

/// Make noun classes and vectors from raw text and WordNet
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tsugi train thesaurus corpus/ --wordnet wn-data-jpn.tab --hierarchy data.noun -o thesaurus.model"
)]
pub struct Args {
    /// Raw text: files or folders
    #[arg(required = true)]
    text: Vec<PathBuf>,
    /// Japanese WordNet's table of lemmas and definitions
    #[arg(long, value_name = "FILE")]
    wordnet: PathBuf,
    /// Princeton WordNet 3.0's noun file
    #[arg(long, value_name = "FILE")]
    hierarchy: PathBuf,
    /// The model file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    models: ModelOptions,
    #[command(flatten)]
    resources: ResourceOptions,
}

pub fn run(args: Args) -> Result<Outcome> {
    let text = args.input.sources(&args.text)?;
    let others = [&args.wordnet, &args.hierarchy].into_iter().chain(args.models.files()).map(PathBuf::as_path);
    tsugi_api::check_output(&args.output, text.iter().filter_map(Source::path).chain(others))?;
    let open = |path| Source::open(path, &tsugi_input::Options::default());
    let (wordnet, hierarchy) = (open(&args.wordnet)?, open(&args.hierarchy)?);
    let toolkit = args.models.toolkit()?;
    let train = || tsugi_trainer::thesaurus::train(toolkit.analyzer()?, &text, &wordnet, &hierarchy);
    let model = args.resources.install(train)?;
    tsugi_api::replace_file(&args.output, |file| Ok(file.write_all(&model)?))?;
    print_notes(&text);
    eprintln!("wrote {}", args.output.display());
    Ok(Outcome::Done)
}
