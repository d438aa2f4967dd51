//! The commands in the README and the manual run, and print what is shown under them.
#![cfg(unix)]

use std::{env, fs, os::unix::fs::symlink, path::Path, process::Command};

/// Runs each `$ command` of a page's `console` blocks in one new folder. The lines shown must be among those printed,
/// but for `…`.
fn run_page(page: &str) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folder = tempfile::tempdir().unwrap();
    symlink(root.join("kb"), folder.path().join("kb")).unwrap();
    let programs = Path::new(env!("CARGO_BIN_EXE_tsugi")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());
    let text = fs::read_to_string(root.join(page)).unwrap();
    let blocks = text.split("```console").skip(1).filter_map(|rest| rest.split("```").next());
    let examples: Vec<_> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(!examples.is_empty(), "{page} has no example");
    for example in examples {
        let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec 2>&1; {command}")]).current_dir(&folder).env("PATH", &path);
        let output = shell.env_remove("TSUGI_KB").output().unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success(), "{page}: {command}\n{printed}");
        for piece in shown.lines().flat_map(|line| line.split('…')) {
            assert!(printed.contains(piece.trim()), "{page}: {command} no longer prints\n{piece}\nbut\n{printed}");
        }
    }
}

#[test]
fn the_readme_runs() {
    run_page("README.md");
    run_page("README.ja.md");
}

#[test]
fn the_manual_runs() {
    run_page("docs/anaphora.md");
    run_page("docs/tutorial.md");
}
