use std::{io, path::PathBuf};

/// The result of reading or writing a file of this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file could not be read or written.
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
}
