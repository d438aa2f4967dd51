//! The runner for one machine: streams in a folder, all cores, bounded memory, and checkpoints inside each step.

mod task;

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use anyhow::{Context, Result};
use rayon::prelude::*;

use self::task::{Task, TaskWriter, UNFINISHED};
use crate::{Output, Reducer, Shuffle, Sides, Sorted, Sorter, Stage, Stream, Values, Visit, reduce};

/// Enough to keep many cores busy, and few enough for a worker to buffer a block of each.
const PARTITIONS: usize = 128;
/// A worker keeps what it has done after about this many compressed bytes of input.
const CHECKPOINT: u64 = 32 << 20;
/// How many keys are reduced between two chances to stop.
const KEYS_BETWEEN_STOPS: usize = 256;

/// Hears how many more units are done, which is often none. Its error stops the step.
pub type Report<'a> = &'a (dyn Fn(usize) -> Result<()> + Sync);

/// One worker of a step whose input comes in numbered units.
pub trait Producer {
    /// Emits the records of a unit, and returns the compressed bytes that it read.
    fn produce(&mut self, unit: usize, output: &mut dyn Output) -> Result<u64>;

    /// Emits whatever the worker still holds. More units may follow.
    fn flush(&mut self, output: &mut dyn Output) -> Result<()>;
}

/// Streams in a folder. A step that was cut short goes on from its last checkpoints when it is run again.
pub struct Disk {
    folder: PathBuf,
    memory: usize,
    tasks: Vec<Task>,
}

impl Disk {
    /// How many units the input of [`Disk::run`] has.
    pub const UNITS: usize = PARTITIONS;

    /// Opens or makes a folder that nobody else uses, and drops what was unfinished in it.
    pub fn open(folder: &Path, memory: usize) -> Result<Disk> {
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        let mut tasks = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            if entry.file_name().as_encoded_bytes().starts_with(UNFINISHED.as_bytes()) {
                fs::remove_dir_all(entry.path())?;
            } else if entry.file_type()?.is_dir() {
                tasks.push(Task::open(entry.path())?);
            }
        }
        Ok(Disk { folder: folder.to_owned(), memory, tasks })
    }

    /// The units, of so many, that a step has yet to do.
    pub fn left(&self, step: &str, units: usize) -> Vec<usize> {
        let tasks = self.tasks.iter().filter(|task| task.manifest.step == step);
        let done: BTreeSet<_> = tasks.flat_map(|task| &task.manifest.units).collect();
        (0..units).filter(|unit| !done.contains(unit)).collect()
    }

    /// Runs a step that reads something other than a stream.
    pub fn produce<P: Producer>(
        &mut self,
        step: &str,
        units: usize,
        producer: impl Fn() -> P + Sync,
        progress: Report,
    ) -> Result<()> {
        let tasks = self.share(step, units, producer, progress)?;
        self.tasks.extend(tasks);
        Ok(())
    }

    /// Runs a stage over a stream.
    pub fn run(&mut self, step: &str, input: Stream, stage: &dyn Stage, progress: Report) -> Result<()> {
        let reducing = || Reducing { disk: self, input, reducer: stage.reducer(), sorter: None, progress, keys: 0 };
        let tasks = self.share(step, PARTITIONS, reducing, progress)?;
        self.tasks.extend(tasks);
        Ok(())
    }

    /// All records of a stream, in order.
    pub fn sorted(&self, stream: Stream) -> Result<Sorted> {
        let mut sorter = Sorter::new(&self.folder, self.memory / 2);
        for task in &self.tasks {
            task.read(stream, 0..PARTITIONS, |block| sorter.push_block(block))?;
        }
        sorter.finish()
    }

    /// Frees the disk space of a stream that no step will read again.
    pub fn remove(&self, stream: Stream) -> Result<()> {
        for path in self.tasks.iter().map(|task| task.path(stream)).filter(|path| path.exists()) {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
        Ok(())
    }

    fn worker_memory(&self) -> usize {
        self.memory / rayon::current_num_threads()
    }

    /// Shares out the units that are left.
    fn share<P: Producer>(
        &self,
        step: &str,
        units: usize,
        producer: impl Fn() -> P + Sync,
        progress: Report,
    ) -> Result<Vec<Task>> {
        let left = self.left(step, units);
        progress(units - left.len())?;
        let taken = AtomicUsize::new(0);
        let work = || {
            let (mut tasks, mut producer) = (Vec::new(), producer());
            let mut queue = std::iter::from_fn(|| left.get(taken.fetch_add(1, Relaxed)).copied());
            while let Some(first) = queue.next() {
                let writer = TaskWriter::new(&self.folder)?;
                let mut output = Shuffle::new(writer, PARTITIONS, self.worker_memory() / 3);
                let (mut covered, mut read) = (Vec::new(), 0);
                for unit in [first].into_iter().chain(&mut queue) {
                    read += producer.produce(unit, &mut output)?;
                    covered.push(unit);
                    progress(1)?;
                    if read >= CHECKPOINT {
                        break;
                    }
                }
                producer.flush(&mut output)?;
                tasks.push(output.finish()?.commit(step, covered)?);
            }
            anyhow::Ok(tasks)
        };
        let workers = (0..rayon::current_num_threads().min(left.len())).into_par_iter().with_max_len(1);
        let tasks = workers.map(|_| work().inspect_err(|_| taken.store(left.len(), Relaxed)));
        Ok(tasks.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }
}

impl Sides for Disk {
    fn scan(&self, stream: Stream, visit: &mut Visit) -> Result<()> {
        self.sorted(stream)?.scan(visit)
    }
}

/// A worker of a stage, whose units are the partitions of its input.
struct Reducing<'a> {
    disk: &'a Disk,
    input: Stream,
    reducer: Box<dyn Reducer + 'a>,
    sorter: Option<Sorter>,
    progress: Report<'a>,
    keys: usize,
}

impl Producer for Reducing<'_> {
    fn produce(&mut self, partition: usize, output: &mut dyn Output) -> Result<u64> {
        let Disk { folder, tasks, .. } = self.disk;
        let share = self.disk.worker_memory() / 3 * 2;
        let mut sorter = self.sorter.take().unwrap_or_else(|| Sorter::new(folder, share));
        let mut read = 0;
        for task in tasks {
            task.read(self.input, [partition], |block| {
                read += block.len() as u64;
                sorter.push_block(block)
            })?;
            (self.progress)(0)?;
        }
        let mut sorted = sorter.finish()?;
        reduce(&mut sorted, self, output)?;
        self.sorter = Some(sorted.reuse());
        Ok(read)
    }

    fn flush(&mut self, output: &mut dyn Output) -> Result<()> {
        self.reducer.flush(output)
    }
}

impl Reducer for Reducing<'_> {
    fn reduce(&mut self, key: &[u8], values: &mut dyn Values, output: &mut dyn Output) -> Result<()> {
        self.keys += 1;
        if self.keys.is_multiple_of(KEYS_BETWEEN_STOPS) {
            (self.progress)(0)?;
        }
        self.reducer.reduce(key, values, output)
    }
}
