use std::{
    io::{Write, stdout},
    path::PathBuf,
};

use anyhow::Result;
use tsugi_api::{
    Part,
    pairs::{Method, extractor, labelled},
};
use tsugi_trainer::shared::{cross_validate, held_out};

use crate::{
    Outcome,
    commands::pairs::{methods, print_frames},
    options::{InputOptions, KnowledgeOptions, ResourceOptions, print_notes},
};

/// Compare the shared-argument methods by five-fold cross-validation, or score a finished model
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  tsugi eval shared train.jsonl\n  tsugi eval shared dev.jsonl --held-out")]
pub struct Args {
    /// Pair lists with a `shared` label for each pair
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// Train nothing, and score the model in use. Giving a shared-argument --model implies this
    #[arg(long)]
    held_out: bool,
    /// Measure only this method, beside always answering g-g
    #[arg(long, value_parser = methods())]
    method: Option<Method>,
    /// Print one JSON object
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
    let lists = args.input.sources(&args.data)?;
    let toolkit = args.knowledge.toolkit()?;
    let evaluation = args.resources.install(|| {
        let data = labelled(&toolkit, &lists)?;
        if args.held_out || toolkit.parts().is_replaced(Part::Shared) {
            held_out(&data, &extractor(&toolkit, args.method)?)
        } else {
            cross_validate(&data, args.method)
        }
    })?;
    let report = if args.json { serde_json::to_string(&evaluation)? + "\n" } else { evaluation.to_string() };
    stdout().write_all(report.as_bytes())?;
    print_notes(&lists);
    print_frames(&toolkit, [evaluation.coverage.without_own_frames, evaluation.coverage.without_frames])?;
    Ok(Outcome::Done)
}
