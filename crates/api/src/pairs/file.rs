//! Writes a list's entries to JSON Lines or a knowledge base, and resumes after a kill.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    io::Write,
    path::Path,
};

use anyhow::{Context, Result, bail, ensure};
use tsugi_core::{Entry, Relation};
use tsugi_extract::MOST_EXAMPLES;
use tsugi_flow::Sorter;
use tsugi_input::ListedPair;
use tsugi_store::{Meta, Writer, entry_key};

use super::{Job, Summary, Worker, batches, spool::Spool};
use crate::{Part, Progress, Unit, build::is_passing, check_output, replace_file};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Target {
    JsonLines,
    Zstd,
    KnowledgeBase,
}

impl Target {
    pub(super) fn of(path: &Path) -> Result<Target> {
        let name = path.to_string_lossy().to_lowercase();
        Ok(match () {
            _ if name.ends_with(".jsonl") => Target::JsonLines,
            _ if name.ends_with(".jsonl.zst") => Target::Zstd,
            _ if name.ends_with(".tsugi") => Target::KnowledgeBase,
            _ => bail!("{}: the output's name must end in .jsonl, .jsonl.zst or .tsugi", path.display()),
        })
    }
}

/// An entry on its way into a knowledge base.
type Row = (Origin, Entry);

/// Where a row's count comes from. Those of the list add up, and that of the knowledge base counts once.
#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
enum Origin {
    List,
    KnowledgeBase,
}

/// Writes the entries of some pairs to a `.jsonl`, `.jsonl.zst` or `.tsugi` file, which is replaced only at the end.
///
/// A job that was killed or interrupted goes on where it stopped. In a knowledge base, repeated pairs merge.
pub fn to_file(
    job: &Job,
    pairs: impl Iterator<Item = Result<ListedPair>> + Send,
    output: &Path,
    memory: usize,
    progress: &dyn Progress,
) -> Result<Summary> {
    spooled(job, output, memory, progress, |target, spool| answer(job, pairs, target, spool, progress))
}

/// Has `fill` put the answers in the spool, and writes the file from there.
pub(super) fn spooled(
    job: &Job,
    output: &Path,
    memory: usize,
    progress: &dyn Progress,
    fill: impl FnOnce(Target, &mut Spool) -> Result<Summary>,
) -> Result<Summary> {
    let target = Target::of(output)?;
    ensure!(
        target != Target::KnowledgeBase || !job.options.explain,
        "a knowledge base holds no explanations: write .jsonl"
    );
    let output = check_output(output, None::<&Path>)?;
    let mut spool = Spool::open(&output)?;
    let result = fill(target, &mut spool).and_then(|mut summary| {
        match target {
            Target::KnowledgeBase => summary.entries = Some(seal(job, &mut spool, &output, memory, progress)?),
            _ => replace_file(&output, |file| {
                if target == Target::Zstd && summary.pairs == 0 {
                    file.write_all(&zstd::bulk::compress(b"", 0)?)?;
                }
                spool.replay(|record| Ok(file.write_all(split(record)?.1)?))
            })?,
        }
        Ok(summary)
    });
    if result.as_ref().is_err_and(|error| is_passing(error) || spool.is_worth_keeping()) {
        return result.context("stopped; run the same command again to go on");
    }
    spool.remove()?;
    result
}

pub(super) fn split(record: &[u8]) -> Result<(Summary, &[u8])> {
    Ok(postcard::take_from_bytes(record)?)
}

/// Brings the spool up to the end of the list.
fn answer(
    job: &Job,
    pairs: impl Iterator<Item = Result<ListedPair>> + Send,
    target: Target,
    spool: &mut Spool,
    progress: &dyn Progress,
) -> Result<Summary> {
    let mut stamp = DefaultHasher::new();
    (env!("CARGO_PKG_VERSION"), target, job.options, job.toolkit.analyzer()?.fingerprint()).hash(&mut stamp);
    (meta(job)?.models, job.toolkit.frame_sources()?.iter().map(|source| source.fingerprint()).collect::<Vec<_>>())
        .hash(&mut stamp);
    let key = |batch: &[ListedPair]| {
        let mut key = stamp.clone();
        for ListedPair { id, first, second, support, count, relation, .. } in batch {
            (id.json(), first, second, support, count, relation).hash(&mut key);
        }
        key.finish()
    };
    progress.stage("finding shared arguments", None, Unit::Items);
    let (mut batches, mut summary) = (batches(pairs), Summary::default());
    let mut pending = batches.next();
    while let Some(Ok(batch)) = &pending
        && let Some(record) = spool.next(|found| found == key(batch))?
    {
        progress.advance(summary.add(split(&record)?.0))?;
        pending = batches.next();
    }
    summary.resumed = summary.pairs;
    spool.truncate()?;
    tsugi_flow::ordered(
        pending.into_iter().chain(batches),
        || job.worker(),
        |worker, batch| Ok((key(&batch), worker.record(&batch, target)?)),
        |(key, record)| {
            spool.append(key, &record)?;
            progress.advance(summary.add(split(&record)?.0))
        },
    )?;
    Ok(summary)
}

