//! The `tsugi` command line, as a function that the binary and the Python package both call.

// These macros end quietly on a closed pipe, where the standard ones panic.
#[macro_use(eprintln, println)]
extern crate anstream;

mod commands;
mod options;
mod progress;

use std::{ffi::OsString, io};

use clap::Parser;

use crate::commands::Command;

/// Learns from Japanese text which events follow which, and who takes part in both.
#[derive(Parser)]
#[command(
    name = "tsugi",
    version,
    after_help = "Examples:
  tsugi lookup 薬を飲む
  tsugi build corpus/ -o corpus.tsugi
  tsugi serve --kb corpus.tsugi"
)]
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

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    fn check_examples(command: &clap::Command) {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let examples: Vec<_> = help.lines().filter_map(|line| line.rsplit_once(" tsugi ")).collect();
        assert!(!examples.is_empty(), "the help of {} has no example", command.get_name());
        for (_, example) in examples {
            let words = example.split_whitespace().take_while(|word| !["<", ">", "|", "#"].contains(word));
            if let Err(error) = Cli::try_parse_from(["tsugi"].into_iter().chain(words)) {
                panic!("tsugi {example}: {error}");
            }
        }
        command.get_subcommands().filter(|command| !command.is_hide_set()).for_each(check_examples);
    }

    #[test]
    fn every_help_has_examples_that_are_valid_command_lines() {
        Cli::command().debug_assert();
        check_examples(&Cli::command());
    }
}
