use std::{io::Write, num::NonZeroUsize, path::PathBuf};

use anyhow::Result;
use tsugi_api::Part;
use tsugi_input::Source;
use tsugi_trainer::resolver::{self, Training, Vectors};

use crate::{
    Outcome,
    options::{InputOptions, KnowledgeOptions, ResourceOptions, print_notes},
};

/// Fit the anaphora resolver to a corpus with relevance tags
#[derive(clap::Args)]
#[command(after_help = "Example:
  tsugi train resolver tagged.knp -o resolver.model
  tsugi resolve story.txt --model resolver.model")]
pub struct Args {
    /// KNP files with <rel> tags, or folders of them
    #[arg(required = true, value_name = "DATA")]
    data: Vec<PathBuf>,
    /// The model file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Learn word vectors from this raw text, in place of keeping those of the current model; once for each file or folder
    #[arg(long, value_name = "INPUT")]
    text: Vec<PathBuf>,
    /// Also learn from pronoun problems, laid out as in the Japanese Winograd Schema Challenge
    #[arg(long, value_name = "FILE")]
    pronouns: Vec<PathBuf>,
    /// The number of passes over the data
    #[arg(long, value_name = "N", default_value = "14")]
    epochs: NonZeroUsize,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    knowledge: KnowledgeOptions,
    #[command(flatten)]
    resources: ResourceOptions,
}

pub fn run(args: Args) -> Result<Outcome> {
    let tagged = args.input.sources(&args.data)?;
    let open = |inputs: &[PathBuf]| {
        let options = tsugi_input::Options { from: None, ..args.input.options() };
        if inputs.is_empty() { Ok(Vec::new()) } else { tsugi_input::sources(inputs, &options) }
    };
    let (text, pronouns) = (open(&args.text)?, open(&args.pronouns)?);
    let sources = [&tagged[..], &text, &pronouns].concat();
    let read = sources.iter().filter_map(Source::path).map(PathBuf::from);
    let output = tsugi_api::check_output(&args.output, read.chain(args.knowledge.files()))?;
    let toolkit = args.knowledge.toolkit()?;
    let model = args.resources.install(|| {
        let (analyzer, bases, epochs) = (toolkit.analyzer()?, toolkit.frame_sources()?, args.epochs.get());
        let vectors = if text.is_empty() {
            Vectors::new(&toolkit.parts().model(Part::Resolver)?)?
        } else {
            eprintln!("learning word vectors");
            resolver::learn_vectors(&text, analyzer)?
        };
        let training = Training { tagged: &tagged, pronouns: &pronouns, vectors, bases, epochs };
        resolver::train(training, analyzer, |pass, loss| eprintln!("pass {pass} of {epochs}: loss {loss:.3}"))
    })?;
    tsugi_api::replace_file(&output, |file| Ok(file.write_all(&model)?))?;
    print_notes(&sources);
    eprintln!("wrote {}", args.output.display());
    Ok(Outcome::Done)
}
