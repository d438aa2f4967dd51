//! Writing an output file so that no failure, and no slip of the user's, loses data.

use std::{
    fs::{self, File},
    io::BufWriter,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use same_file::Handle;

/// Checks before a job starts that it can write `output`, and that this is none of the files that it reads.
/// Returns the file to write, which differs from `output` where that is a symbolic link.
///
/// ```
/// assert!(tsugi_api::check_output("Cargo.toml".as_ref(), ["./Cargo.toml"]).is_err());
/// ```
pub fn check_output(output: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<PathBuf> {
    let name = output.display();
    let Ok(existing) = fs::metadata(output) else {
        let output = std::path::absolute(output).with_context(|| name.to_string())?;
        if !output.parent().is_some_and(Path::is_dir) {
            bail!("{name}: there is no such folder to write it in");
        }
        return Ok(output);
    };
    if !existing.is_file() {
        bail!("{name} exists and is not an ordinary file: give the name of a file to write");
    }
    let output = fs::canonicalize(output).with_context(|| name.to_string())?;
    let is_input = |input: &Path| input.is_file() && same_file::is_same_file(input, &output).unwrap_or(false);
    let is_stdin = Handle::stdin().is_ok_and(|stdin| Handle::from_path(&output).is_ok_and(|output| output == stdin));
    if is_stdin || inputs.into_iter().any(|input| is_input(input.as_ref())) {
        bail!("{name} is also an input: give the output another name");
    }
    Ok(output)
}

/// Has `write` fill a temporary file, and gives that the name `path` only once it is whole and on disk.
///
/// ```
/// use std::io::Write;
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("notes.txt");
/// tsugi_api::replace_file(&path, |file| Ok(file.write_all(b"first")?))?;
/// assert!(tsugi_api::replace_file(&path, |_| -> anyhow::Result<()> { anyhow::bail!("no") }).is_err());
/// assert_eq!(std::fs::read(&path)?, b"first");
/// # Ok::<(), anyhow::Error>(())
/// ```
pub fn replace_file<T>(path: &Path, write: impl FnOnce(&mut BufWriter<File>) -> Result<T>) -> Result<T> {
    tsugi_store::replace_file(&check_output(path, None::<&Path>)?, write).with_context(|| path.display().to_string())?
}
