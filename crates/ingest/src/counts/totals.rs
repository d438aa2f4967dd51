//! The size of the corpus.

use std::ops::ControlFlow;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tsugi_flow::{Output, Sides};

use crate::plan::TOTALS;

/// How much the corpus holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Totals {
    /// Distinct documents.
    pub documents: u64,
    /// Distinct sentences.
    pub sentences: u64,
    /// Clause pairs that count as evidence.
    pub clause_pairs: u64,
    /// The wrapping sum of the hashes of the distinct documents and sentences, which no order changes.
    pub digest: u64,
}

impl Totals {
    /// Sums the records of the [`TOTALS`] stream.
    pub fn load(sides: &dyn Sides) -> Result<Totals> {
        let mut totals = Totals::default();
        let mut result = Ok(());
        sides.scan(TOTALS, &mut |_, value| {
            result = postcard::from_bytes(value).map(|part: Totals| {
                totals.documents += part.documents;
                totals.sentences += part.sentences;
                totals.clause_pairs += part.clause_pairs;
                totals.digest = totals.digest.wrapping_add(part.digest);
            });
            if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        Ok(result.map(|()| totals)?)
    }

    pub(crate) fn emit(self, output: &mut dyn Output) -> Result<()> {
        output.emit(TOTALS, b"", &postcard::to_stdvec(&self)?)
    }
}
