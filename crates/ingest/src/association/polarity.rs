//! Whether a word is welcome or not, from the company that it keeps: good things lead to good things.

use super::corpus::{Corpus, Lists};

const GOOD: &str = "嬉しい 楽しい 喜ぶ 安心 成功 幸せだ 褒める 満足だ 感謝 美味しい 便利だ 助かる 快適だ 勝つ 素晴らしい 元気だ 愉快だ 好きだ 微笑";
const BAD: &str = "悲しい 辛い 困る 失敗 怒る 痛い 不安だ 苦しい 嫌だ 心配だ 酷い 恐ろしい 負ける 壊れる 怪我 叱る 危険だ 迷惑だ 失う 悪い 不幸だ";

/// What a clause pair counts for, beside a window.
const CLAUSE_WEIGHT: u32 = 4;
/// The meetings that every word is taken to have had, in the corpus's own proportion.
const PRIOR: f32 = 24.0;

/// For each word, the log odds that it meets a good word and not a bad one, relative to the corpus's.
pub fn learn(corpus: &Corpus, windows: &Lists) -> Vec<f32> {
    let seeds: Vec<[u32; 2]> = (corpus.words.iter())
        .map(|(word, _)| [GOOD, BAD].map(|seeds| seeds.split(' ').any(|seed| seed == word).into()))
        .collect();
    let mut meetings = vec![[0u32; 2]; seeds.len()];
    let mut meet = |words: &[u16], others: &[u16], weight| {
        let seed = |side: usize| others.iter().map(|&other| seeds[usize::from(other)][side]).sum::<u32>();
        let met = [seed(0), seed(1)];
        if met != [0, 0] {
            words
                .iter()
                .for_each(|&word| (0..2).for_each(|side| meetings[usize::from(word)][side] += weight * met[side]));
        }
    };
    windows.iter().for_each(|window| meet(window, window, 1));
    for [first, second] in corpus.clause_pairs() {
        meet(first, second, CLAUSE_WEIGHT);
        meet(second, first, CLAUSE_WEIGHT);
    }
    let [good, bad] = [0, 1].map(|side| 1.0 + meetings.iter().map(|met| u64::from(met[side])).sum::<u64>() as f32);
    let odds =
        |met: &[u32; 2]| (met[0] as f32 / good + PRIOR / (good + bad)) / (met[1] as f32 / bad + PRIOR / (good + bad));
    meetings.iter().map(|met| libm::logf(odds(met))).collect()
}
