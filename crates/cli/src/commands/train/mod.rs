mod filter;
mod parser;
mod prior;
mod resolver;
mod shared;
mod thesaurus;

use anyhow::Result;

use crate::Outcome;

/// Fit a model to labelled data
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tsugi train parser treebank.knp -o mine.model")]
pub struct Args {
    #[command(subcommand)]
    model: Model,
}

#[derive(clap::Subcommand)]
enum Model {
    Parser(parser::Args),
    Shared(shared::Args),
    Resolver(resolver::Args),
    Thesaurus(thesaurus::Args),
    Filter(filter::Args),
    Prior(prior::Args),
}

pub fn run(args: Args) -> Result<Outcome> {
    match args.model {
        Model::Parser(args) => parser::run(args),
        Model::Shared(args) => shared::run(args),
        Model::Resolver(args) => resolver::run(args),
        Model::Thesaurus(args) => thesaurus::run(args),
        Model::Filter(args) => filter::run(args),
        Model::Prior(args) => prior::run(args),
    }
}
