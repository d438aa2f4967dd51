//! Every way to build a corpus gives the same bytes.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{
        LazyLock, Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use anyhow::{Result, ensure};
use tempfile::tempdir;
use tsugi_api::{
    Interrupted, Progress, Toolkit, Unit,
    build::{Job, Reading, Settings},
};
use tsugi_ingest::workspace::Workspace;
use tsugi_input::{Options, Source};
use tsugi_store::KnowledgeBase;

const STORIES: [(&str, &str); 8] = [
    ("切手を貼って", "ポストに入れた"),
    ("薬を飲んで", "熱が下がった"),
    ("魚を釣って", "焼いた"),
    ("財布を拾ったので", "警察に届けた"),
    ("本を借りて", "読んだ"),
    ("種を蒔くと", "芽が出た"),
    ("服を洗ってから", "干した"),
    ("湯を沸かして", "茶を入れた"),
];
const PEOPLE: [&str; 7] = ["学生", "先生", "店員", "友達", "医者", "母", "弟"];

const FRAMES: &str = r#"<caseframedata><entry headword="貼る/はる" predtype="動">
<caseframe id="貼る/はる:動7" frequency="9"><argument case="ヲ格" frequency="9">
<component frequency="9">湿布/しっぷ</component></argument></caseframe></entry></caseframedata>"#;

static TOOLKIT: LazyLock<Toolkit> = LazyLock::new(Toolkit::default);
static EXPECTED: LazyLock<Vec<u8>> = LazyLock::new(|| built(job(), &corpus(), None).unwrap());

/// Documents of three distinct sentences.
fn text(documents: std::ops::Range<usize>) -> String {
    let sentence = |n: usize| {
        let ((first, second), who) = (STORIES[n * n / 7 % STORIES.len()], PEOPLE[n % PEOPLE.len()]);
        format!("{n}人目の{who}が{first}、{second}。{}", if n % 3 == 2 { "\n\n" } else { "" })
    };
    (3 * documents.start..3 * documents.end).map(sentence).collect()
}

fn source(text: &str) -> Source {
    Source::from_bytes("corpus.txt", text, &Options::default())
}

/// Three files that overlap.
fn corpus() -> [Source; 3] {
    [0..120, 100..200, 200..300].map(|documents| source(&text(documents)))
}

fn job() -> Job<'static> {
    Job { toolkit: &TOOLKIT, memory: 256 << 20, progress: &() }
}

fn written(write: impl FnOnce(&Path) -> Result<()>) -> Result<Vec<u8>> {
    let folder = tempdir()?;
    let output = folder.path().join("out.tsugi");
    write(&output)?;
    assert_eq!(names(folder.path()), [output.as_path()]);
    Ok(fs::read(output)?)
}

fn built(job: Job, sources: &[Source], work: Option<&Path>) -> Result<Vec<u8>> {
    written(|output| job.build(sources, output, work, Settings::default()).map(drop))
}

fn sealed(job: Job, work: &Path) -> Result<Vec<u8>> {
    written(|output| job.seal(work, output, true).map(drop))
}

fn open(bytes: &[u8]) -> Result<KnowledgeBase> {
    Ok(KnowledgeBase::new(tsugi_store::Bytes::copy_of("a build", bytes))?)
}

fn names(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn the_corpus_gives_entries_and_counts_repeats_once() -> Result<()> {
    let kb = open(&EXPECTED)?;
    assert_eq!((kb.meta()?.sentences, kb.meta()?.documents), (900, 300));
    let other = open(&built(job(), &corpus()[..2], None)?)?;
    assert!(kb.meta()?.corpus_digest.is_some() && kb.meta()?.corpus_digest != other.meta()?.corpus_digest);
    assert!(kb.len() >= 4 && !kb.frames("貼る")?.is_empty());
    Ok(())
}

#[test]
fn threads_memory_and_order_change_nothing() -> Result<()> {
    let mut reversed = corpus();
    reversed.reverse();
    for (threads, memory) in [(1, 8 << 10), (5, 1 << 30)] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        assert!(pool.install(|| built(Job { memory, ..job() }, &reversed, None))? == *EXPECTED);
    }
    Ok(())
}

