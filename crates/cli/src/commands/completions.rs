use std::io::{Write, stdout};

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::{Cli, Outcome};

/// Print the script that completes commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tsugi completions bash > ~/.local/share/bash-completion/completions/tsugi
  tsugi completions zsh > ~/.zfunc/_tsugi
  tsugi completions fish > ~/.config/fish/completions/tsugi.fish")]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(args: Args) -> Result<Outcome> {
    // The generator panics if a write fails, as one to a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "tsugi", &mut script);
    stdout().write_all(&script)?;
    Ok(Outcome::Done)
}
