//! Long calls: on all cores, without the interpreter lock, and stopped by Ctrl-C.

use std::{
    sync::{
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{RecvTimeoutError, channel},
    },
    time::Duration,
};

use pyo3::prelude::*;
use rayon::ThreadPoolBuilder;
use tsugi_api::{Interrupted, Progress};

use crate::error::Result;

const SIGNAL_CHECKS: Duration = Duration::from_millis(50);

#[derive(Default)]
struct Stop(AtomicBool);

impl Progress for Stop {
    fn advance(&self, _done: u64) -> anyhow::Result<()> {
        if self.0.load(Relaxed) { Err(Interrupted.into()) } else { Ok(()) }
    }
}

/// Runs a job while this thread, the only one that Python tells of signals, watches for them.
pub fn run<T: Send>(
    py: Python,
    threads: Option<usize>,
    job: impl FnOnce(&dyn Progress) -> anyhow::Result<T> + Send,
) -> Result<T> {
    let stop = &Stop::default();
    // A pool that outlived the call would be left without its threads in a forked process.
    let pool = ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build()?;
    let outcome = py.detach(|| {
        let (sender, receiver) = channel();
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(job(stop))));
            loop {
                match receiver.recv_timeout(SIGNAL_CHECKS) {
                    Ok(outcome) => return outcome,
                    // The job has panicked, and the scope passes that on.
                    Err(RecvTimeoutError::Disconnected) => return Err(Interrupted.into()),
                    Err(RecvTimeoutError::Timeout) => {}
                }
                if let Err(signal) = Python::attach(|py| py.check_signals()) {
                    stop.0.store(true, Relaxed);
                    return Err(signal.into());
                }
            }
        })
    });
    Ok(outcome?)
}

/// Maps items in order on the current pool, with the buffers that `start` makes once for each thread.
pub fn map<I: Sync, S, T: Send>(
    items: &[I],
    progress: &dyn Progress,
    start: impl Fn() -> anyhow::Result<S> + Sync,
    map: impl Fn(&mut S, &I) -> anyhow::Result<T> + Sync,
) -> anyhow::Result<Vec<T>> {
    const BATCH: usize = 64;
    let mut results = Vec::with_capacity(items.len());
    tsugi_flow::ordered(
        items.chunks(BATCH).map(Ok),
        || None,
        |state, batch| {
            let state = match state {
                Some(state) => state,
                None => state.insert(start()?),
            };
            // One item can take long, so an interruption is noticed before each.
            batch
                .iter()
                .map(|item| progress.advance(1).and_then(|()| map(state, item)))
                .collect::<anyhow::Result<Vec<_>>>()
        },
        |batch| {
            results.extend(batch);
            Ok(())
        },
    )?;
    Ok(results)
}
