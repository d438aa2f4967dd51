use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use tsugi_api::parse::{self, Format};

use super::stream::StreamOptions;
use crate::Outcome;

/// Print the words, phrases and dependencies of each sentence, and as JSON also its events and clause pairs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  echo '薬を飲んで寝た。' | tsugi parse - --to knp
  tsugi parse reviews.csv --text-field body --id-field id --to json -o reviews.jsonl")]
pub struct Args {
    /// The output format
    #[arg(long, value_name = "FORMAT", default_value = "knp", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(["knp", "conllu", "json"]).try_map(|name| name.parse::<Format>()))]
    to: Format,
    /// The same as --to json
    #[arg(long, conflicts_with = "to")]
    json: bool,
    #[command(flatten)]
    stream: StreamOptions,
}

pub fn run(args: Args) -> Result<Outcome> {
    let format = if args.json { Format::Json } else { args.to };
    args.stream.run(|toolkit, sources, out, progress| parse::write(toolkit, sources, format, out, progress))
}
