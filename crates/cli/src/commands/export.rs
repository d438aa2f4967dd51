use std::{
    io::{IsTerminal, stdout},
    path::PathBuf,
};

use anyhow::{Context, Result, ensure};
use tsugi_api::{
    Progress, check_output,
    export::{self, Format, Options},
};
use tsugi_core::Relation;

use crate::{Outcome, options::KnowledgeOptions, progress::Bar};

/// Write a knowledge base, or a part of it, in a format that other tools read
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tsugi export --to jsonl > starter.jsonl
  tsugi export --kb all.tsugi --relation cause -o causes.csv
  tsugi export --kb all.tsugi --min-count 10 --examples 0 -o small.tsugi")]
pub struct Args {
    /// The format: jsonl, tsv, csv, parquet, sqlite, graphml or tsugi [default: by the output's extension, or jsonl]
    #[arg(long, value_name = "FORMAT", value_parser = format)]
    to: Option<Format>,
    /// The file to write in place of standard output; .gz or .zst compresses it
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Keep entries with at least this many support sentences
    #[arg(long, value_name = "N", visible_alias = "min-support")]
    min_count: Option<u64>,
    /// Keep entries with at least this score
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true)]
    min_score: Option<f32>,
    /// Keep entries with support of any of these relations: sequence, cause, condition, purpose
    #[arg(long, value_name = "RELATION", value_delimiter = ',', value_parser = relation)]
    relation: Vec<Relation>,
    /// Keep entries whose events share an argument
    #[arg(long)]
    shared_only: bool,
    /// Write up to this many support sentences of each entry; 0 writes none [default: all]
    #[arg(long, value_name = "N")]
    examples: Option<usize>,
    /// The same as --examples 0
    #[arg(long, conflicts_with = "examples")]
    no_examples: bool,
    /// Leave case frames, and what `score` backs off to, out of a sealed file or database
    #[arg(long)]
    no_frames: bool,
    #[command(flatten)]
    knowledge: KnowledgeOptions,
}

fn format(name: &str) -> Result<Format, &'static str> {
    name.parse().or(Err("choose jsonl, tsv, csv, parquet, sqlite, graphml or tsugi"))
}

fn relation(name: &str) -> Result<Relation, &'static str> {
    name.parse().or(Err("choose sequence, cause, condition or purpose"))
}

pub fn run(args: Args) -> Result<Outcome> {
    let toolkit = args.knowledge.toolkit()?;
    let kb = toolkit.knowledge_base()?;
    let options = Options {
        min_count: args.min_count,
        min_score: args.min_score,
        relations: args.relation,
        shared_only: args.shared_only,
        examples: if args.no_examples { Some(0) } else { args.examples },
        no_frames: args.no_frames,
    };
    let summary = if let Some(path) = args.output.filter(|path| path != "-") {
        let format = args.to.or_else(|| Format::of(&path));
        let format = format.with_context(|| format!("{}: the extension names no format: give --to", path.display()))?;
        check_output(&path, args.knowledge.files())?;
        export::to_file(kb, format, &options, &path, &Bar::new())?
    } else {
        let format = args.to.unwrap_or(Format::Jsonl);
        let on_screen = stdout().is_terminal();
        ensure!(!(on_screen && matches!(format, Format::Parquet | Format::Sqlite)), "{format} is binary: give -o FILE");
        let progress: &dyn Progress = if on_screen { &() } else { &Bar::new() };
        export::to_stream(kb, format, &options, stdout(), progress)?
    };
    eprintln!("Exported {} of {} entries.", summary.entries, kb.len());
    if summary.holds_sentences {
        eprintln!("note: the export holds sentences of the corpus; --examples 0 leaves them out");
    } else if let Some(caveat) = summary.caveat {
        eprintln!("note: {caveat}");
    }
    Ok(Outcome::Done)
}
