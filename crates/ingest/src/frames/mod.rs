//! Verbal case frames (2004, section 3.1): examples, bundled by predicate and closest argument, then clustered.

mod bag;
mod bundle;
mod cluster;
mod example;

pub(crate) use bundle::open as open_bundles;
pub(crate) use cluster::open as open_clusters;
pub(crate) use example::ExampleCollector;
