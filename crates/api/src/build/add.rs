//! What goes into a workspace: text, imported frames, and other workspaces.

use std::sync::{
    OnceLock,
    atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
};

use anyhow::{Result, ensure};
use tsugi_core::normalize;
use tsugi_flow::{Sorter, batches, ordered};
use tsugi_ingest::{
    kyoto,
    workspace::{self, Choice, Index, Label, RawPassage, SEGMENT_TEXT, Segment, Workspace},
};
use tsugi_input::{BadRecord, Source};

use super::{Job, Reading, Summary, is_passing};
use crate::{Part, Toolkit, Unit};

/// The workspace's option that holds its user dictionary.
const DICTIONARY: &str = "dictionary";
/// The workspace's option that says whether it was analysed with a parser of the user's.
const OWN_PARSER: &str = "own-parser";

/// A toolkit with the user dictionary of a workspace, unless it has its own.
pub fn toolkit_of(workspace: &Workspace, toolkit: &Toolkit) -> Result<Toolkit> {
    Ok(match (toolkit.dictionary()?, dictionary_of(workspace)?) {
        (None, Some(csv)) => toolkit.clone().with_dictionary("the workspace's user dictionary", &csv),
        _ => toolkit.clone(),
    })
}

fn dictionary_of(workspace: &Workspace) -> Result<Option<String>> {
    Ok(workspace.option(DICTIONARY)?.flatten())
}