#[test]
fn increments_analyse_only_what_is_new() -> Result<()> {
    let work = tempdir()?;
    let ingest = |text: &str| job().ingest(&[source(text)], &[], work.path()).map(|summary| summary.reading);
    assert_eq!(ingest(&text(0..100))?, Some(Reading { analyzed: 300, known: 0, foreign: 0 }));
    let frames_alone = open(&sealed(job(), work.path())?)?;
    assert!(frames_alone.is_empty() && frames_alone.meta()?.contents.frames > 0);
    job().extract(work.path(), Settings::default())?;
    let changed = text(50..300) + "It rained.\n我们去北京。";
    assert_eq!(ingest(&changed)?, Some(Reading { analyzed: 600, known: 150, foreign: 2 }));
    assert!(sealed(job(), work.path())? == *EXPECTED);
    Ok(())
}

#[test]
fn a_document_with_no_end_counts_once_however_it_grows() -> Result<()> {
    let work = tempdir()?;
    let ingest = |documents| job().ingest(&[source(&text(0..documents).replace("\n\n", "\n"))], &[], work.path());
    ingest(700)?;
    assert_eq!(ingest(720)?.reading, Some(Reading { analyzed: 160, known: 2000, foreign: 0 }));
    let meta = job().extract(work.path(), Settings::default())?.meta.unwrap();
    assert_eq!((meta.sentences, meta.documents), (2160, 1));
    assert!(meta.contents.entries >= 4);
    Ok(())
}

#[test]
fn merged_workspaces_give_what_one_does() -> Result<()> {
    let (parts, work) = ([tempdir()?, tempdir()?, tempdir()?], tempdir()?);
    for (part, source) in parts.iter().zip(corpus()) {
        job().ingest(&[source], &[], part.path())?;
    }
    job().merge(&parts, work.path())?;
    job().merge(&[parts[0].path(), work.path()], work.path())?;
    job().extract(work.path(), Settings::default())?;
    assert!(sealed(job(), work.path())? == *EXPECTED);
    Ok(())
}

#[test]
fn build_uses_exactly_its_inputs_and_removes_nothing() -> Result<()> {
    let work = tempdir()?;
    job().ingest(&[source(&text(250..400))], &[source(FRAMES)], work.path())?;
    assert!(built(job(), &corpus(), Some(work.path()))? == *EXPECTED);
    assert_eq!(open(&sealed(job(), work.path())?)?.meta()?.documents, 400);
    Ok(())
}

#[test]
fn imported_frames_replace_those_of_their_words() -> Result<()> {
    let work = tempdir()?;
    assert!(job().ingest(&[], &[source(&FRAMES[..FRAMES.len() - 9])], work.path()).is_err());
    assert_eq!(open(&sealed(job(), work.path())?)?.meta()?.contents.frames, 0);
    job().ingest(&corpus(), &[source(FRAMES), source(FRAMES)], work.path())?;
    let kb = open(&sealed(job(), work.path())?)?;
    let frames = kb.frames("貼る")?;
    assert_eq!((frames.len(), frames[0].slots[0].nouns[0].noun.as_str()), (1, "湿布"));
    assert_eq!(kb.frames("飲む")?, open(&EXPECTED)?.frames("飲む")?);
    Ok(())
}

#[test]
fn another_dictionary_analyses_the_text_again_and_stays() -> Result<()> {
    let work = tempdir()?;
    let toolkit = &Toolkit::default().with_dictionary("words.csv", "人目\n");
    let [first, second, third] = corpus();
    job().ingest(&[first], &[], work.path())?;
    assert_eq!(Job { toolkit, ..job() }.ingest(&[second], &[], work.path())?.notes.len(), 1);
    assert_eq!(job().ingest(&[third], &[], work.path())?.notes.len(), 0);
    job().extract(work.path(), Settings::default())?;
    assert!(sealed(job(), work.path())? == built(Job { toolkit, ..job() }, &corpus(), None)?);
    Ok(())
}

