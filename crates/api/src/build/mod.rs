//! From a corpus to a sealed knowledge base: in one job, or by increments in a workspace.
//!
//! Every job can be killed at any moment, and goes on where it stopped when it is run again. Its result is the same
//! bytes whatever the threads, the memory, the order of inputs or the division into jobs.

mod add;
pub mod cluster;
mod derive;
mod recipe;
mod seal;
mod stopped;
mod summary;

use std::path::Path;

use anyhow::{Result, ensure};
use tsugi_core::Entry;
use tsugi_flow::Sides;
use tsugi_ingest::{
    pairs::Unfiltered,
    plan::PAIRS,
    workspace::{Choice, Workspace},
};
use tsugi_input::Source;

pub(crate) use self::stopped::is_passing;
pub use self::summary::{Reading, Summary};
use self::{derive::Corpus, recipe::Recipe};
use crate::{Progress, Toolkit, check_output};
pub use tsugi_ingest::plan::Settings;

/// With less memory than this for each thread, some threads stay idle.
const THREAD_MEMORY: usize = 16 << 20;

/// The workspace's option that says how its shared arguments were last extracted.
const EXTRACTED: &str = "extracted";

/// What a long job works with. It runs on the threads of the current rayon pool.
///
/// ```
/// use tsugi_api::{Toolkit, build::{Job, Settings}};
/// use tsugi_input::{Options, Source};
/// # let folder = tempfile::tempdir()?;
/// # let output = folder.path().join("small.tsugi");
/// let corpus = [Source::from_bytes("a.txt", "薬を飲んで寝た。", &Options::default())];
/// let job = Job { toolkit: &Toolkit::default(), memory: 64 << 20, progress: &() };
/// let summary = job.build(&corpus, &output, None, Settings::default())?;
/// assert_eq!(summary.meta.unwrap().sentences, 1);
/// # anyhow::Ok(())
/// ```
#[derive(Clone, Copy)]
pub struct Job<'a> {
    /// The models, the user dictionary, and whether the starter's frames back up the corpus's.
    pub toolkit: &'a Toolkit,
    /// The bytes for sorting and caches.
    pub memory: usize,
    /// Who watches.
    pub progress: &'a dyn Progress,
}

