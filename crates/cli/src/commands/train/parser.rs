use std::{io::Write, path::PathBuf};

use anyhow::Result;
use tsugi_api::{Part, Parts, check_output, replace_file};
use tsugi_trainer::parser::{Base, RawText, Treebank, train};

use crate::{
    Outcome,
    options::{InputOptions, ResourceOptions},
};

/// Fit the word tagger, chunker and dependency parser to treebanks in KNP format
///
/// The lexicon and the counts from raw text are those of the model in use, with the treebanks' words added.
#[derive(clap::Args)]
#[command(after_help = "Example:
  tsugi train parser treebank.knp -o mine.model
  tsugi parse notes.txt --model mine.model")]
pub struct Args {
    /// KNP files, or folders of them
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The model file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Take the lexicon from this parser model in place of the built-in one
    #[arg(long, value_name = "FILE")]
    model: Vec<PathBuf>,
    /// Compile the lexicon afresh from the UTF-8 sources of MeCab's JUMAN dictionary
    #[arg(long, value_name = "DIR", conflicts_with = "model")]
    lexicon: Option<PathBuf>,
    /// Count word classes, attachment preferences and the senses of kana afresh in this raw text; once for each file or folder
    #[arg(long, value_name = "INPUT")]
    text: Vec<PathBuf>,
    /// The same for old text, whose spellings are not taken for today's
    #[arg(long, value_name = "INPUT")]
    dated_text: Vec<PathBuf>,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    resources: ResourceOptions,
}

pub fn run(args: Args) -> Result<Outcome> {
    let output = check_output(
        &args.output,
        args.data.iter().chain(&args.model).chain(&args.lexicon).chain(&args.text).chain(&args.dated_text),
    )?;
    let treebank = Treebank::read(&args.input.sources(&args.data)?)?;
    let sources = |inputs: &[PathBuf]| if inputs.is_empty() { Ok(Vec::new()) } else { args.input.sources(inputs) };
    let text = RawText { modern: sources(&args.text)?, dated: sources(&args.dated_text)? };
    let model;
    let base = match &args.lexicon {
        Some(folder) => Base::Juman(folder),
        None => {
            model = Parts::with_models(args.model.as_slice())?.model(Part::Parser)?;
            Base::Model(&model)
        }
    };
    let bytes = args.resources.install(|| train(&treebank, base, &text, &|step| eprintln!("{step}")))?;
    replace_file(&output, |file| Ok(file.write_all(&bytes)?))?;
    eprintln!("wrote {}, fitted to {} sentences", args.output.display(), treebank.sentences.len());
    Ok(Outcome::Done)
}
