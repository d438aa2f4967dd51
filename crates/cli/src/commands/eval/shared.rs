use std::io::{Write, stdout};

use anyhow::Result;
use tsugi_api::{
    Part,
    pairs::{Method, extractor},
};
use tsugi_trainer::shared::{cross_validate, held_out};

use crate::{
    Outcome,
    commands::pairs::{LabelOptions, methods},
};

/// Compare the shared-argument methods by five-fold cross-validation, or score a finished model
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  tsugi eval shared train.jsonl\n  tsugi eval shared dev.jsonl --held-out")]
pub struct Args {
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
    labels: LabelOptions,
}

pub fn run(args: Args) -> Result<Outcome> {
    let evaluation = args.labels.run(&args.labels.lists()?, |toolkit, data| {
        if args.held_out || toolkit.parts().is_replaced(Part::Shared) {
            held_out(data, &extractor(toolkit, args.method)?)
        } else {
            cross_validate(data, args.method)
        }
    })?;
    let report = if args.json { serde_json::to_string(&evaluation)? + "\n" } else { evaluation.to_string() };
    stdout().write_all(report.as_bytes())?;
    Ok(Outcome::Done)
}