/// Stops a job once it has made some way in the first stage that it has not stopped in before.
#[derive(Default)]
struct Crash {
    stages: Mutex<Vec<String>>,
    countdown: AtomicUsize,
}

impl Progress for Crash {
    fn stage(&self, name: &str, total: Option<u64>, unit: Unit) {
        let mut stages = self.stages.lock().unwrap();
        let new = !stages.iter().any(|stage| stage == name);
        stages.extend(new.then(|| name.to_owned()));
        let way = if unit == Unit::Items { total.unwrap_or(2) as usize / 2 + 1 } else { 2 };
        self.countdown.store(if new { way } else { usize::MAX / 2 }, Relaxed);
    }

    fn advance(&self, _done: u64) -> Result<()> {
        ensure!(self.countdown.fetch_sub(1, Relaxed) != 1, Interrupted);
        Ok(())
    }
}

#[test]
fn a_crash_in_every_stage_changes_nothing() -> Result<()> {
    let (crash, mut crashes) = (Crash::default(), 0);
    let bytes = written(|output| {
        fs::write(output, "older")?;
        while let Err(error) = (Job { progress: &crash, ..job() }).build(&corpus(), output, None, Settings::default()) {
            assert!(error.is::<Interrupted>() && error.to_string().contains("same command"), "{error:#}");
            assert_eq!(fs::read(output)?, b"older");
            crashes += 1;
        }
        Ok(())
    })?;
    assert_eq!(crashes, crash.stages.lock().unwrap().len());
    assert!(crashes > tsugi_ingest::plan::STEPS.len() && bytes == *EXPECTED);
    Ok(())
}

#[test]
fn damaged_derived_data_is_derived_again_and_a_damaged_segment_is_named() -> Result<()> {
    let work = tempdir()?;
    built(job(), &corpus(), Some(work.path()))?;
    let derived = || names(work.path()).into_iter().find(|path| path.to_string_lossy().contains("derived-")).unwrap();
    for name in ["entries", "task.manifest", "frames.tsugi"] {
        let tasks = names(&derived()).into_iter().chain([derived()]);
        fs::write(tasks.map(|task| task.join(name)).find(|file| file.exists()).unwrap(), [0; 100])?;
        assert!(sealed(job(), work.path())? == *EXPECTED, "{name}");
    }
    fs::remove_dir_all(derived())?;
    fs::write(&names(&work.path().join("segments"))[0], "junk")?;
    assert!(format!("{:#}", sealed(job(), work.path()).unwrap_err()).contains("is damaged"));
    Ok(())
}

#[test]
fn a_second_writer_and_an_unrelated_folder_are_refused() -> Result<()> {
    let (work, unrelated) = (tempdir()?, tempdir()?);
    let refusal = |folder| job().ingest(&corpus(), &[], folder).unwrap_err().to_string();
    let _first = Workspace::create(work.path(), 1 << 20)?;
    assert!(refusal(work.path()).contains("in use by another job"));
    fs::write(unrelated.path().join("thesis.txt"), "mine")?;
    assert!(refusal(unrelated.path()).contains("is not a workspace"));
    assert_eq!(names(unrelated.path()).len(), 1);
    Ok(())
}

#[test]
fn a_bad_record_leaves_nothing_behind() -> Result<()> {
    let folder = tempdir()?;
    let bad = Source::from_bytes("crawl.jsonl", "{\"text\": \"雨が降った。\"}\n{", &Options::default());
    let error = job().build(&[bad], &folder.path().join("out.tsugi"), None, Settings::default()).unwrap_err();
    assert!(error.to_string().starts_with("crawl.jsonl:2:"), "{error:#}");
    assert!(names(folder.path()).is_empty());
    Ok(())
}

