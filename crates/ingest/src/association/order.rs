//! Which of two related words comes first, from the clause pairs that have both.

use super::{
    corpus::Corpus,
    vectors::{Vector, cosine},
};

/// The order of less related words is not kept: it is seldom asked for, and is most of the pairs.
const RELATED: f32 = 0.15;
/// The most meetings that are counted.
const MEETINGS: usize = 1 << 23;
/// The clause pairs that every word is taken to have been first in, and second in.
const PRIOR: f32 = 20.0;

/// The meetings of related words, sorted: the rarer word, the commoner, and whether the rarer came first.
pub struct Partners(Vec<Vec<u32>>);

impl Partners {
    /// A word's commoner partners in ascending order, each with the log odds that the word comes first.
    pub fn of(&self, word: usize) -> impl Iterator<Item = (u16, f32)> {
        self.0[word].chunk_by(|a, b| a >> 1 == b >> 1).map(|meetings| {
            let first = meetings.iter().filter(|&meeting| meeting & 1 == 1).count();
            let odds = (first + 1) as f32 / (meetings.len() - first + 1) as f32;
            ((meetings[0] >> 1) as u16, libm::logf(odds))
        })
    }
}

/// The log odds that each word is in the earlier clause of a pair, and the words' partners.
pub fn learn(corpus: &Corpus, vectors: &[Vector]) -> (Vec<f32>, Partners) {
    let mut places = vec![[0u32; 2]; vectors.len()];
    let (mut partners, mut meetings) = (vec![Vec::new(); vectors.len()], 0);
    for [first, second] in corpus.clause_pairs() {
        for (place, clause) in [first, second].into_iter().enumerate() {
            clause.iter().for_each(|&word| places[usize::from(word)][place] += 1);
        }
        for (&a, &b) in first.iter().flat_map(|a| second.iter().map(move |b| (a, b))) {
            if a != b && meetings < MEETINGS && cosine(&vectors[usize::from(a)], &vectors[usize::from(b)]) >= RELATED {
                partners[usize::from(a.max(b))].push(u32::from(a.min(b)) << 1 | u32::from(a > b));
                meetings += 1;
            }
        }
    }
    partners.iter_mut().for_each(|meetings| meetings.sort_unstable());
    let earliness = |&[first, second]: &[u32; 2]| libm::logf((first as f32 + PRIOR) / (second as f32 + PRIOR));
    (places.iter().map(earliness).collect(), Partners(partners))
}
