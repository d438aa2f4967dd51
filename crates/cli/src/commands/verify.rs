use std::{
    io::{Write, stdout},
    path::PathBuf,
};

use anyhow::Result;
use tsugi_store::{Bytes, KnowledgeBase, model::Model};

use crate::{Outcome, options::KnowledgeOptions};

/// Check every byte of a knowledge base or model against its checksums
///
/// The exit status is 0 if the file is whole, and 2 if any bit has changed or it is cut short.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tsugi verify --kb all.tsugi
  tsugi verify all.tsugi my.model")]
pub struct Args {
    /// Knowledge bases or models to check, in place of the one that --kb picks
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print a JSON object for each file
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    knowledge: KnowledgeOptions,
}

pub fn run(args: Args) -> Result<Outcome> {
    let report = |file: &Bytes| {
        let (name, bytes) = (file.name(), file.len());
        if args.json {
            writeln!(stdout(), "{}", serde_json::json!({"file": name, "bytes": bytes, "ok": true}))
        } else {
            writeln!(stdout(), "{name}: ok, {bytes} bytes checked")
        }
    };
    if args.files.is_empty() {
        let toolkit = args.knowledge.toolkit()?;
        let kb = toolkit.knowledge_base()?;
        kb.verify()?;
        report(kb.bytes())?;
    }
    for path in &args.files {
        let file = Bytes::open(path)?;
        if Model::is_model(&file) {
            // Opening a model checks all of it.
            Model::new(file.clone())?;
        } else {
            KnowledgeBase::new(file.clone())?.verify()?;
        }
        report(&file)?;
    }
    Ok(Outcome::Done)
}
