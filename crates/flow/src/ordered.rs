//! A streaming parallel map that keeps the order of its input.

use std::{
    iter,
    sync::{Mutex, mpsc::sync_channel},
    thread,
};

use anyhow::Result;

/// How many items each thread may be ahead of the sink, so that one slow item does not idle the rest.
const AHEAD: usize = 4;

/// Maps `items` on as many threads as the current rayon pool has, and gives `sink` the results in input order.
///
/// Each thread makes its buffers once, with `state`. A few items for each thread are in memory at a time. The first
/// error in input order ends the job, after `sink` has had every result before it. Handing an item over costs some
/// microseconds, so group small ones with [`batches`].
///
/// ```
/// let mut squares = Vec::new();
/// tsugi_flow::ordered((1..=4).map(Ok), || (), |(), n| Ok(n * n), |square| Ok(squares.push(square)))?;
/// assert_eq!(squares, [1, 4, 9, 16]);
/// # anyhow::Ok(())
/// ```
pub fn ordered<T, S, U: Send>(
    mut items: impl Iterator<Item = Result<T>> + Send,
    state: impl Fn() -> S + Sync,
    map: impl Fn(&mut S, T) -> Result<U> + Sync,
    mut sink: impl FnMut(U) -> Result<()>,
) -> Result<()> {
    let threads = rayon::current_num_threads();
    if threads == 1 {
        let mut state = state();
        return items.try_for_each(|item| sink(map(&mut state, item?)?));
    }
    let (promises, promised) = sync_channel(threads * AHEAD);
    let source = Mutex::new(Some((items, promises)));
    // A promise is queued under the lock that its item is read under, which is what keeps the order.
    let take = || {
        let mut source = source.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let (mut items, promises) = source.take()?;
        let item = items.next()?;
        let (result, promise) = sync_channel(1);
        promises.send(promise).ok()?;
        *source = item.is_ok().then_some((items, promises));
        Some((item, result))
    };
    thread::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(|| {
                let mut buffers = None;
                while let Some((item, result)) = take() {
                    let mapped = item.and_then(|item| map(buffers.get_or_insert_with(&state), item));
                    // Nobody listens once an earlier item has failed.
                    let _ = result.send(mapped);
                }
            });
        }
        // A broken promise is a panic, which the scope passes on.
        promised.into_iter().map_while(|promise| promise.recv().ok()).try_for_each(|u| sink(u?))
    })
}

/// Groups items until their weights reach `limit`. An error comes after the batch of the items before it.
///
/// ```
/// let words = ["ab", "c", "def", "g"].into_iter().map(Ok);
/// let batches: Vec<_> = tsugi_flow::batches(words, 3, |word| word.len()).collect::<Result<_, _>>()?;
/// assert_eq!(batches, [vec!["ab", "c"], vec!["def"], vec!["g"]]);
/// # anyhow::Ok(())
/// ```
pub fn batches<T>(
    items: impl Iterator<Item = Result<T>>,
    limit: usize,
    weight: impl Fn(&T) -> usize,
) -> impl Iterator<Item = Result<Vec<T>>> {
    let mut items = items.fuse();
    let mut failure = None;
    iter::from_fn(move || {
        let (mut batch, mut total) = (Vec::new(), 0);
        while failure.is_none() && total < limit {
            match items.next() {
                Some(Ok(item)) => {
                    total += weight(&item).max(1);
                    batch.push(item);
                }
                Some(Err(error)) => failure = Some(error),
                None => break,
            }
        }
        if batch.is_empty() { failure.take().map(Err) } else { Some(Ok(batch)) }
    })
}
