//! How strongly one event or sentence follows another, whether or not the corpus has them.
//!
//! ```
//! let toolkit = tsugi_api::Toolkit::default();
//! let mut scorer = tsugi_api::score::Scorer::new(&toolkit)?;
//! assert!(scorer.score("雨が降る", "傘を差す")? > scorer.score("雨が降る", "本を読む")?);
//! # Ok::<(), anyhow::Error>(())
//! ```

mod evidence;
mod list;
mod words;

use anyhow::Result;
use tsugi_ingest::association::{Cues, Prior, Text, Words};

pub use self::{evidence::Evidence, list::write};
use crate::{
    Part, Toolkit,
    lookup::{Backoff, Hit, Match, checked},
};

/// Scores pairs. It holds the buffers of one thread. The [module](self) has an example.
pub struct Scorer<'t> {
    backoff: Backoff<'t>,
    /// The words of the knowledge base, then of the starter if it backs that up.
    sources: Vec<Words>,
    prior: Prior,
}

impl<'t> Scorer<'t> {
    /// A scorer with the toolkit's knowledge base. The [module](self) has an example.
    pub fn new(toolkit: &'t Toolkit) -> Result<Scorer<'t>> {
        let sources = toolkit.frame_sources()?.iter().map(Words::new).collect();
        Ok(Scorer {
            backoff: Backoff::new(toolkit)?,
            sources,
            prior: Prior::new(&toolkit.parts().model(Part::Prior)?)?,
        })
    }

    /// How strongly `second` follows `first`: about 0 for unrelated events, and more the likelier it is.
    ///
    /// ```
    /// # let toolkit = tsugi_api::Toolkit::default();
    /// # let mut scorer = tsugi_api::score::Scorer::new(&toolkit)?;
    /// assert!(scorer.score("買う", "食べる")? > scorer.score("食べる", "買う")?);
    /// # Ok::<(), anyhow::Error>(())
    /// ```
    pub fn score(&mut self, first: &str, second: &str) -> Result<f32> {
        Ok(self.evidence(first, second)?.score())
    }

    /// What the score is made of. [`Evidence`] has an example.
    pub fn evidence(&mut self, first: &str, second: &str) -> Result<Evidence> {
        let (first, second) = (checked(first)?, checked(second)?);
        let [one, other] = [first, second].map(|text| Text::read(text, &mut self.backoff.reader));
        Ok(Evidence {
            entry: strength(self.backoff.pair(first, second)?),
            contrary_entry: strength(self.backoff.pair(second, first)?),
            prior: self.prior.of(&Cues::new(&one), &Cues::new(&other)),
            ..words::compare(&one, &other, &self.sources)?
        })
    }
}

/// What an entry says for a pair: more for a stronger entry, and less for a farther one.
fn strength(hit: Option<Hit>) -> f32 {
    hit.map_or(0.0, |hit| {
        let nearness = match hit.how {
            Match::Exact | Match::Form => 1.0,
            Match::FewerArguments | Match::HeadNoun | Match::Paraphrase => 0.8,
            Match::MoreArguments | Match::Class | Match::SimilarNoun => 0.6,
            Match::Predicate => 0.4,
        };
        nearness * (1.0 + libm::log1pf(hit.entry.score.unwrap_or(0.0).max(0.0))) / 3.0
    })
}
