//! What `parse` and `resolve` share: text in, and an analysis out in the same order.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::Result;
use tsugi_api::{Progress, Toolkit, check_output, replace_file};
use tsugi_input::Source;

use crate::{
    Outcome,
    options::{InputOptions, KnowledgeOptions, ResourceOptions, print_notes},
    progress::Bar,
};

#[derive(clap::Args)]
pub struct StreamOptions {
    /// Files, folders, or - for standard input; KNP keeps its words, phrases and ids
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Write to this file in place of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    knowledge: KnowledgeOptions,
    #[command(flatten)]
    resources: ResourceOptions,
}

impl StreamOptions {
    pub fn run(
        &self,
        write: impl FnOnce(&Toolkit, &[Source], &mut dyn Write, &dyn Progress) -> Result<()> + Send,
    ) -> Result<Outcome> {
        let (sources, toolkit) = (self.input.sources(&self.inputs)?, self.knowledge.toolkit()?);
        self.resources.install(|| match self.output.as_ref().filter(|path| *path != "-") {
            Some(path) => {
                let read = sources.iter().filter_map(Source::path).map(PathBuf::from);
                let path = check_output(path, read.chain(self.knowledge.files()))?;
                replace_file(&path, |out| write(&toolkit, &sources, out, &Bar::new()))
            }
            None => write(&toolkit, &sources, &mut io::stdout().lock(), &()),
        })?;
        print_notes(&sources);
        Ok(Outcome::Done)
    }
}
