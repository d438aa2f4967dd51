//! Finished streams to a sealed file, whoever has run the steps.

use std::{iter::Peekable, path::Path};

use anyhow::{Context, Result};
use tsugi_core::Frame;
use tsugi_flow::Sides;
use tsugi_ingest::{
    Totals,
    plan::{FRAMES, TABLES},
};
use tsugi_store::{KnowledgeBase, Meta, Writer};

use super::{
    Job, Summary,
    derive::{Derived, ENTRIES},
    recipe::Recipe,
};
use crate::Unit;

impl Job<'_> {
    /// Seals the frames and tables alone. The imported frames come in the order of their words.
    pub(super) fn write_frames(
        &self,
        streams: &dyn Sides,
        imported: impl Iterator<Item = Result<(String, Vec<Frame>)>>,
        recipe: &Recipe,
        path: &Path,
    ) -> Result<()> {
        self.progress.stage("sealing frames", None, Unit::Items);
        let mut words = Words { writer: Writer::create(path, self.memory / 4)?, imported: imported.peekable() };
        let (mut word, mut frames) = (String::new(), Vec::new());
        streams.for_each(FRAMES, &mut |key, value| {
            if key != word.as_bytes() {
                words.add(&word, std::mem::take(&mut frames))?;
                str::from_utf8(key)?.clone_into(&mut word);
            }
            frames.extend(postcard::from_bytes::<Vec<Frame>>(value)?);
            self.progress.advance(1)
        })?;
        words.add(&word, frames)?;
        let Words { mut writer, imported } = words;
        for rest in imported {
            let (word, frames) = rest?;
            writer.add_frames(&word, &frames)?;
            self.progress.advance(1)?;
        }
        streams.for_each(TABLES, &mut |key, value| {
            let end = key.iter().position(|&byte| byte == 0).context("a row names no table")?;
            writer.add_row(str::from_utf8(&key[..end])?, &key[end + 1..], value)?;
            self.progress.advance(1)
        })?;
        writer.finish(recipe.meta(Totals::load(streams)?))?;
        Ok(())
    }

    pub(super) fn write(&self, derived: &Derived, recipe: &Recipe, output: &Path, summary: &mut Summary) -> Result<()> {
        let meta = self.write_entries(&derived.disk, &derived.frames, output)?;
        summary.notes.extend(why_no_entries(&meta, Totals::load(&derived.disk)?, recipe));
        summary.meta = Some(meta);
        Ok(())
    }

    /// Seals the entries with the frames and tables.
    pub(super) fn write_entries(&self, streams: &dyn Sides, frames: &KnowledgeBase, output: &Path) -> Result<Meta> {
        self.progress.stage("sealing", None, Unit::Items);
        let mut writer = Writer::create(output, self.memory / 2)?;
        writer.copy_frames_and_tables(frames)?;
        streams.for_each(ENTRIES, &mut |_, value| {
            writer.add_entry(&postcard::from_bytes(value)?)?;
            self.progress.advance(1)
        })?;
        Ok(writer.finish(frames.meta()?.clone())?)
    }
}

/// Merges mined frames with imported ones.
struct Words<I: Iterator> {
    writer: Writer,
    imported: Peekable<I>,
}

impl<I: Iterator<Item = Result<(String, Vec<Frame>)>>> Words<I> {
    /// Imported frames replace the mined ones of their kind, verbal or nominal.
    fn add(&mut self, word: &str, mut frames: Vec<Frame>) -> Result<()> {
        while let Some(next) = self.imported.next_if(|next| !next.as_ref().is_ok_and(|(next, _)| **next > *word)) {
            let (earlier, imported) = next?;
            if earlier == word {
                frames.retain(|mined| imported.iter().all(|frame| frame.is_nominal() != mined.is_nominal()));
                frames.extend(imported);
            } else {
                self.writer.add_frames(&earlier, &imported)?;
            }
        }
        frames.sort_by_key(Frame::is_nominal);
        Ok(self.writer.add_frames(word, &frames)?)
    }
}

/// Why a knowledge base has no entries, and what to do about it.
pub fn why_no_entries(meta: &Meta, totals: Totals, recipe: &Recipe) -> Option<String> {
    let support = recipe.settings.min_support;
    let reason = if meta.contents.entries > 0 {
        return None;
    } else if totals.sentences == 0 && meta.contents.frames > 0 {
        "there are frames and no text; `tsugi extract --pairs` can use them with --kb".to_owned()
    } else if totals.sentences == 0 {
        "no Japanese sentence was found; check the inputs, --from, --encoding and --text-field".to_owned()
    } else if !recipe.entries {
        "the file holds frames alone; run `tsugi extract --work` on the workspace, and seal again".to_owned()
    } else if totals.clause_pairs == 0 {
        "no sentence joins two events, as 薬を飲んで寝た does; give running text".to_owned()
    } else {
        let lower = if support > 1 { ", or a lower --min-support" } else { "" };
        let pairs = totals.clause_pairs;
        format!(
            "among {pairs} clause pairs, no event pair has {support} distinct sentences and is commoner than chance; give more text{lower}"
        )
    };
    Some(format!("no entries: {reason}"))
}
