//! What a stage sees. It does not know who sorted its records: the local external sort, or Spark.

use std::ops::ControlFlow;

use anyhow::Result;

/// A named bag of key-value records, written by some stages and read by later ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stream(pub &'static str);

/// Where a stage puts its records. The order of calls has no effect on any result.
pub trait Output {
    /// Adds a record to a stream.
    fn emit(&mut self, stream: Stream, key: &[u8], value: &[u8]) -> Result<()>;
}

/// The values of one key in byte order, which may be more than memory holds.
pub trait Values {
    /// The next value. A reducer need not read them all.
    fn next(&mut self) -> Result<Option<&[u8]>>;
}

/// A function that is shown a key and a value.
pub type Visit<'a, R = ControlFlow<()>> = dyn FnMut(&[u8], &[u8]) -> R + 'a;

/// Finished streams that every worker of a stage reads as side tables.
pub trait Sides {
    /// Visits a stream's records in the order of key, then value, until `visit` breaks.
    fn scan(&self, stream: Stream, visit: &mut Visit) -> Result<()>;

    /// Visits all of a stream's records in that order, unless `visit` fails.
    fn for_each(&self, stream: Stream, visit: &mut Visit<Result<()>>) -> Result<()> {
        let mut result = Ok(());
        self.scan(stream, &mut |key, value| {
            result = visit(key, value);
            if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        result
    }
}

/// A function over the groups of a sorted stream: immutable, and shared by all workers.
pub trait Stage: Sync {
    /// The buffers of one worker.
    fn reducer(&self) -> Box<dyn Reducer + '_>;
}

/// One worker of a stage. Which keys it gets is arbitrary, so what it holds between keys must add up: partial counts.
pub trait Reducer {
    /// Handles all records of one key.
    fn reduce(&mut self, key: &[u8], values: &mut dyn Values, output: &mut dyn Output) -> Result<()>;

    /// Emits whatever the worker still holds.
    fn flush(&mut self, _output: &mut dyn Output) -> Result<()> {
        Ok(())
    }
}
