//! Gives a file its name only once it is whole and on disk.

use std::{
    fs::{self, File},
    io::{self, BufWriter},
    path::Path,
};

const PREFIX: &str = ".tsugi-";
const SUFFIX: &str = ".unsealed";

pub fn replace(
    path: &Path,
    folder: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> io::Result<()> {
    remove_abandoned(folder);
    // Made by `File`, so that it gets the user's usual permissions and not those of a private temporary file.
    let temporary =
        tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).make_in(folder, |path| File::create_new(path))?;
    let file = temporary.as_file();
    // On a file system with no locks, no writer can take this file for abandoned either.
    let _ = file.lock();
    if let Ok(replaced) = fs::metadata(path) {
        file.set_permissions(replaced.permissions())?;
    }
    let mut out = BufWriter::with_capacity(1 << 18, file);
    write(&mut out)?;
    out.into_inner()?.sync_all()?;
    temporary.persist(path)?;
    if cfg!(unix) {
        File::open(folder)?.sync_all()?;
    }
    Ok(())
}

/// Removes what killed writers left. A living one locks its file before it writes the first byte.
fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_ours = entry.file_name().to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX));
        if is_ours
            && entry.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0)
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}
