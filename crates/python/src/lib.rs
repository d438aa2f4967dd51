//! The native half of the Python package. `python/tsugi` gives it its public form, and documents it.

mod entry;
mod error;
mod inputs;
mod job;
mod reader;

#[pyo3::pymodule(name = "_native")]
mod native {
    use std::{
        ffi::OsString,
        io::{Write, stdout},
    };

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{entry::Entry, error::Error, reader::Reader};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs a command line, and returns its exit status.
    #[pyfunction]
    fn run(py: Python, arguments: Vec<OsString>) -> u8 {
        let status = py.detach(|| tsugi::run(arguments));
        // Only a Rust program's own exit would flush this.
        let _ = stdout().flush();
        status
    }
}
