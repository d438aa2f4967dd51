//! `tests/data/format-1` holds a workspace and a model as the first release wrote them. Every later one must open them
//! whole. The knowledge base of that release is in the store crate's tests.

use std::{fs, path::Path};

use anyhow::Result;
use tsugi_api::{
    Part, Parts, Toolkit,
    build::{Job, Settings},
};
use tsugi_input::Source;
use tsugi_store::KnowledgeBase;

const DATA: &str = "tests/data/format-1";

fn copy(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let (from, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
        if from.is_dir() { copy(&from, &to.join(name))? } else { fs::write(to.join(name), fs::read(from)?)? }
    }
    Ok(())
}

fn source(name: &str) -> Result<Source> {
    Source::open(Path::new(DATA).join(name), &Default::default())
}

#[test]
fn the_workspace_gives_what_its_inputs_give_today() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let [old, new] = ["old", "new"].map(|name| folder.path().join(name));
    copy(&Path::new(DATA).join("workspace"), &old)?;
    let job = Job { toolkit: &Toolkit::default(), memory: 64 << 20, progress: &() };
    let toolkit = &Toolkit::default().with_dictionary("words.csv", "ツギノート\n");
    Job { toolkit, ..job }.ingest(&[source("corpus.txt")?], &[source("frames.xml")?], &new)?;
    for work in [&old, &new] {
        job.extract(work, Settings::default())?;
        job.seal(work, &work.with_extension("tsugi"), true)?;
    }
    let kb = KnowledgeBase::open(old.with_extension("tsugi"))?;
    assert_eq!((kb.meta()?.sentences, &*kb.frames("貼る")?[0].id), (4, "貼る/はる:動7"));
    assert!(**kb.bytes() == *fs::read(new.with_extension("tsugi"))?);
    Ok(())
}

#[test]
fn the_model_is_used() -> Result<()> {
    let parts = Parts::with_models(&[Path::new(DATA).join("shared.model")])?;
    assert!(parts.is_replaced(Part::Shared));
    let extractor = tsugi_api::pairs::extractor(&Toolkit::new(parts), None)?;
    let mut gatherer = extractor.gatherer();
    let events = [gatherer.read("鳩を放す")?, gatherer.read("飛ぶ")?];
    assert_eq!(extractor.answer(&gatherer.gather(events, [], Default::default())).shared.to_string(), "w-g");
    Ok(())
}
