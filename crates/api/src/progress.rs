//! How a long job tells its caller where it is, and how the caller stops it.

use anyhow::Result;

/// What a stage's progress is counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Bytes read.
    Bytes,
    /// Records, or parts of the work.
    Items,
}

/// Watches a job. `()` watches nothing.
///
/// ```
/// use tsugi_api::{Interrupted, Progress};
/// struct Impatient;
/// impl Progress for Impatient {
///     fn advance(&self, _done: u64) -> anyhow::Result<()> {
///         Err(Interrupted.into())
///     }
/// }
/// assert!(Impatient.advance(1).is_err() && ().advance(1).is_ok());
/// ```
pub trait Progress: Sync {
    /// A stage begins, with this much to do if that is known.
    fn stage(&self, _name: &str, _total: Option<u64>, _unit: Unit) {}

    /// More of the stage is done. Any thread calls this, many times a second. An error stops the job.
    fn advance(&self, _done: u64) -> Result<()> {
        Ok(())
    }
}

impl Progress for () {}

/// The error with which a [`Progress`] stops a job at the user's wish.
#[derive(Clone, Copy, Debug)]
pub struct Interrupted;

impl std::fmt::Display for Interrupted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}