impl Worker<'_> {
    /// The summary of a batch, then its part of the output.
    pub(super) fn record(&mut self, pairs: &[ListedPair], target: Target) -> Result<Vec<u8>> {
        let (bytes, summary) =
            if target == Target::KnowledgeBase { self.rows(pairs)? } else { self.json_lines(pairs)? };
        let mut record = postcard::to_stdvec(&summary)?;
        record.extend(if target == Target::Zstd { zstd::bulk::compress(&bytes, 0)? } else { bytes });
        Ok(record)
    }

    fn rows(&mut self, pairs: &[ListedPair]) -> Result<(Vec<u8>, Summary)> {
        let (mut rows, mut summary) = (Vec::new(), Summary::default());
        for pair in pairs {
            let extracted = self.extract(pair)?;
            summary.count(&extracted);
            let origin = if extracted.is_known && pair.count.is_none() { Origin::KnowledgeBase } else { Origin::List };
            let entry = extracted.entry;
            postcard::to_io(
                &(format!("{}\0{}", entry.first, entry.second), postcard::to_stdvec(&(origin, entry))?),
                &mut rows,
            )?;
        }
        Ok((rows, summary))
    }
}

fn meta(job: &Job) -> Result<Meta> {
    let mut meta = Meta {
        dictionary: job.toolkit.dictionary()?.map(str::to_owned),
        private: !job.options.examples,
        ..Meta::default()
    };
    for part in [Part::Parser, Part::Thesaurus, Part::Shared] {
        let model = job.toolkit.parts().model(part)?;
        meta.models.insert(model.kind().to_owned(), format!("{:016x}", model.fingerprint()));
    }
    meta.options.insert("method".into(), job.extractor.method().to_string());
    Ok(meta)
}

/// Merges the spooled rows into a knowledge base, and returns its number of entries.
fn seal(job: &Job, spool: &mut Spool, output: &Path, memory: usize, progress: &dyn Progress) -> Result<u64> {
    progress.stage("merging repeated pairs", None, Unit::Items);
    let folder = output.parent().unwrap_or(output);
    let mut by_pair = Sorter::new(folder, memory / 3);
    spool.replay(|record| {
        let (summary, mut rows) = split(record)?;
        while !rows.is_empty() {
            let ((pair, row), rest) = postcard::take_from_bytes::<(&[u8], &[u8])>(rows)?;
            by_pair.push(pair, row)?;
            rows = rest;
        }
        progress.advance(summary.pairs)
    })?;
    let (mut rows, mut by_key) = (by_pair.finish()?, Sorter::new(folder, memory / 3));
    let mut push = |entry: Entry| by_key.push(&entry_key(&entry), &postcard::to_stdvec(&entry)?);
    let mut current: Option<(Vec<u8>, Merged)> = None;
    while let Some((pair, row)) = rows.next()? {
        if let Some((_, merged)) = current.take_if(|(last, _)| last != pair) {
            push(merged.finish())?;
        }
        current.get_or_insert_with(|| (pair.to_vec(), Merged::default())).1.add(postcard::from_bytes(row)?);
    }
    current.into_iter().try_for_each(|(_, merged)| push(merged.finish()))?;
    drop(rows);
    progress.stage("sealing", None, Unit::Items);
    let (mut entries, mut writer) = (by_key.finish()?, Writer::create(output, memory / 3)?);
    while let Some((_, entry)) = entries.next()? {
        writer.add_entry(&postcard::from_bytes(entry)?)?;
        progress.advance(1)?;
    }
    Ok(writer.finish(meta(job)?)?.contents.entries)
}

/// The rows of one pair.
#[derive(Default)]
struct Merged {
    /// For each configuration, its votes, and the row that gave it most.
    answers: Vec<(f64, f64, Entry)>,
    /// The counts and examples of the list's rows.
    sum: Entry,
    known: Option<Entry>,
}

impl Merged {
    fn add(&mut self, (origin, entry): Row) {
        if origin == Origin::KnowledgeBase {
            self.known.get_or_insert_with(|| entry.clone());
        } else {
            self.sum.count = self.sum.count.into_iter().chain(entry.count).reduce(u64::saturating_add);
            for relation in Relation::ALL {
                self.sum.relations[relation] = self.sum.relations[relation].saturating_add(entry.relations[relation]);
            }
        }
        for example in &entry.examples {
            if self.sum.examples.len() < MOST_EXAMPLES && !self.sum.examples.contains(example) {
                self.sum.examples.push(example.clone());
            }
        }
        let vote = f64::from(entry.probability) * entry.count.unwrap_or(1).max(1) as f64;
        match self.answers.iter_mut().find(|(.., best)| best.shared == entry.shared) {
            Some((votes, most, best)) => {
                *votes += vote;
                if vote > *most {
                    (*most, *best) = (vote, entry);
                }
            }
            None => self.answers.push((vote, vote, entry)),
        }
    }

    fn finish(self) -> Entry {
        let best = self.answers.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map_or_default(|(.., entry)| entry);
        let counted = self.known.as_ref().filter(|_| self.sum.count.is_none()).unwrap_or(&self.sum);
        let Entry { count, documents, relations, score, .. } = *counted;
        Entry { count, documents, relations, score, examples: self.sum.examples, ..best }
    }
}
