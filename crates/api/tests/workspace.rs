//! A workspace keeps what is sound, and nothing else.

use std::{fs, io::Write, path::Path};

use anyhow::Result;
use tempfile::tempdir;
use tsugi_api::{
    Toolkit,
    build::{Job, Settings},
};
use tsugi_input::{Options, Source};

fn job(toolkit: &Toolkit) -> Job<'_> {
    Job { toolkit, memory: 64 << 20, progress: &() }
}

fn sentences(work: &Path) -> Result<u64> {
    Ok(job(&Toolkit::default()).extract(work, Settings::default())?.meta.unwrap().sentences)
}

fn source(text: &str, skip_bad: bool) -> Source {
    Source::from_bytes("corpus.txt", text, &Options { skip_bad, ..Options::default() })
}

#[test]
fn a_truncated_archive_adds_nothing() -> Result<()> {
    let (work, toolkit) = (tempdir()?, Toolkit::default());
    job(&toolkit).ingest(&[source("雨が降った。", false)], &[], work.path())?;
    let mut archive = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    // Spaces make it longer than a segment at little cost.
    (0..1200).try_for_each(|n| writeln!(archive, "{n}日は{:1500}晴れた。\n", ""))?;
    let mut bytes = archive.finish()?;
    bytes.truncate(bytes.len() - 4);
    let cut = Source::from_bytes("corpus.txt.gz", bytes, &Options::default());
    assert!(format!("{:#}", job(&toolkit).ingest(&[cut], &[], work.path()).unwrap_err()).contains("truncated"));
    assert_eq!(sentences(work.path())?, 1);
    Ok(())
}

#[test]
fn a_damaged_segment_is_replaced_on_request() -> Result<()> {
    let (work, toolkit) = (tempdir()?, Toolkit::default());
    job(&toolkit).ingest(&[source("雨が降った。", false)], &[], work.path())?;
    fs::write(fs::read_dir(work.path().join("segments"))?.next().unwrap()?.path(), "junk")?;
    let ingest = |skip_bad| job(&toolkit).ingest(&[source("雨が降った。", skip_bad)], &[], work.path());
    assert!(format!("{:#}", ingest(false).unwrap_err()).contains("--skip-bad"));
    assert_eq!(ingest(true)?.notes, ["dropped a damaged segment of 1 sentences"]);
    assert_eq!(sentences(work.path())?, 1);
    Ok(())
}

#[test]
fn its_own_files_are_no_output_and_other_files_in_it_are_input() -> Result<()> {
    let (work, toolkit) = (tempdir()?, Toolkit::default());
    job(&toolkit).ingest(&[source("雨が降った。", false)], &[], work.path())?;
    for output in ["catalogue/db", "segments/out.tsugi", "tsugi-workspace"] {
        assert!(job(&toolkit).seal(work.path(), &work.path().join(output), true).is_err());
    }
    fs::write(work.path().join("new.txt"), "雪が降った。")?;
    job(&toolkit).ingest(&[Source::open(work.path().join("new.txt"), &Options::default())?], &[], work.path())?;
    assert_eq!(sentences(work.path())?, 2);
    Ok(())
}

#[test]
fn a_build_does_not_erase_its_dictionary() -> Result<()> {
    let (work, toolkit) = (tempdir()?, Toolkit::default().with_dictionary("words.csv", "ツギノート\n"));
    job(&toolkit).ingest(&[source("雨が降った。", false)], &[], work.path())?;
    let (corpus, output) = ([source("雪が降った。", false)], work.path().join("out.tsugi"));
    let refusal = job(&Toolkit::default()).build(&corpus, &output, Some(work.path()), Settings::default());
    assert!(refusal.unwrap_err().to_string().contains("--dictionary"));
    Ok(())
}
