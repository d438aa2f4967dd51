//! Closed pipes, colours, completions and man pages.

use std::{fs, io, process::Command};

use super::{FIXTURE, tsugi};

fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_closed_pipe_ends_every_command_quietly() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.txt"), "薬を飲んで寝た。\n".repeat(300)).unwrap();
    fs::write(folder.path().join("a.tsv"), "薬を飲む\t寝る\n".repeat(300)).unwrap();
    let exports = ["jsonl", "csv", "graphml", "parquet", "sqlite"].map(|format| format!("export --to {format}"));
    let others = "lookup 切手を貼る|frames 貼る|stats|verify|score --pairs a.tsv|extract --pairs a.tsv|parse a.txt --to knp|\
        parse a.txt --to json|resolve a.txt|completions bash|man|--help";
    for line in others.split('|').chain(exports.iter().map(String::as_str)) {
        let mut command = tsugi(&line.split(' ').collect::<Vec<_>>());
        let (_, closed) = io::pipe().unwrap();
        let output = command.env("TSUGI_KB", FIXTURE).current_dir(&folder).stdout(closed).output().unwrap();
        assert!(
            output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("error"),
            "{line}: {output:?}"
        );
    }
}

#[test]
fn a_build_goes_on_when_nobody_reads_its_messages() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.txt"), "薬を飲んで寝た。").unwrap();
    let (_, closed) = io::pipe().unwrap();
    printed(tsugi(&["build", "a.txt", "-o", "a.tsugi"]).current_dir(&folder).stderr(closed));
    assert!(folder.path().join("a.tsugi").exists());
}

#[test]
fn no_color_outranks_forced_colours() {
    for arguments in [&["lookup", "切手を貼る", "--kb", FIXTURE][..], &["--help"]] {
        let has_colours = |variables: &[&str]| {
            let mut command = tsugi(arguments);
            command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
            printed(command.envs(variables.iter().map(|name| (name, "1")))).contains('\x1b')
        };
        assert!(!has_colours(&[]) && has_colours(&["CLICOLOR_FORCE"]) && !has_colours(&["CLICOLOR_FORCE", "NO_COLOR"]));
    }
}

#[test]
fn completions_and_man_pages_have_the_options() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(printed(&mut tsugi(&["completions", shell])).contains("min-support"), "{shell}");
    }
    assert!(printed(&mut tsugi(&["man"])).contains("tsugi\\-lookup(1)"));
    let folder = tempfile::tempdir().unwrap();
    printed(tsugi(&["man", "-o", "man1"]).current_dir(&folder));
    assert!(fs::read_to_string(folder.path().join("man1/tsugi-build.1")).unwrap().contains("min\\-support"));
}