impl Job<'_> {
    /// Builds a knowledge base of exactly these sources.
    ///
    /// A workspace saves analysing again what it holds. With none, a hidden one lies beside the output until the end.
    pub fn build(&self, sources: &[Source], output: &Path, work: Option<&Path>, settings: Settings) -> Result<Summary> {
        let output = check_output(output, sources.iter().filter_map(Source::path))?;
        work.map_or(Ok(()), |work| check_outside(work, &output))?;
        let recipe = Recipe::with_entries(self.toolkit, settings)?;
        let workspace = Workspace::create(work.unwrap_or(&stopped::beside(&output)), self.memory)?;
        let result = self.run(|| {
            let mut summary = Summary::default();
            self.refresh(&workspace, &mut summary)?;
            let choices = self.add(&workspace, sources, &mut summary)?;
            if workspace.imported_frames().next().is_some() {
                summary.notes.push("build uses only its inputs: extract and seal use imported frames".into());
            }
            workspace.set_option(EXTRACTED, &recipe)?;
            let corpus = Corpus { workspace: &workspace, choices, imported: None };
            self.derive(&corpus, &recipe, |derived| self.write(derived, &recipe, &output, &mut summary))?;
            Ok(summary)
        });
        stopped::close(workspace, work.is_none(), result)
    }

    /// Adds a corpus, and files of Kyoto case frames, to a workspace. What it holds already is not analysed again.
    pub fn ingest(&self, sources: &[Source], frames: &[Source], work: &Path) -> Result<Summary> {
        self.within(Workspace::create(work, self.memory)?, |job, workspace, summary| {
            frames.iter().try_for_each(|file| job.import(workspace, file, summary))?;
            if !sources.is_empty() {
                job.refresh(workspace, summary)?;
                job.add(workspace, sources, summary)?;
            }
            Ok(())
        })
    }

    /// Adds to a workspace all that others hold.
    pub fn merge(&self, others: &[impl AsRef<Path> + Sync], work: &Path) -> Result<Summary> {
        let is_target = |other: &Path| other.canonicalize().is_ok_and(|o| work.canonicalize().is_ok_and(|w| o == w));
        let others = || others.iter().map(AsRef::as_ref).filter(|other| !is_target(other));
        others().try_for_each(|other| Workspace::open(other, self.memory).map(drop))?;
        let workspace = Workspace::create(work, self.memory)?;
        let result = self.run(|| {
            let mut summary = Summary::default();
            for other in others() {
                self.copy(&Workspace::open(other, self.memory)?, &workspace, &mut summary)?;
            }
            Ok(summary)
        });
        stopped::close(workspace, false, result)
    }

    /// Derives case frames and event pairs from all that a workspace holds, and finds the pairs' shared arguments.
    pub fn extract(&self, work: &Path, settings: Settings) -> Result<Summary> {
        self.within(Workspace::open(work, self.memory)?, |job, workspace, summary| {
            let recipe = Recipe::with_entries(job.toolkit, settings)?;
            job.refresh(workspace, summary)?;
            workspace.set_option(EXTRACTED, &recipe)?;
            job.derive(&whole(workspace)?, &recipe, |derived| derived.describe(&recipe, summary))
        })
    }

    /// Writes a workspace's knowledge base: of frames alone before [`Job::extract`], and with entries after it.
    /// If text has been added since, they are extracted again. Without `examples`, the file holds no sentences.
    pub fn seal(&self, work: &Path, output: &Path, examples: bool) -> Result<Summary> {
        let output = check_output(output, None::<&Path>)?;
        check_outside(work, &output)?;
        self.within(Workspace::open(work, self.memory)?, |job, workspace, summary| {
            let recipe = match workspace.option::<Recipe>(EXTRACTED)? {
                Some(mut recipe) => {
                    recipe.settings.examples &= examples;
                    recipe
                }
                None => Recipe::frames_alone(job.toolkit, Settings { examples, ..Settings::default() })?,
            };
            if !whole(workspace)?.is_derived(&recipe, job.memory) {
                ensure!(
                    recipe.can_follow(job.toolkit)?,
                    "{} has changed since `tsugi extract` ran on it with other models or options: run that again",
                    work.display()
                );
                job.refresh(workspace, summary)?;
            }
            job.derive(&whole(workspace)?, &recipe, |derived| job.write(derived, &recipe, &output, summary))
        })
    }

    /// Visits the event pairs of a workspace, with their support sentences and no shared arguments.
    pub fn pairs(
        &self,
        work: &Path,
        settings: Settings,
        mut visit: impl FnMut(Entry) -> Result<()> + Send,
    ) -> Result<Summary> {
        self.within(Workspace::open(work, self.memory)?, |job, workspace, summary| {
            job.refresh(workspace, summary)?;
            job.derive(&whole(workspace)?, &Recipe::frames_alone(job.toolkit, settings)?, |derived| {
                derived.disk.for_each(PAIRS, &mut |_, value| visit(postcard::from_bytes(value)?))
            })
        })
    }

    /// Visits every candidate pair of a workspace, to fit the filter to.
    pub fn candidates(&self, work: &Path, mut visit: impl FnMut(Unfiltered) + Send) -> Result<Summary> {
        self.within(Workspace::open(work, self.memory)?, |job, workspace, summary| {
            job.refresh(workspace, summary)?;
            job.derive(&whole(workspace)?, &Recipe::unfiltered(job.toolkit, Settings::default())?, |derived| {
                derived.disk.for_each(PAIRS, &mut |_, value| Ok(postcard::from_bytes(value).map(&mut visit)?))
            })
        })
    }

    /// Runs a job on a workspace, with the workspace's user dictionary unless the toolkit has its own.
    fn within(
        &self,
        workspace: Workspace,
        work: impl FnOnce(&Job, &Workspace, &mut Summary) -> Result<()> + Send,
    ) -> Result<Summary> {
        let result = self.run(|| {
            let toolkit = add::toolkit_of(&workspace, self.toolkit)?;
            let mut summary = Summary::default();
            work(&Job { toolkit: &toolkit, ..*self }, &workspace, &mut summary)?;
            Ok(summary)
        });
        stopped::close(workspace, false, result)
    }

    fn run<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let threads = (self.memory / THREAD_MEMORY).clamp(1, rayon::current_num_threads());
        rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(work)
    }
}

fn check_outside(work: &Path, output: &Path) -> Result<()> {
    ensure!(!Workspace::owns(work, output), "{} is a file of the workspace: write somewhere else", output.display());
    Ok(())
}

fn whole(workspace: &Workspace) -> Result<Corpus<'_>> {
    let choices = workspace.labels()?.into_iter().map(Choice::whole).collect();
    Ok(Corpus { workspace, choices, imported: workspace.imported_stamp()? })
}
