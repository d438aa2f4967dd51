//! Scores of a pair list, as JSON Lines.

use std::io::Write;

use anyhow::Result;
use tsugi_input::{ListedPair, Source};
use tsugi_store::JsonLine;

use super::Scorer;
use crate::{Toolkit, lookup::checked};

/// How many pairs a thread takes at a time.
const BATCH: usize = 128;

/// Writes each pair's `id` and `score` in input order, with its [`Evidence`](super::Evidence) if `explain`. It works on
/// the current rayon pool, and returns the number of pairs.
///
/// ```
/// use tsugi_api::{Toolkit, input::Source};
/// let list = Source::from_bytes("pairs.tsv", "雨が降る\t傘を差す\n", &Default::default());
/// let mut out = Vec::new();
/// assert_eq!(tsugi_api::score::write(&Toolkit::default(), &list, false, &mut out)?, 1);
/// assert!(out.starts_with(br#"{"id":1,"score":"#));
/// # Ok::<(), anyhow::Error>(())
/// ```
pub fn write(toolkit: &Toolkit, list: &Source, explain: bool, out: &mut dyn Write) -> Result<u64> {
    let admit = |pair: Result<ListedPair>| {
        let pair = pair?;
        match checked(&pair.first).and(checked(&pair.second)) {
            Ok(_) => Ok(Some(pair)),
            Err(cause) => list.reject(pair.line, cause).map(|()| None),
        }
    };
    let pairs = list.pairs()?.filter_map(|pair| admit(pair).transpose());
    // A batch ends where the next pair would have to be waited for.
    let batches = tsugi_flow::batches(pairs, BATCH, |_| if list.is_drained() { BATCH } else { 1 });
    let score = |scorer: &mut Option<_>, batch: Vec<ListedPair>| {
        let scorer = match scorer {
            Some(scorer) => scorer,
            None => scorer.insert(Scorer::new(toolkit)?),
        };
        let mut bytes = Vec::new();
        for pair in &batch {
            let evidence = scorer.evidence(&pair.first, &pair.second)?;
            let line = JsonLine::new(&mut bytes).field("id", &pair.id).field("score", evidence.score());
            if explain { line.field("evidence", evidence) } else { line }.end();
        }
        Ok((bytes, batch.len() as u64))
    };
    let mut total = 0;
    tsugi_flow::ordered(
        batches,
        || None,
        score,
        |(bytes, pairs)| {
            total += pairs;
            out.write_all(&bytes)?;
            Ok(out.flush()?)
        },
    )?;
    Ok(total)
}
