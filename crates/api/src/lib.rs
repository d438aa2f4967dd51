//! The tsugi library: jobs, scores and free-text queries. Everything starts from a [`Toolkit`].

pub mod build;
pub mod describe;
pub mod export;
pub mod lookup;
mod memory;
mod output;
pub mod pairs;
pub mod parse;
mod parts;
mod progress;
pub mod resolve;
pub mod score;
mod toolkit;

pub use memory::default_memory;
pub use output::{check_output, replace_file};
pub use parts::{Part, Parts};
pub use progress::{Interrupted, Progress, Unit};
pub use toolkit::Toolkit;
pub use tsugi_analyze as analyze;
pub use tsugi_core as core;
pub use tsugi_input as input;
pub use tsugi_store as store;
