use std::{io, path::PathBuf};

/// The result of reading or writing a file of this crate.
///
/// ```
/// use tsugi_store::{KnowledgeBase, Result};
/// fn size(path: &str) -> Result<u64> {
///     Ok(KnowledgeBase::open(path)?.len())
/// }
/// assert!(size("no such file").is_err());
/// ```
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file could not be read or written.
///
/// ```
/// use tsugi_store::{Error, KnowledgeBase};
/// assert!(matches!(KnowledgeBase::open("Cargo.toml"), Err(Error::Unsupported { .. })));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system refused.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the operating system said.
        cause: io::Error,
    },
    /// The file is something else, or is of another version.
    #[error("{file}: {reason}")]
    Unsupported {
        /// The file.
        file: String,
        /// What it is, and what to do.
        reason: String,
    },
    /// The file has been changed or cut short since it was written.
    #[error("{file} is damaged ({reason}): copy or build it again")]
    Damaged {
        /// The file.
        file: String,
        /// The check that failed.
        reason: String,
    },
    /// The writer was given something that the format cannot hold, or in the wrong order.
    #[error("cannot write {}: {reason}", path.display())]
    Refused {
        /// The file.
        path: PathBuf,
        /// What was wrong.
        reason: String,
    },
}
