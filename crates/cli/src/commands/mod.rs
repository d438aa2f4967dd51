//! One module for each command. Its `Args` carry the help text.

mod build;
mod completions;
mod eval;
mod export;
mod extract;
mod frames;
mod ingest;
mod lookup;
mod man;
mod merge;
mod pairs;
mod parse;
mod resolve;
mod score;
mod seal;
mod serve;
mod stats;
mod step;
mod stream;
mod train;
mod verify;

use anyhow::Result;
use clap::Subcommand;

use crate::Outcome;

#[derive(Subcommand)]
pub enum Command {
    Build(build::Args),
    Ingest(ingest::Args),
    Extract(extract::Args),
    Seal(seal::Args),
    Merge(merge::Args),
    Lookup(lookup::Args),
    Frames(frames::Args),
    Score(score::Args),
    Parse(parse::Args),
    Resolve(resolve::Args),
    Train(train::Args),
    Eval(eval::Args),
    Export(export::Args),
    Stats(stats::Args),
    Verify(verify::Args),
    Serve(serve::Args),
    Completions(completions::Args),
    Man(man::Args),
    Step(step::Args),
}

impl Command {
    pub fn run(self) -> Result<Outcome> {
        match self {
            Command::Build(args) => build::run(args),
            Command::Ingest(args) => ingest::run(args),
            Command::Extract(args) => extract::run(args),
            Command::Seal(args) => seal::run(args),
            Command::Merge(args) => merge::run(args),
            Command::Lookup(args) => lookup::run(args),
            Command::Frames(args) => frames::run(args),
            Command::Score(args) => score::run(args),
            Command::Parse(args) => parse::run(args),
            Command::Resolve(args) => resolve::run(args),
            Command::Train(args) => train::run(args),
            Command::Eval(args) => eval::run(args),
            Command::Export(args) => export::run(args),
            Command::Stats(args) => stats::run(args),
            Command::Verify(args) => verify::run(args),
            Command::Serve(args) => serve::run(args),
            Command::Completions(args) => completions::run(args),
            Command::Man(args) => man::run(args),
            Command::Step(args) => step::run(args),
        }
    }
}
