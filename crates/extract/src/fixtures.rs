//! Small inputs for tests.

use tsugi_core::{Frame, NounCount, Slot};

/// A frame from slots written as `ガ 母 3 父 1; ヲ 子供 8`.
pub fn frame(id: &str, slots: &str) -> Frame {
    let slots = slots.split("; ").map(|slot| {
        let words: Vec<_> = slot.split(' ').collect();
        let nouns =
            words[1..].chunks(2).map(|noun| NounCount { noun: noun[0].into(), count: noun[1].parse().unwrap() });
        let nouns: Vec<_> = nouns.collect();
        Slot { case: words[0].into(), count: nouns.iter().map(|noun| noun.count).sum(), nouns }
    });
    let slots: Vec<_> = slots.collect();
    Frame { id: id.into(), count: slots.iter().map(|slot| slot.count).max().unwrap(), slots }
}
