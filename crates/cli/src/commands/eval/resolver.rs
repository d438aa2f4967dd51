use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::Result;
use tsugi_api::Part;
use tsugi_trainer::resolver::{self, Report};

use crate::{
    Outcome,
    options::{InputOptions, KnowledgeOptions, ResourceOptions, print_notes},
};

/// Measure the anaphora resolver, its ablation and the 2004 paper's algorithm on a corpus with relevance tags
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tsugi eval resolver held-out.knp --model resolver.model")]
pub struct Args {
    /// KNP files with <rel> tags, or folders of them
    #[arg(required = true, value_name = "DATA")]
    data: Vec<PathBuf>,
    /// Print one JSON object, with the counts behind each figure
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    knowledge: KnowledgeOptions,
    #[command(flatten)]
    resources: ResourceOptions,
}

pub fn run(args: Args) -> Result<Outcome> {
    let sources = args.input.sources(&args.data)?;
    let toolkit = args.knowledge.toolkit()?;
    let model = toolkit.parts().model(Part::Resolver)?;
    let report = args
        .resources
        .install(|| resolver::evaluate(&sources, &model, toolkit.frame_sources()?, toolkit.analyzer()?))?;
    let mut out = io::stdout().lock();
    if args.json { writeln!(out, "{}", serde_json::to_string(&report)?) } else { print(&report, &mut out) }?;
    print_notes(&sources);
    Ok(Outcome::Done)
}

fn print(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let title = format!("F1 on {} sentences", report.sentences);
    writeln!(out, "{title:26} case analysis  zero anaphora       bridging    coreference")?;
    for (name, scores) in [
        ("resolver", report.resolver),
        ("  without event knowledge", report.without_events),
        ("  from raw text", report.raw_text),
        ("2004 algorithm", report.paper),
    ] {
        let tasks = [scores.case_analysis, scores.zero, scores.bridging, scores.coreference];
        writeln!(out, "{name:25}{}", tasks.map(|counts| format!("{:15.3}", counts.f1())).concat())?;
    }
    writeln!(out, "\nLocation classes, in the order that the 2004 algorithm searches them")?;
    report.orders.iter().try_for_each(|order| writeln!(out, "{}\t{}", order.role, order.locations.join(" ")))
}
