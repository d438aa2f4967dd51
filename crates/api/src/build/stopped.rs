//! What becomes of a workspace when its job ends.

use std::{
    ffi::OsString,
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Error, Result};
use tsugi_ingest::workspace::Workspace;

use crate::Interrupted;

/// A job that fails with less text analysed than this leaves nothing behind: it is done again in seconds.
const WORTH_KEEPING: u64 = 16 << 20;

/// Where a job with no workspace keeps its work. The name is hidden, so a corpus folder can hold it.
pub fn beside(output: &Path) -> PathBuf {
    let name = [".".as_ref(), output.file_name().unwrap_or_default(), ".work".as_ref()];
    output.with_file_name(name.into_iter().collect::<OsString>())
}

/// Removes a workspace that is `temporary` unless the job should go on from it, and then says so.
pub fn close<T>(workspace: Workspace, temporary: bool, result: Result<T>) -> Result<T> {
    let text = || workspace.labels().map_or(0, |labels| labels.iter().map(|label| label.text).sum());
    if result.as_ref().is_err_and(|error| is_passing(error) || text() >= WORTH_KEEPING) {
        let folder = workspace.folder().display();
        return result.with_context(|| format!("stopped; run the same command again to go on from {folder}"));
    }
    let removed = if temporary { workspace.remove() } else { Ok(()) };
    result.and_then(|done| removed.map(|()| done))
}

/// Whether a job was stopped by the user or a full disk, and is itself sound.
pub fn is_passing(error: &Error) -> bool {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    let mut kinds = error.chain().filter_map(|cause| match cause.downcast_ref() {
        Some(tsugi_store::Error::Io { cause, .. }) => Some(cause.kind()),
        _ => cause.downcast_ref().map(io::Error::kind),
    });
    error.is::<Interrupted>() || kinds.any(|kind| matches!(kind, StorageFull | QuotaExceeded | FileTooLarge))
}
