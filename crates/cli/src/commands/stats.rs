use std::{
    collections::BTreeMap,
    io::{Write, stdout},
    path::PathBuf,
};

use anyhow::Result;
use bytesize::ByteSize;
use tsugi_api::describe::Stats;
use tsugi_store::KnowledgeBase;

use crate::{Outcome, options::KnowledgeOptions};

/// Say how much a knowledge base holds, how it was made, and whether it holds sentences
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tsugi stats
  tsugi stats --kb all.tsugi --json")]
pub struct Args {
    /// The knowledge base, in place of the one that --kb picks
    file: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    knowledge: KnowledgeOptions,
}

pub fn run(args: Args) -> Result<Outcome> {
    let kb = match args.file {
        Some(path) => KnowledgeBase::open(path)?,
        None => args.knowledge.toolkit()?.knowledge_base()?.clone(),
    };
    let stats = Stats::of(&kb)?;
    let text = if args.json { serde_json::to_string(&stats)? } else { as_text(kb.bytes().name(), &stats) };
    writeln!(stdout(), "{text}")?;
    Ok(Outcome::Done)
}

fn as_text(file: &str, stats: &Stats) -> String {
    let (meta, contents) = (&stats.meta, stats.meta.contents);
    let listed = |map: &BTreeMap<String, String>| {
        map.iter().map(|(name, value)| format!("{name} {value}")).collect::<Vec<_>>().join(", ")
    };
    let privacy = if stats.holds_sentences {
        format!("holds sentences of the corpus ({} examples)", contents.examples)
    } else if meta.private {
        "no sentences, and no word that only one document has".to_owned()
    } else {
        "no sentences, but words that only one document has may remain".to_owned()
    };
    let dictionary = meta.dictionary.as_ref().map(|csv| format!("{} lines, stored in the file", csv.lines().count()));
    let rows = [
        ("file", format!("{file} ({}, format {})", ByteSize(stats.bytes as u64).display().si(), stats.format)),
        ("entries", format!("{} ({} share no argument)", contents.entries, contents.unshared_entries)),
        ("frames", format!("{} ({} are of nouns)", contents.frames, contents.nominal_frames)),
        ("predicates", contents.predicates.to_string()),
        ("nouns", contents.nouns.to_string()),
        ("sentences", meta.sentences.to_string()),
        ("documents", meta.documents.to_string()),
        ("privacy", privacy),
        ("release", meta.release.clone()),
        ("models", listed(&meta.models)),
        ("options", listed(&meta.options)),
        ("dictionary", dictionary.unwrap_or_default()),
        ("corpus digest", meta.corpus_digest.clone().unwrap_or_default()),
        ("fingerprint", stats.fingerprint.clone()),
    ];
    let rows = rows.into_iter().filter(|(_, value)| !value.is_empty());
    rows.map(|(name, value)| format!("{name:15}{value}")).collect::<Vec<_>>().join("\n")
}
