//! The program as a process: signals, pipes, terminals and limits.
#![cfg(unix)]

mod limits;
mod resume;
mod terminal;

use std::process::Command;

const TSUGI: &str = env!("CARGO_BIN_EXE_tsugi");
const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../store/tests/data/format-1.tsugi");

fn tsugi(arguments: &[&str]) -> Command {
    let mut command = Command::new(TSUGI);
    command.args(arguments).env_remove("TSUGI_KB");
    command
}

/// The program, under the limits that some shell commands set.
fn limited(limits: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{limits}; exec \"$@\""), "sh", TSUGI]).args(arguments).env_remove("TSUGI_KB");
    command
}
