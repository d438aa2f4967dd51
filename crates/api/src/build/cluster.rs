//! The pieces of a build, for a scheduler such as Spark to run on many machines.
//!
//! Each piece reads a file of blocks and writes blocks, as [`Wire`] lays them out. All that the scheduler does is to
//! bring together the blocks of one partition of a stream.

use std::{cell::RefCell, collections::BTreeMap, io::Write, path::Path, sync::atomic::AtomicU64};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tsugi_analyze::analyzer::{Analyzer, Worker};
use tsugi_extract::Finish;
use tsugi_flow::{Delivery, Output, Reducer, Shuffle, Sides, Stage, Stream, Values, Visit, Wire, reduce};
use tsugi_ingest::{
    Totals,
    plan::{FRAMES, PAIRS, SPREAD, STEPS, Settings, TABLES, TOTALS},
    workspace::{self, RawPassage, SEGMENT_TEXT, Segment},
};
use tsugi_input::Source;

use super::{
    Job, Summary,
    derive::{ENTRIES, SHARED},
    recipe::Recipe,
    seal::why_no_entries,
};
use crate::pairs;

/// Text that is still to be analysed, by a key that its repeats share.
const PASSAGES: Stream = Stream("passages");
const ANALYZE: &str = "analyze";

/// One process of a build on a cluster.
pub struct Piece<'a> {
    /// Its models and memory. It uses one thread.
    pub job: Job<'a>,
    /// What is mined. All pieces of a build must agree on this, on the models and on the partitions.
    pub settings: Settings,
    /// The number of partitions of each stream.
    pub partitions: usize,
    /// A local folder for sorting.
    pub scratch: &'a Path,
}

/// The steps in their order, each with the streams that it reads and writes, and the streams of the two files.
pub fn plan() -> Value {
    let names = |streams: &[Stream]| streams.iter().map(|stream| stream.0).collect::<Vec<_>>();
    let step = |name: &str, input: Stream, sides: &[Stream], outputs: &[Stream]| json!({"name": name, "input": input.0, "sides": names(sides), "outputs": names(outputs)});
    let mut mining = vec![step(ANALYZE, PASSAGES, &[], SPREAD)];
    mining.extend(STEPS.iter().map(|s| step(s.name, s.input, s.sides, s.outputs)));
    let (answer, batches, answers) = pairs::cluster::STEP;
    json!({
        "read": [PASSAGES.0],
        "mining": mining,
        "frames": names(&[FRAMES, TABLES, TOTALS]),
        "shared": step(SHARED, PAIRS, Finish::SIDES, &[ENTRIES]),
        "seal": names(&[ENTRIES, TOTALS]),
        "pairs": step(answer, batches, &[], &[answers]),
    })
}

