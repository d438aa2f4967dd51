use std::{io, path::PathBuf};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use tsugi_api::resolve::{self, Format};

use crate::{
    Outcome,
    options::{InputOptions, KnowledgeOptions, ResourceOptions, print_notes},
    progress::Bar,
};

/// Find what text leaves unsaid: hidden cases, omitted arguments, bridging and coreference
#[derive(clap::Args)]
#[command(after_help = "Examples:
  echo '母はケーキを買って、家で食べた。' | tsugi resolve -
  tsugi resolve parsed.knp --to knp -o tagged.knp")]
pub struct Args {
    /// Files, folders, or - for standard input; KNP keeps its words, phrases and ids
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The output format: text has the omitted words in brackets, knp has <rel> tags, and json has character offsets
    #[arg(long, value_name = "FORMAT", default_value = "text", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(["text", "knp", "json"]).try_map(|name| name.parse::<Format>()))]
    to: Format,
    /// The same as --to json
    #[arg(long, conflicts_with = "to")]
    json: bool,
    /// Write to this file in place of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    knowledge: KnowledgeOptions,
    #[command(flatten)]
    resources: ResourceOptions,
}

pub fn run(args: Args) -> Result<Outcome> {
    let sources = args.input.sources(&args.inputs)?;
    let toolkit = args.knowledge.toolkit()?;
    let format = if args.json { Format::Json } else { args.to };
    args.resources.install(|| match &args.output {
        Some(path) => {
            let read = sources.iter().filter_map(|source| source.path()).map(PathBuf::from);
            let path = tsugi_api::check_output(path, read.chain(args.knowledge.files()))?;
            tsugi_api::replace_file(&path, |out| resolve::write(&toolkit, &sources, format, out, &Bar::new()))
        }
        None => resolve::write(&toolkit, &sources, format, &mut io::stdout().lock(), &()),
    })?;
    print_notes(&sources);
    Ok(Outcome::Done)
}
