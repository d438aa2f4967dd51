//! Files as people save them read as the clean file does, or fail with the cause.

mod bytes;
mod corpora;
mod pairs;
mod prose;

use anyhow::Result;
use proptest::{prelude::*, test_runner::RngSeed};
use tsugi_input::{ListedPair, Options, Piece, Source};

fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Default::default() }
}

fn file(name: &str, bytes: impl AsRef<[u8]>) -> Source {
    Source::from_bytes(name, bytes, &Options::default())
}

fn skipping() -> Options {
    Options { skip_bad: true, ..Options::default() }
}

fn pieces(source: &Source) -> Result<Vec<Piece>> {
    source.documents()?.collect()
}

fn texts(source: &Source) -> Vec<String> {
    pieces(source).unwrap().into_iter().map(|piece| piece.text).collect()
}

fn listed(source: &Source) -> Result<Vec<ListedPair>> {
    source.pairs()?.collect()
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(result: Result<T>, parts: &[&str]) {
    let message = format!("{:#}", result.unwrap_err());
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}
