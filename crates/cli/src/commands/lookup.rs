use std::{io, num::NonZeroUsize};

use anstream::{AutoStream, ColorChoice};
use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use tsugi_api::lookup::{Format, Options, Printer, Role, Sort};
use tsugi_core::Relation;
use tsugi_input::{Encoding, Source};

use crate::{
    Outcome,
    options::{KnowledgeOptions, ResourceOptions},
};

/// Show what follows an event, or what precedes it
///
/// The query is an event in any form, a bare predicate or a sentence. With no exact entry, the answer comes from the
/// nearest event that has one, and says so. The exit status is 1 if nothing is found.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tsugi lookup 薬を飲む
  tsugi lookup 頭が痛い --before --relation cause
  tsugi lookup 金を借りる --then 返す
  tsugi lookup --noun 傘
  tsugi lookup - --json --examples 0 < queries.txt")]
pub struct Args {
    /// What to look up, or - to read one query a line
    query: String,
    /// Show what precedes the event
    #[arg(long, group = "role")]
    before: bool,
    /// Show the one entry in which this event follows the query
    #[arg(long, group = "role", value_name = "EVENT")]
    then: Option<String>,
    /// Take the query as a noun, and show the entries that it takes part in
    #[arg(long, group = "role")]
    noun: bool,
    /// Keep entries with support of this relation
    #[arg(long, value_parser = PossibleValuesParser::new(Relation::ALL.map(<&str>::from)).try_map(|name| name.parse::<Relation>()))]
    relation: Option<Relation>,
    /// Keep entries whose events share an argument
    #[arg(long)]
    shared_only: bool,
    /// Take the query as it is written: no analysis, and no answer from a near event
    #[arg(long)]
    exact: bool,
    /// What to rank entries by
    #[arg(long, default_value = "score", value_parser = PossibleValuesParser::new(["score", "count"]).try_map(|name| name.parse::<Sort>()))]
    sort: Sort,
    /// The most entries for each query; 0 for all
    #[arg(long, value_name = "N", default_value_t = Options::default().limit)]
    limit: usize,
    /// The most support sentences for each entry [default: 1, or 3 with --json]
    #[arg(long, value_name = "N")]
    examples: Option<usize>,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
    /// The encoding of the queries that - reads, such as shift_jis [default: utf-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// The number of threads for the queries that - reads [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    knowledge: KnowledgeOptions,
}

pub fn run(args: Args) -> Result<Outcome> {
    ensure!(!args.query.trim().is_empty(), "the query is empty: give an event, such as 薬を飲む");
    let role = match args.then {
        Some(second) => Role::Then(second),
        None if args.before => Role::Before,
        None if args.noun => Role::Noun,
        None => Role::After,
    };
    let format = match AutoStream::choice(&io::stdout()) {
        _ if args.json => Format::Json,
        ColorChoice::Never => Format::Text,
        _ => Format::ColoredText,
    };
    let Args { relation, shared_only, exact, sort, limit, .. } = args;
    let printer = Printer {
        toolkit: &args.knowledge.toolkit()?,
        options: Options { role, relation, shared_only, exact, sort, limit },
        format,
        examples: args.examples.unwrap_or(if args.json { 3 } else { 1 }),
    };
    if args.query != "-" {
        if printer.answer(&args.query, &mut io::stdout())? {
            return Ok(Outcome::Done);
        }
        eprintln!("{}", printer.apology(&args.query)?);
        return Ok(Outcome::NothingFound);
    }
    let queries = Source::open("-", &tsugi_input::Options { encoding: args.encoding, ..Default::default() })?;
    let resources = ResourceOptions { threads: args.threads, memory: None };
    let tally = resources.install(|| printer.answer_all(&queries, &mut io::stdout()))?;
    if tally.unanswered > 0 {
        eprintln!("{} of {} queries found nothing.", tally.unanswered, tally.queries);
    }
    let all_failed = tally.queries > 0 && tally.unanswered == tally.queries;
    Ok(if all_failed { Outcome::NothingFound } else { Outcome::Done })
}