#[test]
fn a_catalogue_that_has_forgotten_is_refused_and_no_segment_is_removed() -> Result<()> {
    let work = tempdir()?;
    job().ingest(&corpus(), &[], work.path())?;
    fs::remove_dir_all(work.path().join("catalogue"))?;
    assert!(sealed(job(), work.path()).unwrap_err().to_string().contains("is damaged"));
    assert_eq!(names(&work.path().join("segments")).len(), 1);
    Ok(())
}

#[test]
fn no_damage_to_the_catalogue_costs_a_segment() -> Result<()> {
    let work = tempdir()?;
    for source in corpus() {
        job().ingest(&[source], &[], work.path())?;
    }
    let labels = Workspace::open(work.path(), 1 << 20)?.labels()?;
    let catalogue = work.path().join("catalogue");
    let files = names(&catalogue).into_iter().filter(|path| path.is_file());
    let sound: Vec<_> = files.map(|path| (fs::read(&path).unwrap(), path)).collect();
    for (bytes, path) in &sound {
        let used: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at] != 0).collect();
        for &at in used.iter().step_by(used.len().div_ceil(24).max(1)) {
            let mut flipped = bytes.clone();
            flipped[at] ^= 4;
            for damaged in [&flipped[..], &bytes[..at]] {
                fs::remove_dir_all(&catalogue)?;
                fs::create_dir_all(catalogue.join("blobs"))?;
                sound.iter().try_for_each(|(bytes, path)| fs::write(path, bytes))?;
                fs::write(path, damaged)?;
                if let Ok(found) = Workspace::open(work.path(), 1 << 20).and_then(|workspace| workspace.labels()) {
                    assert_eq!(found, labels, "{} at {at}", path.display());
                }
                assert_eq!(names(&work.path().join("segments")).len(), 3, "{} at {at}", path.display());
            }
        }
    }
    Ok(())
}

#[test]
fn litter_is_left_alone_and_a_torn_segment_is_removed() -> Result<()> {
    let work = tempdir()?;
    fs::write(work.path().join(".DS_Store"), "")?;
    job().ingest(&corpus(), &[], work.path())?;
    let [folder, torn] = ["@eaDir", "0123.part"].map(|name| work.path().join("segments").join(name));
    fs::create_dir(&folder)?;
    fs::write(&torn, "half")?;
    job().extract(work.path(), Settings::default())?;
    assert!(sealed(job(), work.path())? == *EXPECTED && folder.exists() && !torn.exists());
    Ok(())
}

#[test]
fn a_parsed_corpus_gives_what_its_text_does() -> Result<()> {
    // A corpus's own dependencies all count as reliable. So scores may differ, and these sentences have no subject that
    // could go with either clause.
    let text = PEOPLE.iter().fold(text(0..300), |text, who| text.replace(&format!("人目の{who}が"), "日目、"));
    let mut knp = Vec::new();
    tsugi_api::parse::write(&TOOLKIT, &[source(&text)], tsugi_api::parse::Format::Knp, &mut knp, &())?;
    let parsed = built(job(), &[Source::from_bytes("corpus.knp", knp, &Options::default())], None)?;
    let counts = |bytes| -> Result<Vec<_>> {
        let count =
            |entry: tsugi_store::EntryRef| Ok((entry.first()?.to_string(), entry.second()?.to_string(), entry.count));
        let mut counts = open(bytes)?.entries().map(|entry| count(entry?)).collect::<Result<Vec<_>>>()?;
        counts.sort();
        Ok(counts)
    };
    let raw = built(job(), &[source(&text)], None)?;
    let expected = counts(&raw)?;
    assert!(expected.len() >= STORIES.len());
    assert_eq!(counts(&parsed)?, expected);
    Ok(())
}

#[test]
fn a_lost_marker_and_catalogue_cost_no_segment() -> Result<()> {
    let work = tempdir()?;
    job().ingest(&corpus(), &[], work.path())?;
    fs::write(work.path().join("tsugi-workspace"), "")?;
    fs::remove_dir_all(work.path().join("catalogue"))?;
    assert!(sealed(job(), work.path()).unwrap_err().to_string().contains("is damaged"));
    assert_eq!(names(&work.path().join("segments")).len(), 1);
    Ok(())
}
