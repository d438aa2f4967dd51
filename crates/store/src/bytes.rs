use std::{fs::File, ops::Deref, path::Path, sync::Arc};

use memmap2::Mmap;

use crate::{Error, Result};

/// The contents of a read-only file: mapped, embedded or in memory. Clones share them.
///
/// ```
/// let bytes = tsugi_store::Bytes::from_static("a greeting", b"hello");
/// assert_eq!(*bytes, *b"hello");
/// ```
#[derive(Clone)]
pub struct Bytes {
    name: Arc<str>,
    /// Borrows from `_owner`, so it never leaves this type with its `'static` lifetime.
    contents: &'static [u8],
    _owner: Option<Arc<dyn AsRef<[u8]> + Send + Sync>>,
}

impl Bytes {
    /// Maps a file.
    ///
    /// ```
    /// assert!(tsugi_store::Bytes::open("Cargo.toml".as_ref())?.starts_with(b"[package]"));
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn open(path: &Path) -> Result<Bytes> {
        // Opening a named pipe would wait for a writer, and the error for a folder would be "No such device".
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            let reason = "not an ordinary file: give the path of a file, not a folder or a pipe";
            return Err(Error::Unsupported { file: path.display().to_string(), reason: reason.into() });
        }
        // SAFETY: tsugi replaces its files by renaming and never writes to one in place.
        let map = File::open(path).and_then(|file| unsafe { Mmap::map(&file) });
        let map = map.map_err(|cause| Error::Io { path: path.to_owned(), cause })?;
        Ok(Bytes::owned(&path.display().to_string(), map))
    }

    /// Uses bytes that are part of the program. Errors call them `name`.
    ///
    /// ```
    /// assert_eq!(tsugi_store::Bytes::from_static("a greeting", b"hello").len(), 5);
    /// ```
    pub fn from_static(name: &str, contents: &'static [u8]) -> Bytes {
        Bytes { name: name.into(), contents, _owner: None }
    }

    /// Copies bytes to aligned memory. Errors call them `name`.
    ///
    /// ```
    /// assert!(tsugi_store::Bytes::copy_of("a greeting", b"hello").as_ptr().addr().is_multiple_of(64));
    /// ```
    pub fn copy_of(name: &str, contents: &[u8]) -> Bytes {
        let mut aligned = rkyv::util::AlignedVec::<64>::new();
        aligned.extend_from_slice(contents);
        Bytes::owned(name, aligned)
    }

    fn owned(name: &str, owner: impl AsRef<[u8]> + Send + Sync + 'static) -> Bytes {
        let owner: Arc<dyn AsRef<[u8]> + Send + Sync> = Arc::new(owner);
        // SAFETY: a map or vector behind an `Arc` neither moves nor changes while `_owner` keeps it.
        let contents = unsafe { &*std::ptr::from_ref((*owner).as_ref()) };
        Bytes { name: name.into(), contents, _owner: Some(owner) }
    }

    /// The path, or the name given.
    ///
    /// ```
    /// assert_eq!(tsugi_store::Bytes::from_static("a greeting", b"hello").name(), "a greeting");
    /// ```
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A part of the bytes, if the range is inside them.
    ///
    /// ```
    /// let bytes = tsugi_store::Bytes::from_static("a greeting", b"hello");
    /// assert!(*bytes.slice(1..3).unwrap() == *b"el" && bytes.slice(1..9).is_none());
    /// ```
    pub fn slice(&self, range: std::ops::Range<usize>) -> Option<Bytes> {
        Some(Bytes { contents: self.contents.get(range)?, ..self.clone() })
    }

    pub(crate) fn is_embedded(&self) -> bool {
        self._owner.is_none()
    }

    pub(crate) fn damaged(&self, reason: impl Into<String>) -> Error {
        Error::Damaged { file: self.name.to_string(), reason: reason.into() }
    }

    pub(crate) fn unsupported(&self, reason: impl Into<String>) -> Error {
        Error::Unsupported { file: self.name.to_string(), reason: reason.into() }
    }
}

impl Deref for Bytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        self.contents
    }
}

impl AsRef<[u8]> for Bytes {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        self
    }
}
