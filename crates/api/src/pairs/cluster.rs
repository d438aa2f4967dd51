//! The pieces of a pair list's job, for a scheduler to run as it does those of [`build::cluster`](crate::build::cluster).

use std::{io::Write, path::Path};

use anyhow::Result;
use tsugi_core::Relation;
use tsugi_flow::{Sides, Stream};
use tsugi_input::{ListedPair, Source};

use super::{
    Job, Summary, batches,
    file::{Target, split, spooled},
};
use crate::build::cluster::Piece;

/// Batches of the list, by their numbers.
const BATCHES: Stream = Stream("batches");
/// Their parts of the output, by the same numbers.
const ANSWERS: Stream = Stream("answers");

/// What travels of a [`ListedPair`], with its id as JSON.
type Sent = (String, String, String, Vec<String>, Option<u64>, Option<Relation>);

/// The step between reading and writing, as [`plan`](crate::build::cluster::plan) describes one.
pub(crate) const STEP: (&str, Stream, Stream) = ("answer-pairs", BATCHES, ANSWERS);

impl Piece<'_> {
    /// Cuts a list into batches.
    pub fn read_pairs(&self, list: &Source, out: impl Write) -> Result<()> {
        self.shuffle(out, |output| {
            (0u64..).zip(batches(list.pairs()?)).try_for_each(|(number, batch)| {
                let sent = |ListedPair { id, first, second, support, count, relation, .. }| {
                    (id.json().to_owned(), first, second, support, count, relation)
                };
                let batch: Vec<Sent> = batch?.into_iter().map(sent).collect();
                output.emit(BATCHES, &number.to_be_bytes(), &postcard::to_stdvec(&batch)?)
            })
        })
    }

    /// Answers the batches of one partition, in the form that a file named `output` has.
    pub fn answer_pairs(&self, job: &Job, blocks: &Path, output: &Path, out: impl Write) -> Result<()> {
        let (target, mut worker) = (Target::of(output)?, job.worker());
        self.shuffle(out, |output| {
            self.delivery(blocks).for_each(BATCHES, &mut |number, batch| {
                let listed = |(id, first, second, support, count, relation): Sent| {
                    Ok(ListedPair { id: id.parse()?, first, second, support, count, relation, ..Default::default() })
                };
                let batch = postcard::from_bytes::<Vec<Sent>>(batch)?.into_iter().map(listed);
                output.emit(ANSWERS, number, &worker.record(&batch.collect::<Result<Vec<_>>>()?, target)?)
            })
        })
    }

    /// Writes all answers, as [`to_file`](super::to_file) does.
    pub fn write_pairs(&self, job: &Job, blocks: &Path, output: &Path) -> Result<Summary> {
        spooled(job, output, self.job.memory, self.job.progress, |_, spool| {
            let mut summary = Summary::default();
            spool.truncate()?;
            self.delivery(blocks).for_each(ANSWERS, &mut |_, record| {
                summary.add(split(record)?.0);
                spool.append(0, record)
            })?;
            Ok(summary)
        })
    }
}
