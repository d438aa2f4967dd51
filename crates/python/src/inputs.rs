//! What a job reads.

use std::{fmt::Display, path::PathBuf, str::FromStr};

use anyhow::{Result, anyhow};
use pyo3::{prelude::*, pybacked::PyBackedBytes};
use tsugi_api::input::{Options, Source, sources};

/// Files and folders, or else the contents of one file. It mirrors `tsugi._inputs.Inputs`.
#[derive(FromPyObject)]
pub struct Inputs {
    paths: Vec<PathBuf>,
    contents: Option<PyBackedBytes>,
    format: Option<String>,
    encoding: Option<String>,
    text_field: Option<String>,
    id_field: Option<String>,
    skip_bad: bool,
}

impl Inputs {
    pub fn sources(&self) -> Result<Vec<Source>> {
        let options = Options {
            from: self.format.as_deref().map(|name| choice("format", name)).transpose()?,
            encoding: self.encoding.as_deref().map(|name| choice("encoding", name)).transpose()?,
            text_field: self.text_field.clone(),
            id_field: self.id_field.clone(),
            skip_bad: self.skip_bad,
        };
        match &self.contents {
            Some(contents) => Ok(vec![Source::from_bytes("<input>", contents, &options)]),
            None => sources(&self.paths, &options),
        }
    }
}

/// The value of an argument that is one of a few names.
pub fn choice<T: FromStr<Err: Display>>(argument: &str, name: &str) -> Result<T> {
    name.parse().map_err(|error| anyhow!("{argument} cannot be {name:?}: {error}"))
}
