//! Prints the candidate pairs of a workspace with their features, for `scripts/fit_filter.py`.
//!
//!     cargo run --release -p tsugi-ingest --example candidates -- WORKSPACE THESAURUS_MODEL SCRATCH_FOLDER
//!
//! The scratch folder keeps the earlier steps' results, so a second run only mines.

use std::{
    env,
    io::{BufWriter, Write, stdout},
    path::PathBuf,
};

use anyhow::{Context as _, Result, bail};
use tsugi_flow::{Disk, Output, Producer, Stream};
use tsugi_ingest::{
    pairs::open_candidates,
    plan::{Context, STEPS, Settings},
    workspace::{Label, Workspace},
};
use tsugi_store::{Bytes, model::Model};
use tsugi_thesaurus::Thesaurus;

const MEMORY: usize = 1 << 30;

struct Segments<'a>(&'a Workspace, &'a [Label]);

impl Producer for Segments<'_> {
    fn produce(&mut self, unit: usize, output: &mut dyn Output) -> Result<u64> {
        self.0.segment(&self.1[unit])?.spread(|_| true, output)?;
        Ok(self.1[unit].text)
    }

    fn flush(&mut self, _output: &mut dyn Output) -> Result<()> {
        Ok(())
    }
}

struct Lines<W>(W);

impl<W: Write> Output for Lines<W> {
    fn emit(&mut self, _: Stream, key: &[u8], value: &[u8]) -> Result<()> {
        Ok(self.0.write_all(&[key, b"\t", value, b"\n"].concat())?)
    }
}

fn main() -> Result<()> {
    let [workspace, thesaurus, scratch] = &env::args_os().skip(1).map(PathBuf::from).collect::<Vec<_>>()[..] else {
        bail!("give a workspace, a thesaurus model and a scratch folder");
    };
    let workspace = Workspace::open(workspace, MEMORY)?;
    let thesaurus = Thesaurus::new(&Model::new(Bytes::open(thesaurus)?)?)?;
    let (context, labels) = (Context { settings: Settings::default(), thesaurus }, workspace.labels()?);
    let mut disk = Disk::open(scratch, MEMORY)?;
    disk.produce("spread", labels.len(), || Segments(&workspace, &labels), &|_| Ok(()))?;
    let (mining, earlier) = STEPS.split_last().context("the plan is empty")?;
    for step in earlier {
        if !disk.left(step.name, Disk::UNITS).is_empty() {
            let stage = (step.open)(&context, &disk)?;
            disk.run(step.name, step.input, &*stage, &|_| Ok(()))?;
        }
    }
    let (stage, mut lines) = (open_candidates(&context, &disk)?, Lines(BufWriter::new(stdout().lock())));
    tsugi_flow::reduce(&mut disk.sorted(mining.input)?, &mut *stage.reducer(), &mut lines)?;
    Ok(lines.0.flush()?)
}
