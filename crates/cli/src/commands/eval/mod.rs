mod parser;
mod resolver;
mod shared;

use anyhow::Result;

use crate::Outcome;

/// Measure a model on labelled data
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tsugi eval parser held-out.knp --model mine.model")]
pub struct Args {
    #[command(subcommand)]
    model: Model,
}

#[derive(clap::Subcommand)]
enum Model {
    Parser(parser::Args),
    Shared(shared::Args),
    Resolver(resolver::Args),
}

pub fn run(args: Args) -> Result<Outcome> {
    match args.model {
        Model::Parser(args) => parser::run(args),
        Model::Shared(args) => shared::run(args),
        Model::Resolver(args) => resolver::run(args),
    }
}
