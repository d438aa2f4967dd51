use std::{
    io::{BufWriter, stdout},
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use anyhow::Result;
use tsugi_api::{
    build::{
        Job,
        cluster::{Piece, plan},
    },
    check_output,
    pairs::{self, Method},
};
use tsugi_input::Source;

use super::build::{MiningOptions, print_sealed, print_summary};
use crate::{
    Outcome,
    options::{InputOptions, KnowledgeOptions, print_notes},
};

/// Run one piece of a job for scripts/spark_job.py; blocks go to standard output
#[derive(clap::Args)]
#[command(hide = true, after_help = "Example:\n  tsugi step --partitions 64 --memory 512M read corpus.txt > blocks")]
pub struct Args {
    #[command(subcommand)]
    task: Task,
    /// The number of partitions of each stream
    #[arg(long, value_name = "N")]
    partitions: NonZeroUsize,
    /// The memory for sorting
    #[arg(long, value_name = "SIZE")]
    memory: bytesize::ByteSize,
    #[command(flatten)]
    mining: MiningOptions,
    /// Add the frames and features behind each answer to a pair list
    #[arg(long)]
    explain: bool,
    /// Answer a pair list with one of the 2017 paper's baselines or models
    #[arg(long, value_parser = super::pairs::methods())]
    method: Option<Method>,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    knowledge: KnowledgeOptions,
}

#[derive(clap::Subcommand)]
enum Task {
    /// Check the output's name and the models, and print the steps as JSON
    Plan { output: PathBuf, inputs: Vec<PathBuf> },
    /// Cut a file of a corpus into blocks
    Read { file: PathBuf },
    /// Keep what a step loads of its side streams
    Sides { step: String, blocks: PathBuf },
    /// Run a step on the blocks of one partition
    Reduce { step: String, blocks: PathBuf, side: PathBuf },
    /// Seal the frames and tables alone
    Frames { blocks: PathBuf, output: PathBuf },
    /// Seal the entries with the frames of --kb
    Seal { blocks: PathBuf, output: PathBuf },
    /// Cut a pair list into blocks
    ReadPairs { file: PathBuf },
    /// Find the shared arguments in the blocks of one partition
    AnswerPairs { blocks: PathBuf, output: PathBuf },
    /// Write the answers to a pair list
    WritePairs { blocks: PathBuf, output: PathBuf },
}

pub fn run(args: Args) -> Result<Outcome> {
    let toolkit = &args.knowledge.toolkit()?;
    let piece = Piece {
        job: Job { toolkit, memory: args.memory.as_u64().try_into()?, progress: &() },
        settings: args.mining.settings(),
        partitions: args.partitions.get(),
        scratch: Path::new("."),
    };
    let options = pairs::Options { method: args.method, explain: args.explain, examples: piece.settings.examples };
    let list_job = || pairs::Job::new(toolkit, options);
    let out = || BufWriter::with_capacity(1 << 18, stdout());
    // The scheduler has given this process one core.
    rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(|| {
        match &args.task {
            Task::Plan { output, inputs } => {
                check_output(output, inputs)?;
                toolkit.analyzer()?;
                println!("{}", plan());
            }
            Task::Read { file } if file.file_name().is_some_and(tsugi_input::is_litter) => {}
            Task::Read { file } => {
                let source = Source::open(file, &args.input.options())?;
                eprintln!("{}: {} sentences skipped as not Japanese", source.name(), piece.read(&source, out())?);
                print_notes(&[source]);
            }
            Task::Sides { step, blocks } => piece.sides(step, blocks, out())?,
            Task::Reduce { step, blocks, side } => piece.reduce(step, blocks, side, out())?,
            Task::Frames { blocks, output } => piece.frames(blocks, output)?,
            Task::Seal { blocks, output } => {
                let summary = piece.seal(blocks, &check_output(output, None::<&Path>)?)?;
                print_summary(&summary);
                print_sealed(&summary, output)?;
            }
            Task::ReadPairs { file } => {
                let list = Source::open(file, &args.input.options())?;
                piece.read_pairs(&list, out())?;
                print_notes(&[list]);
            }
            Task::AnswerPairs { blocks, output } => piece.answer_pairs(&list_job()?, blocks, output, out())?,
            Task::WritePairs { blocks, output } => {
                let summary = piece.write_pairs(&list_job()?, blocks, output)?;
                eprintln!("wrote the answers to {} pairs to {}", summary.pairs, output.display());
            }
        }
        Ok(Outcome::Done)
    })
}
