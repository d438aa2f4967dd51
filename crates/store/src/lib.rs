//! The sealed knowledge base file, and model files.

mod bytes;
mod error;
pub mod model;

pub use bytes::Bytes;
pub use error::{Error, Result};
