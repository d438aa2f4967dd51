use std::{io::Write, path::PathBuf};

use anyhow::Result;
use tsugi_input::Source;
use tsugi_trainer::filter::Graded;

use crate::{
    Outcome,
    commands::build::run_job,
    options::{ModelOptions, ResourceOptions},
};

/// Fit the filter that tells typical event pairs from noise
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tsugi train filter graded.tsv --work news -o filter.model")]
pub struct Args {
    /// Lines of two events and a grade, with tabs between: 2 for typical, 1 for plausible, 0 for noise
    #[arg(required = true)]
    graded: Vec<PathBuf>,
    /// The workspace of the text that the pairs were mined from
    #[arg(long, value_name = "DIR")]
    work: PathBuf,
    /// The model file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    models: ModelOptions,
    #[command(flatten)]
    resources: ResourceOptions,
}

pub fn run(args: Args) -> Result<Outcome> {
    let lists = tsugi_input::sources(&args.graded, &tsugi_input::Options::default())?;
    let inputs = lists.iter().filter_map(Source::path).chain(args.models.files().map(PathBuf::as_path));
    tsugi_api::check_output(&args.output, inputs)?;
    let mut graded = Graded::read(&lists)?;
    let toolkit = args.models.toolkit()?;
    run_job(&toolkit, &args.resources, |job| job.candidates(&args.work, |pair| graded.offer(pair)))?;
    let (model, report) = args.resources.install(|| Ok(rayon::join(|| graded.train(), || graded.measure())))?;
    let (model, report) = (model?, report?);
    tsugi_api::replace_file(&args.output, |file| Ok(file.write_all(&model)?))?;
    eprintln!("wrote {}; {report}", args.output.display());
    Ok(Outcome::Done)
}
