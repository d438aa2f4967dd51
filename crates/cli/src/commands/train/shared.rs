use std::{io::Write, path::PathBuf};

use anyhow::Result;
use tsugi_api::pairs::{Method, labelled};
use tsugi_input::Source;

use crate::{
    Outcome,
    commands::pairs::{methods, print_frames},
    options::{InputOptions, KnowledgeOptions, ResourceOptions, print_notes},
};

/// Fit the shared-argument models to labelled pair lists
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tsugi train shared labelled.jsonl --kb frames.tsugi -o shared.model")]
pub struct Args {
    /// Pair lists with a `shared` label for each pair
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The model file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The method that the model uses by default; it holds them all
    #[arg(long, default_value = "network", value_parser = methods())]
    method: Method,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    knowledge: KnowledgeOptions,
    #[command(flatten)]
    resources: ResourceOptions,
}

pub fn run(args: Args) -> Result<Outcome> {
    let lists = args.input.sources(&args.data)?;
    let inputs = lists.iter().filter_map(Source::path).map(PathBuf::from);
    tsugi_api::check_output(&args.output, inputs.chain(args.knowledge.files()))?;
    let toolkit = args.knowledge.toolkit()?;
    let (model, coverage) = args.resources.install(|| {
        let data = labelled(&toolkit, &lists)?;
        Ok((tsugi_trainer::shared::train(&data, args.method)?, data.coverage()))
    })?;
    tsugi_api::replace_file(&args.output, |file| Ok(file.write_all(&model)?))?;
    print_notes(&lists);
    eprintln!("{} pairs, {} with support, {} predicates", coverage.pairs, coverage.supported, coverage.predicates);
    print_frames(&toolkit, [coverage.without_own_frames, coverage.without_frames])?;
    eprintln!("wrote {}", args.output.display());
    Ok(Outcome::Done)
}
