use std::io::{BufWriter, Write, stdout};

use anyhow::Result;
use tsugi_api::describe;
use tsugi_core::Frame;
use unicode_width::UnicodeWidthStr;

use crate::{Outcome, options::KnowledgeOptions};

/// How many frames, and nouns of a slot, the text shows by default.
const SHOWN: usize = 10;

/// Show the case frames of a predicate or noun: its usages, and the nouns that fill their slots
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tsugi frames 積む
  tsugi frames 経験を積んだ --limit 1
  tsugi frames 監督 --json")]
pub struct Args {
    /// A predicate in any form, or a noun; for an event, the frames that take its nouns come first
    word: String,
    /// Show up to this many frames; 0 shows all [default: 10, and all with --json]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Show up to this many nouns of each slot; 0 shows all [default: 10, and all with --json]
    #[arg(long, value_name = "N")]
    nouns: Option<usize>,
    /// Print one frame a line as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    knowledge: KnowledgeOptions,
}

pub fn run(args: Args) -> Result<Outcome> {
    let Some(mut found) = describe::frames(&args.knowledge.toolkit()?, &args.word)? else {
        eprintln!("No frames for {}.", args.word);
        return Ok(Outcome::NothingFound);
    };
    if found.word != args.word {
        eprintln!("note: these are the frames of {}", found.word);
    }
    if found.is_backoff {
        eprintln!("note: these are the starter's frames, since the knowledge base has none; --no-backoff hides them");
    }
    let most = |given: Option<usize>| given.or((!args.json).then_some(SHOWN)).filter(|&n| n > 0).unwrap_or(usize::MAX);
    let (all, mut out) = (found.frames.len(), BufWriter::new(stdout().lock()));
    for (n, frame) in found.frames.iter_mut().take(most(args.limit)).enumerate() {
        if args.json {
            frame.slots.iter_mut().for_each(|slot| slot.nouns.truncate(most(args.nouns)));
            writeln!(out, "{}", serde_json::to_string(frame)?)?;
        } else {
            write!(out, "{}{}", if n == 0 { "" } else { "\n" }, as_text(frame, most(args.nouns)))?;
        }
    }
    out.flush()?;
    if args.limit.is_none() && all > most(None) {
        eprintln!("note: {SHOWN} of {all} frames; --limit 0 shows all");
    }
    Ok(Outcome::Done)
}

fn as_text(frame: &Frame, most_nouns: usize) -> String {
    let case_width = frame.slots.iter().map(|slot| slot.case.width()).max().unwrap_or(0);
    let count_width = frame.slots.iter().map(|slot| slot.count.to_string().len()).max().unwrap_or(0);
    let mut lines = vec![format!("{}  {} examples", frame.id, frame.count)];
    for slot in &frame.slots {
        let nouns = slot.nouns.iter().take(most_nouns).map(|noun| format!("{} {}", noun.noun, noun.count));
        let nouns: Vec<_> = nouns.chain((slot.nouns.len() > most_nouns).then(|| "…".to_owned())).collect();
        let padding = " ".repeat(case_width - slot.case.width());
        lines.push(format!("  {}{padding}  {:count_width$}  {}", slot.case, slot.count, nouns.join(", ")));
    }
    // Imported frames may hold anything, and a terminal obeys control characters.
    lines.iter().map(|line| line.trim_end().replace(char::is_control, "\u{fffd}") + "\n").collect()
}
