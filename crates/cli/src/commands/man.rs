use std::{fs, io::stdout, path::PathBuf};

use anyhow::{Context, Result};
use clap::CommandFactory;

use crate::{Cli, Outcome};

/// Print the man page, or install a page for each command
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tsugi man | man -l -
  tsugi man -o ~/.local/share/man/man1")]
pub struct Args {
    /// Write tsugi.1, tsugi-build.1 and the rest in this folder
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Outcome> {
    match args.output {
        Some(folder) => fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), &folder))
            .with_context(|| format!("cannot write in {}", folder.display()))?,
        None => clap_mangen::Man::new(Cli::command()).render(&mut stdout())?,
    }
    Ok(Outcome::Done)
}
