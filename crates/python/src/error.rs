//! Errors as ordinary exceptions.

use std::io;

use pyo3::{PyErr, create_exception, exceptions::PyValueError};
use tsugi_api::store;

create_exception!(tsugi, Error, PyValueError, "Bad input, a bad option or a damaged file.");

/// Any failure on its way to Python.
pub struct Failure(anyhow::Error);

pub type Result<T> = std::result::Result<T, Failure>;

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Failure {
        Failure(error.into())
    }
}

impl From<Failure> for PyErr {
    fn from(Failure(error): Failure) -> PyErr {
        let error = match error.downcast::<PyErr>() {
            Ok(raised) => return raised,
            Err(error) => error,
        };
        let system = error.chain().find_map(|cause| match cause.downcast_ref() {
            Some(store::Error::Io { cause, .. }) => Some(cause),
            _ => cause.downcast_ref::<io::Error>().filter(|cause| cause.raw_os_error().is_some()),
        });
        let message = format!("{error:#}");
        match system {
            Some(cause) => io::Error::new(cause.kind(), message).into(),
            None => Error::new_err(message),
        }
    }
}
