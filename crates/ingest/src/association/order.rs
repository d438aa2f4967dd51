//! Which of two words comes first, from the clause pairs that have both.

use super::{
    corpus::Corpus,
    vectors::{Vector, cosine},
};

/// One meeting of less related words is not kept: it is seldom asked for, and is most of the pairs.
const RELATED: f32 = 0.08;
/// The most meetings that are counted.
const MEETINGS: usize = 3 << 22;
/// The clause pairs that every word is taken to have been first in, and second in.
const PRIOR: f32 = 20.0;

/// The meetings of words, sorted: the rarer word, the commoner, and whether the rarer came first.
pub struct Partners(Vec<Vec<u32>>);

impl Partners {
    /// A word's commoner partners in ascending order, each with how often the word comes first, and how often second.
    pub fn of(&self, word: usize, vectors: &[Vector]) -> impl Iterator<Item = (u16, [usize; 2])> {
        self.0[word].chunk_by(|a, b| a >> 1 == b >> 1).filter_map(move |meetings| {
            let (partner, first) = (meetings[0] >> 1, meetings.iter().filter(|&meeting| meeting & 1 == 1).count());
            let is_kept = meetings.len() > 1 || cosine(&vectors[word], &vectors[partner as usize]) >= RELATED;
            is_kept.then_some((partner as u16, [first, meetings.len() - first]))
        })
    }
}

/// The log odds that each word is in the earlier clause of a pair, and the words' partners.
pub fn learn(corpus: &Corpus) -> (Vec<f32>, Partners) {
    let mut places = vec![[0u32; 2]; corpus.words.len()];
    let (mut partners, mut meetings) = (vec![Vec::new(); corpus.words.len()], 0);
    for [first, second] in corpus.clause_pairs() {
        for (place, clause) in [first, second].into_iter().enumerate() {
            clause.iter().for_each(|&word| places[usize::from(word)][place] += 1);
        }
        for (&a, &b) in first.iter().flat_map(|a| second.iter().map(move |b| (a, b))) {
            if a != b && meetings < MEETINGS {
                partners[usize::from(a.max(b))].push(u32::from(a.min(b)) << 1 | u32::from(a > b));
                meetings += 1;
            }
        }
    }
    partners.iter_mut().for_each(|meetings| meetings.sort_unstable());
    let earliness = |&[first, second]: &[u32; 2]| libm::logf((first as f32 + PRIOR) / (second as f32 + PRIOR));
    (places.iter().map(earliness).collect(), Partners(partners))
}
