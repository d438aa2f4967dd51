//! The steps from segments to frames and entries, on one machine.

use std::path::{Path, PathBuf};

use anyhow::Result;
use tsugi_core::hash;
use tsugi_extract::Finish;
use tsugi_flow::{Damaged, Disk, Output, Producer, Sides, Stream};
use tsugi_ingest::{
    Totals,
    pairs::filter::Filter,
    plan::{Context, FRAMES, PAIRS, STEPS, Settings, Step, TABLES, TOTALS},
    workspace::{Choice, Workspace},
};
use tsugi_store::KnowledgeBase;

use super::{Job, Summary, recipe::Recipe, seal};
use crate::{Part, Unit, pairs};

/// The finished entries, in the order of the sealed file.
pub const ENTRIES: Stream = Stream("entries");
/// The streams that outlast [`STEPS`].
const RESULTS: [Stream; 4] = [FRAMES, TABLES, PAIRS, TOTALS];

/// The step that writes [`ENTRIES`].
pub const SHARED: &str = "shared";
const SPREAD: &str = "spread";
/// The frames and tables, sealed alone. Extraction reads them as it reads any knowledge base.
const FRAMES_FILE: &str = "frames.tsugi";

/// What a knowledge base is derived from.
pub struct Corpus<'a> {
    pub workspace: &'a Workspace,
    /// The text, by segment id.
    pub choices: Vec<Choice>,
    /// The stamp of the imported frames, if any are used.
    pub imported: Option<u64>,
}

impl Corpus<'_> {
    /// Whether nothing is left to derive.
    pub fn is_derived(&self, recipe: &Recipe, memory: usize) -> bool {
        let disk = self.folder(recipe).and_then(|folder| Disk::open(&folder, memory));
        disk.is_ok_and(|disk| disk.left(SHARED, Disk::UNITS).is_empty())
    }

    fn folder(&self, recipe: &Recipe) -> Result<PathBuf> {
        let choices: Vec<_> = self.choices.iter().map(Choice::stamp).collect();
        let all = (env!("CARGO_PKG_VERSION"), choices, self.imported, recipe);
        self.workspace.derived(hash(postcard::to_stdvec(&all)?))
    }
}

/// All that is derived from a corpus.
pub struct Derived {
    pub disk: Disk,
    pub frames: KnowledgeBase,
}

impl Derived {
    /// Fills in a summary as sealing would, for a job that does not seal.
    pub fn describe(&self, recipe: &Recipe, summary: &mut Summary) -> Result<()> {
        let mut meta = self.frames.meta()?.clone();
        self.disk.for_each(ENTRIES, &mut |_, _| {
            meta.contents.entries += 1;
            Ok(())
        })?;
        summary.notes.extend(seal::why_no_entries(&meta, Totals::load(&self.disk)?, recipe));
        summary.meta = Some(meta);
        Ok(())
    }
}

impl Job<'_> {
    /// Derives what is left to derive, and has `finish` use it.
    pub(super) fn derive(
        &self,
        corpus: &Corpus,
        recipe: &Recipe,
        mut finish: impl FnMut(&Derived) -> Result<()>,
    ) -> Result<()> {
        let mut attempt = || finish(&self.run_steps(corpus, recipe, &corpus.folder(recipe)?)?);
        match attempt() {
            Err(error) if error.is::<Damaged>() => {
                corpus.workspace.remove_derived(|_| true)?;
                attempt()
            }
            result => result,
        }
    }

    fn run_steps(&self, corpus: &Corpus, recipe: &Recipe, folder: &Path) -> Result<Derived> {
        let mut disk = Disk::open(folder, self.memory)?;
        let report = &|units| self.progress.advance(units as u64);
        let begin = |disk: &Disk, step: &str, units: usize| {
            let needed = !disk.left(step, units).is_empty();
            if needed {
                self.progress.stage(&title(step), Some(units as u64), Unit::Items);
            }
            needed
        };
        if begin(&disk, SPREAD, corpus.choices.len()) {
            disk.produce(SPREAD, corpus.choices.len(), || corpus, report)?;
        }
        let context = self.context(recipe.settings, recipe.is_filtered())?;
        for (number, step) in STEPS.iter().enumerate() {
            if begin(&disk, step.name, Disk::UNITS) {
                let stage = (step.open)(&context, &disk)?;
                disk.run(step.name, step.input, &*stage, report)?;
            }
            let later = STEPS[number + 1..].iter().flat_map(reads);
            let needed: Vec<_> = later.chain(RESULTS).chain(Finish::SIDES.iter().copied()).collect();
            reads(step).filter(|read| !needed.contains(read)).try_for_each(|read| disk.remove(read))?;
        }
        let path = folder.join(FRAMES_FILE);
        if path.exists() {
            KnowledgeBase::open(&path).and_then(|frames| frames.verify()).map_err(|_| Damaged)?;
        } else {
            let imported = corpus.imported.into_iter().flat_map(|_| corpus.workspace.imported_frames());
            self.write_frames(&disk, imported, recipe, &path)?;
        }
        disk.remove(FRAMES)?;
        disk.remove(TABLES)?;
        let frames = KnowledgeBase::open(&path)?;
        if recipe.entries {
            if begin(&disk, SHARED, Disk::UNITS) {
                let toolkit = self.toolkit.clone().with_knowledge_base(frames.clone());
                let extractor = pairs::extractor(&toolkit, None)?;
                let stage = Finish::new(&extractor, &context, &disk, ENTRIES)?;
                disk.run(SHARED, PAIRS, &stage, report)?;
            }
            disk.remove(PAIRS)?;
        }
        Finish::SIDES.iter().filter(|&&side| side != TOTALS).try_for_each(|&side| disk.remove(side))?;
        Ok(Derived { disk, frames })
    }

    pub(super) fn context(&self, settings: Settings, filtered: bool) -> Result<Context> {
        let filter = filtered.then(|| Filter::new(&self.toolkit.parts().model(Part::Filter)?)).transpose()?;
        Ok(Context { settings, thesaurus: self.toolkit.thesaurus()?.clone(), filter })
    }
}

fn reads(step: &Step) -> impl Iterator<Item = Stream> {
    step.sides.iter().copied().chain([step.input])
}

fn title(step: &str) -> String {
    match STEPS.iter().position(|known| known.name == step) {
        Some(number) => format!("mining {}/{}: {step}", number + 1, STEPS.len()),
        None if step == SPREAD => "gathering sentences".to_owned(),
        None => "finding shared arguments".to_owned(),
    }
}

impl Producer for &Corpus<'_> {
    fn produce(&mut self, unit: usize, output: &mut dyn Output) -> Result<u64> {
        let choice = &self.choices[unit];
        self.workspace.segment(&choice.label)?.spread(|passage| choice.has(passage), output)?;
        Ok(choice.label.text)
    }

    fn flush(&mut self, _output: &mut dyn Output) -> Result<()> {
        Ok(())
    }
}
