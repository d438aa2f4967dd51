//! Gives a file its name only once it is whole and on disk.

use std::{
    fs::{self, File},
    io::{self, BufWriter},
    path::Path,
};

const PREFIX: &str = ".tsugi-";
const SUFFIX: &str = ".unsealed";

/// Has `write` fill a temporary file, and gives that the name `path` only once it is whole and on disk.
///
/// If `write` gives an error, that is the inner one, and `path` is left as it was.
///
/// ```
/// use std::io::Write;
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("notes.txt");
/// tsugi_store::replace_file(&path, |file| file.write_all(b"whole"))??;
/// assert_eq!(std::fs::read(&path)?, b"whole");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn replace_file<T, E>(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> Result<T, E>,
) -> io::Result<Result<T, E>> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    remove_abandoned(folder);
    // Made by `File`, so that it gets the user's usual permissions and not those of a private temporary file.
    let temporary =
        tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).make_in(folder, |path| File::create_new(path))?;
    let (file, temporary) = temporary.into_parts();
    // On a file system with no locks, no writer can take this file for abandoned either.
    let _ = file.lock();
    if let Ok(replaced) = fs::metadata(&path) {
        file.set_permissions(replaced.permissions())?;
    }
    let mut out = BufWriter::with_capacity(1 << 18, file);
    let written = write(&mut out);
    if written.is_ok() {
        let locked = out.into_inner()?;
        locked.sync_all()?;
        temporary.persist(&path)?;
        if cfg!(unix) {
            File::open(folder)?.sync_all()?;
        }
    }
    Ok(written)
}

/// Removes what killed writers left. A living one locks its file before it writes the first byte.
fn remove_abandoned(folder: &Path) {
    let is_starting = |file: &fs::Metadata| {
        file.len() == 0 && !file.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age.as_secs() > 60))
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_ours = entry.file_name().to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX));
        if is_ours
            && entry.metadata().is_ok_and(|metadata| metadata.is_file() && !is_starting(&metadata))
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}
