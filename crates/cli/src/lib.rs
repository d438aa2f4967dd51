//! The `tsugi` command line, as a function that the binary and the Python package both call.

mod commands;
mod options;
mod progress;

use std::{ffi::OsString, io};

use clap::Parser;

use crate::commands::Command;

/// Learns from Japanese text which events follow which, and who takes part in both.
#[derive(Parser)]
#[command(name = "tsugi", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// How a command ended, short of an error.
enum Outcome {
    Done,
    NothingFound,
}

/// Runs a command line, whose first word is the program's name, and returns the exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(usage) => {
            let _ = usage.print();
            return if usage.use_stderr() { 2 } else { 0 };
        }
    };
    match cli.command.run() {
        Ok(Outcome::Done) => 0,
        Ok(Outcome::NothingFound) => 1,
        Err(error) if is_closed_pipe(&error) => 0,
        Err(error) => {
            eprintln!("error: {error:#}");
            2
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>()).any(|e| e.kind() == io::ErrorKind::BrokenPipe)
}