impl Job<'_> {
    /// Analyses what is new in the sources. Returns where the workspace has all of their text.
    pub(super) fn add(&self, workspace: &Workspace, sources: &[Source], summary: &mut Summary) -> Result<Vec<Choice>> {
        let is_own = |source: &Source| source.path().is_some_and(|path| Workspace::owns(workspace.folder(), path));
        let sources: Vec<_> = sources.iter().filter(|source| !is_own(source)).collect();
        if sources.iter().any(|source| source.options().skip_bad) {
            for label in workspace.labels()?.iter().filter(|label| workspace.has_lost(label)) {
                workspace.discard(label)?;
                summary.notes.push(format!("dropped a damaged segment of {} sentences", label.sentences));
            }
        }
        self.progress.stage("analysing", sources.iter().map(|source| source.size()).sum(), Unit::Bytes);
        let analyzer = self.toolkit.analyzer()?;
        let report = &|bytes| self.progress.advance(bytes as u64);
        let mut index = Index::new(workspace, self.memory / 2, report)?;
        let (mut reading, foreign) = (Reading::default(), AtomicU64::new(0));
        // The numbers of new passages: so far, and before the source that is being read.
        let (taken, sound) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let all = sources.iter().flat_map(|source| {
            sound.store(taken.load(Relaxed), Relaxed);
            workspace::passages(source, analyzer, &foreign, report)
        });
        let unreadable = OnceLock::new();
        let mut keep_new = |passage: Result<RawPassage>| {
            let passage = passage.inspect_err(|error| {
                if !is_passing(error) && !error.is::<BadRecord>() {
                    unreadable.get_or_init(|| sound.load(Relaxed));
                }
            })?;
            let new = index.is_new(&passage)?;
            reading.known += if new { 0 } else { passage.sentences() };
            taken.fetch_add(new.into(), Relaxed);
            Ok(new.then_some(passage))
        };
        let new = batches(all.filter_map(|passage| keep_new(passage).transpose()), SEGMENT_TEXT, RawPassage::weight);
        let analyze = |worker: &mut _, passages| Segment::analyze(passages, worker, analyzer.fingerprint());
        let mut choices = Vec::new();
        let added = ordered(
            new,
            || analyzer.worker(),
            analyze,
            |segment| {
                choices.push(Choice::whole(segment.label().clone()));
                workspace.add(&segment, None)
            },
        );
        // An archive's checksum is at its end, so nothing that a damaged one has given can be trusted.
        let mut passages = 0;
        for Choice { label, .. } in &choices {
            passages += label.passages;
            if unreadable.get().is_some_and(|&sound| passages > sound) {
                workspace.discard(label)?;
            }
        }
        added?;
        reading.analyzed = choices.iter().map(|choice| choice.label.sentences).sum();
        summary.reading = Some(Reading { foreign: foreign.load(Relaxed), ..reading });
        choices.extend(index.seen());
        choices.sort_by_key(|choice| choice.label.id);
        Ok(choices)
    }

    /// Makes this job's analyser the workspace's, and analyses again what another has analysed. It throws nothing away
    /// for want of `--model` or `--dictionary`.
    pub(super) fn refresh(&self, workspace: &Workspace, summary: &mut Summary) -> Result<()> {
        let name = workspace.folder().display();
        ensure!(
            workspace.option(OWN_PARSER)? != Some(true) || self.toolkit.parts().is_replaced(Part::Parser),
            "{name} was analysed with another parser model: give that with --model, or use another workspace"
        );
        ensure!(
            dictionary_of(workspace)?.is_none() || self.toolkit.dictionary()?.is_some(),
            "{name} was analysed with a user dictionary: give that with --dictionary, or use another workspace"
        );
        let analyzer = self.toolkit.analyzer()?;
        workspace.set_option(DICTIONARY, &self.toolkit.dictionary()?)?;
        workspace.set_option(OWN_PARSER, &self.toolkit.parts().is_replaced(Part::Parser))?;
        let mut stale = workspace.labels()?;
        stale.retain(|label| !label.is_readable() || label.analyzer != analyzer.fingerprint());
        if stale.is_empty() {
            return Ok(());
        }
        self.progress.stage("analysing again", Some(stale.iter().map(|label| label.text).sum()), Unit::Bytes);
        let analyze = |worker: &mut _, label: Label| {
            let passages = workspace.segment(&label)?.passages()?;
            Ok((Segment::analyze(passages, worker, analyzer.fingerprint())?, label))
        };
        let sentences: u64 = stale.iter().map(|label| label.sentences).sum();
        ordered(
            stale.into_iter().map(Ok),
            || analyzer.worker(),
            analyze,
            |(segment, older)| {
                workspace.add(&segment, Some(&older))?;
                self.progress.advance(older.text)
            },
        )?;
        summary.notes.push(format!("{sentences} sentences were analysed again: the parser or the dictionary differs"));
        Ok(())
    }

    /// Imports a file of Kyoto case frames. It is read to its end first, so a bad one adds nothing.
    pub(super) fn import(&self, workspace: &Workspace, file: &Source, summary: &mut Summary) -> Result<()> {
        self.progress.stage("reading frames", file.size(), Unit::Bytes);
        let mut sorter = Sorter::new(workspace.folder(), self.memory / 2);
        let (mut entries, mut frames, mut shown) = (0, 0, 0);
        for entry in kyoto::Reader::new(file.name(), file.reader()?) {
            let (word, own) = entry?;
            sorter.push(normalize(&word).as_bytes(), &postcard::to_stdvec(&own)?)?;
            (entries, frames) = (entries + 1, frames + own.len());
            self.progress.advance(file.consumed() - std::mem::replace(&mut shown, file.consumed()))?;
        }
        self.progress.stage("importing frames", Some(entries), Unit::Items);
        let mut sorted = sorter.finish()?;
        while let Some((word, own)) = sorted.next()? {
            workspace.import_frames(str::from_utf8(word)?, postcard::from_bytes(own)?)?;
            self.progress.advance(1)?;
        }
        summary.notes.push(format!("imported {frames} frames from {}", file.name()));
        workspace.flush()
    }

    /// Copies what one workspace has and another lacks.
    pub(super) fn copy(&self, from: &Workspace, to: &Workspace, summary: &mut Summary) -> Result<()> {
        let name = from.folder().display();
        if let Some(theirs) = dictionary_of(from)? {
            ensure!(
                dictionary_of(to)?.is_none_or(|ours| ours == theirs),
                "{name} has another user dictionary: run `tsugi extract --dictionary` on it with the one to keep"
            );
            to.set_option(DICTIONARY, &theirs)?;
        }
        if from.option(OWN_PARSER)? == Some(true) {
            to.set_option(OWN_PARSER, &true)?;
        }
        let labels = from.labels()?;
        self.progress.stage(&format!("merging {name}"), Some(labels.len() as u64), Unit::Items);
        let mut sentences = 0;
        for label in &labels {
            if !to.holds(label)? {
                to.add(&from.segment(label)?, None)?;
                sentences += label.sentences;
            }
            self.progress.advance(1)?;
        }
        for imported in from.imported_frames() {
            let (word, frames) = imported?;
            to.import_frames(&word, frames)?;
            self.progress.advance(0)?;
        }
        summary.notes.push(format!("added {sentences} sentences from {name}"));
        to.flush()
    }
}
