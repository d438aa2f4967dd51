//! A corpus to case frames and event pairs, in a workspace.

pub mod association;
pub mod kyoto;
pub mod nominal;
pub mod workspace;
