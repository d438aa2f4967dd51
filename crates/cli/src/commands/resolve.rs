use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use tsugi_api::resolve::{self, Format};

use super::stream::StreamOptions;
use crate::Outcome;

/// Find what text leaves unsaid: hidden cases, omitted arguments, bridging and coreference
#[derive(clap::Args)]
#[command(after_help = "Examples:
  echo '母はケーキを買って、家で食べた。' | tsugi resolve -
  tsugi resolve parsed.knp --to knp -o tagged.knp")]
pub struct Args {
    /// The output format: text has the omitted words in brackets, knp has <rel> tags, and json has character offsets
    #[arg(long, value_name = "FORMAT", default_value = "text", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(["text", "knp", "json"]).try_map(|name| name.parse::<Format>()))]
    to: Format,
    /// The same as --to json
    #[arg(long, conflicts_with = "to")]
    json: bool,
    #[command(flatten)]
    stream: StreamOptions,
}

pub fn run(args: Args) -> Result<Outcome> {
    let format = if args.json { Format::Json } else { args.to };
    args.stream.run(|toolkit, sources, out, progress| resolve::write(toolkit, sources, format, out, progress))
}
