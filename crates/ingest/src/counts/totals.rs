//! The size of the corpus.

use std::ops::ControlFlow;

use anyhow::Result;
use tsugi_flow::{Output, Sides};

use crate::plan::TOTALS;

/// How much the corpus holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// Distinct documents.
    pub documents: u64,
    /// Distinct sentences.
    pub sentences: u64,
    /// Clause pairs that count as evidence.
    pub clause_pairs: u64,
}

impl Totals {
    /// Sums the records of the [`TOTALS`] stream.
    pub fn load(sides: &dyn Sides) -> Result<Totals> {
        let mut totals = Totals::default();
        let mut result = Ok(());
        sides.scan(TOTALS, &mut |_, value| {
            result = postcard::from_bytes(value).map(
                |(documents, sentences, clause_pairs): (u64, u64, u64)| {
                    totals.documents += documents;
                    totals.sentences += sentences;
                    totals.clause_pairs += clause_pairs;
                },
            );
            if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        Ok(result.map(|()| totals)?)
    }

    pub(crate) fn emit(self, output: &mut dyn Output) -> Result<()> {
        let mut value = [0; 32];
        output.emit(
            TOTALS,
            b"",
            postcard::to_slice(&(self.documents, self.sentences, self.clause_pairs), &mut value)?,
        )
    }
}