impl Piece<'_> {
    /// Cuts a file of the corpus into passages. Returns how many sentences are not Japanese.
    pub fn read(&self, source: &Source, out: impl Write) -> Result<u64> {
        let foreign = AtomicU64::new(0);
        self.shuffle(out, |output| {
            workspace::passages(source, self.job.toolkit.analyzer()?, &foreign, &|_| Ok(())).try_for_each(|passage| {
                let passage = passage?;
                output.emit(PASSAGES, &passage.key().to_be_bytes(), &postcard::to_stdvec(&passage)?)
            })
        })?;
        Ok(foreign.into_inner())
    }

    /// Keeps of a step's side streams only the records that it loads, which its caps bound.
    pub fn sides(&self, step: &str, blocks: &Path, out: impl Write) -> Result<()> {
        self.shuffle(out, |output| {
            let sides =
                Copying { sides: self.delivery(blocks), output: RefCell::new(output), copied: RefCell::default() };
            self.open(step, &sides, |_, _| Ok(()))
        })
    }

    /// Runs a step on one partition. Its `side` is what [`Piece::sides`] wrote.
    pub fn reduce(&self, step: &str, blocks: &Path, side: &Path, out: impl Write) -> Result<()> {
        let run = |input, reducer: &mut dyn Reducer| {
            self.shuffle(out, |output| {
                reduce(&mut self.delivery(blocks).sorted(input)?, reducer, output)?;
                reducer.flush(output)
            })
        };
        if step == ANALYZE {
            let analyzer = self.job.toolkit.analyzer()?;
            let worker = analyzer.worker();
            return run(PASSAGES, &mut Analyzing { analyzer, worker, batch: Vec::new(), weight: 0 });
        }
        self.open(step, &self.delivery(side), |input, stage| run(input, &mut *stage.reducer()))
    }

    /// Loads a step, and gives it with its input to `run`.
    fn open(&self, name: &str, sides: &dyn Sides, run: impl FnOnce(Stream, &dyn Stage) -> Result<()>) -> Result<()> {
        let context = self.job.context(self.settings, true)?;
        if name == SHARED {
            let extractor = pairs::extractor(self.job.toolkit, None)?;
            return run(PAIRS, &Finish::new(&extractor, &context, sides, ENTRIES)?);
        }
        let step = STEPS.iter().find(|step| step.name == name);
        let step = step.with_context(|| format!("there is no step {name}"))?;
        run(step.input, &*(step.open)(&context, sides)?)
    }

    /// Seals the frames and tables alone. The pieces that follow have this file as their toolkit's knowledge base.
    pub fn frames(&self, blocks: &Path, output: &Path) -> Result<()> {
        self.job.write_frames(&self.delivery(blocks), std::iter::empty(), &self.recipe()?, output)
    }

    /// Seals the entries with the frames.
    pub fn seal(&self, blocks: &Path, output: &Path) -> Result<Summary> {
        let streams = self.delivery(blocks);
        let meta = self.job.write_entries(&streams, self.job.toolkit.knowledge_base()?, output)?;
        let notes = why_no_entries(&meta, Totals::load(&streams)?, &self.recipe()?).into_iter().collect();
        Ok(Summary { reading: None, meta: Some(meta), notes })
    }

    fn recipe(&self) -> Result<Recipe> {
        Recipe::with_entries(self.job.toolkit, self.settings)
    }

    pub(crate) fn delivery(&self, blocks: &Path) -> Delivery {
        Delivery::new(blocks, self.scratch, self.job.memory / 2)
    }

    pub(crate) fn shuffle(&self, out: impl Write, fill: impl FnOnce(&mut dyn Output) -> Result<()>) -> Result<()> {
        let mut output = Shuffle::new(Wire(out), self.partitions, self.job.memory / 2);
        fill(&mut output)?;
        Ok(output.finish()?.0.flush()?)
    }
}

/// Side streams that copy each record the first time that it is visited.
struct Copying<'a> {
    sides: Delivery,
    output: RefCell<&'a mut dyn Output>,
    copied: RefCell<BTreeMap<Stream, usize>>,
}

impl Sides for Copying<'_> {
    fn scan(&self, stream: Stream, visit: &mut Visit) -> Result<()> {
        let mut sorted = self.sides.sorted(stream)?;
        let copied = self.copied.borrow().get(&stream).copied().unwrap_or(0);
        let mut visited = 0;
        while let Some((key, value)) = sorted.next()? {
            visited += 1;
            if visited > copied {
                self.output.borrow_mut().emit(stream, key, value)?;
            }
            if visit(key, value).is_break() {
                break;
            }
        }
        self.copied.borrow_mut().insert(stream, visited.max(copied));
        Ok(())
    }
}

/// Analyses passages a segment at a time, as a workspace does, and keeps nothing.
struct Analyzing<'a> {
    analyzer: &'a Analyzer,
    worker: Worker,
    batch: Vec<RawPassage>,
    weight: usize,
}

impl Reducer for Analyzing<'_> {
    fn reduce(&mut self, _key: &[u8], values: &mut dyn Values, output: &mut dyn Output) -> Result<()> {
        let passage: RawPassage = postcard::from_bytes(values.next()?.context("a key has no value")?)?;
        self.weight += passage.weight();
        self.batch.push(passage);
        if self.weight >= SEGMENT_TEXT { self.flush(output) } else { Ok(()) }
    }

    fn flush(&mut self, output: &mut dyn Output) -> Result<()> {
        self.weight = 0;
        let batch = std::mem::take(&mut self.batch);
        Segment::analyze(batch, &mut self.worker, self.analyzer.fingerprint())?.spread(|_| true, output)
    }
}
