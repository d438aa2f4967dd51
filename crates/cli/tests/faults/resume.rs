//! A build that is killed, interrupted or short of disk goes on, and writes what it would have written.

use std::{
    fs,
    io::{BufRead, BufReader, Read},
    path::Path,
    process::{Child, Command, Stdio},
    sync::LazyLock,
};

use tempfile::TempDir;

use super::{limited, tsugi};

const BUILD: [&str; 4] = ["build", "corpus.txt", "-o", "out.tsugi"];

static EXPECTED: LazyLock<Vec<u8>> = LazyLock::new(|| finish(folder().path()).0);

fn folder() -> TempDir {
    let stories = ["切手を貼ってポストに入れた", "魚を釣って焼いた", "本を借りて読んだ", "服を洗ってから干した"];
    let text: String = (0..2000).map(|n| format!("{n}人目の客が{}。\n\n", stories[n % stories.len()])).collect();
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("corpus.txt"), text).unwrap();
    folder
}

/// Starts the build, and waits for it to print a line that is `wanted`.
fn start(folder: &Path, mut wanted: impl FnMut(&str) -> bool) -> Child {
    let mut child = tsugi(&BUILD).current_dir(folder).stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stderr.as_mut().unwrap()).lines();
    lines.map(Result::unwrap).find(|line| wanted(line));
    child
}

/// Runs the build to its end. Returns the file and the messages.
fn finish(folder: &Path) -> (Vec<u8>, String) {
    let output = tsugi(&BUILD).current_dir(folder).output().unwrap();
    let messages = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{messages}");
    assert_eq!(fs::read_dir(folder).unwrap().count(), 2, "something is left beside the corpus and the output");
    (fs::read(folder.join("out.tsugi")).unwrap(), messages)
}

#[test]
fn a_kill_in_every_stage_changes_nothing() {
    let (folder, mut stages) = (folder(), Vec::<String>::new());
    while stages.last().is_none_or(|stage| stage != "sealing") {
        let known = stages.len();
        let mut child = start(folder.path(), |line| {
            stages.extend((!stages.iter().any(|stage| stage == line)).then(|| line.to_owned()));
            stages.len() > known
        });
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(stages.len() > known && !stages[known].starts_with("error"), "{stages:?}");
    }
    assert!(stages.len() > 5 && finish(folder.path()).0 == *EXPECTED);
}

#[test]
fn ctrl_c_says_how_to_go_on_and_nothing_is_analysed_twice() {
    let folder = folder();
    let mut child = start(folder.path(), |line| line.starts_with("gathering"));
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    let mut messages = String::new();
    child.stderr.take().unwrap().read_to_string(&mut messages).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(2));
    assert!(messages.contains("run the same command again"), "{messages}");
    let (bytes, messages) = finish(folder.path());
    assert!(bytes == *EXPECTED && messages.contains("sentences: 0 analysed"), "{messages}");
}

#[test]
fn a_disk_that_fills_up_is_named_and_the_build_goes_on() {
    let folder = folder();
    // A limit on the size of files fails writes as a full disk does, and needs no privileges.
    for blocks in [0, 1, 16, 64] {
        let limits = format!("trap '' XFSZ; ulimit -f {blocks}");
        let output = limited(&limits, &BUILD).current_dir(&folder).output().unwrap();
        let messages = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "{messages}");
        assert!(messages.contains(".out.tsugi.work") && messages.contains("too large"), "{messages}");
    }
    assert!(finish(folder.path()).0 == *EXPECTED);
}

#[test]
fn a_pair_list_that_is_killed_half_way_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let list: String = (0..3000).map(|n| format!("本を借りる\t読む\t{n}人目の客が本を借りて読んだ。\n")).collect();
    fs::write(folder.path().join("pairs.tsv"), list).unwrap();
    let whole = tsugi(&["extract", "--pairs", "pairs.tsv"]).current_dir(&folder).output().unwrap().stdout;
    let arguments = ["extract", "--pairs", "pairs.tsv", "-o", "out.jsonl"];
    // The signal for a file that is too large kills the job at a known point.
    let limits = format!("ulimit -c 0; ulimit -f {}", whole.len() * 2 / 3 / 512);
    let killed = limited(&limits, &arguments).current_dir(&folder).output().unwrap();
    assert!(killed.status.code().is_none() && !folder.path().join("out.jsonl").exists(), "{killed:?}");
    let resumed = tsugi(&arguments).current_dir(&folder).output().unwrap();
    assert!(String::from_utf8_lossy(&resumed.stderr).contains("resumed after"), "{resumed:?}");
    assert!(fs::read(folder.path().join("out.jsonl")).unwrap() == whole);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}
