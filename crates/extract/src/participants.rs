//! The nouns that typically name a shared argument: from the events, then their support, then their frames.

use std::sync::LazyLock;

use foldhash::HashSet;
use strum::VariantArray;
use tsugi_analyze::NounKind;
use tsugi_core::{Link, NounClass};

use crate::evidence::{
    Evidence, cases,
    noun::{Filler, Gist, Sort},
    side::Side,
};

/// The most nouns that a participant lists.
const MOST_NOUNS: usize = 5;

/// The most that it lists on the strength of one mention each, or of the frames alone.
const MOST_GUESSES: usize = 3;

/// Pronouns, formal nouns and places relative to something else.
const VAGUE: &str = "私 僕 俺 我 我々 吾 己 儂 わし あたし おれ 自分 自身 自己 彼 彼女 彼ら 君 貴方 あなた お前 誰 何 皆 みんな 奴 者 方 物 もの \
    事 こと 所 ところ 為 ため 身 訳 時 中 上 下 前 後 間 内 外 側 他 先 辺 傍 一つ 全て 全部 一部 全体 大部分 部分 多く 程 通り 一緒 人 人間 人々 それ \
    これ あれ 其 此 之 様 よう 気 度 分 点 際 まま 儘 半分 両方 一方 すべて 最後 最初 本当 今 日 次";

/// Whether a word names nothing in particular, or is a long compound that names only one thing.
fn is_no_kind(word: &str) -> bool {
    static LISTED: LazyLock<HashSet<&str>> = LazyLock::new(|| VAGUE.split(' ').collect());
    word.starts_with('〈')
        || word.ends_with(['達', '等', '共']) && word != "友達"
        || word.ends_with("たち")
        || word.chars().all(|c| c.is_ascii() && !c.is_ascii_alphabetic())
        || word.chars().count() == 1 && word < "一"
        || word.chars().count() > 4 && word.chars().all(|c| c >= '一')
        || LISTED.contains(word)
}

/// A noun of the support, with the index of its sentence.
type Mentioned<'a> = (usize, &'a Filler);

/// What names the participants of one entry.
pub(crate) struct Naming<'a> {
    pub evidence: &'a Evidence,
    /// The members of the classes that the events name.
    pub classes: &'a [NounClass],
    /// Whether a noun of the support sentence with this index may be written.
    pub may_store: &'a dyn Fn(usize, &str) -> bool,
}

impl Naming<'_> {
    /// At least one noun or class.
    pub fn nouns(&self, link: Link) -> Vec<String> {
        let (sides, cases) = (self.evidence.sides(), cases(link));
        let overt = || (0..2).filter_map(|side| sides[side].overt[cases[side]].as_ref());
        let is_word = |noun: &&Filler| !noun.is_class() && !matches!(noun.kind, NounKind::Pronoun | NounKind::Formal);
        if let Some(noun) = overt().find(is_word) {
            return vec![noun.word.to_string()];
        }
        let mentions = self.mentions(cases);
        let class = overt().find(|noun| noun.is_class()).map(|class| class.word.as_str());
        let sort = match class {
            Some("〈人〉" | "〈人名〉") => Sort::Person,
            _ => usual_sort(sides, cases, &mentions, self.evidence.occurrences.len()),
        };
        let class = class.filter(|&class| class != "〈人〉" && class != "〈人名〉");
        let mut nouns = Vec::new();
        if class.is_none() && sort == Sort::Person {
            nouns.push(sort.class());
            nouns.extend(self.of_support(mentions, cases, true));
        } else {
            let listed = self.classes.iter().filter(|listed| class == Some(&listed.class));
            nouns.extend(listed.flat_map(|listed| &listed.nouns).map(String::as_str).filter(|noun| !is_no_kind(noun)));
            if nouns.is_empty() {
                nouns = self.of_support(mentions, cases, false);
            }
            if nouns.is_empty() && class.is_none() {
                nouns = of_frames(sides, cases);
            }
            if nouns.is_empty() {
                nouns.push(class.unwrap_or(sort.class()));
            }
        }
        nouns.into_iter().take(MOST_NOUNS).map(str::to_owned).collect()
    }

    /// From each support sentence, the noun that most probably fills both slots.
    fn mentions(&self, [i, j]: [usize; 2]) -> Vec<Mentioned<'_>> {
        let mentions = self.evidence.occurrences.iter().filter_map(|occurrence| {
            let noun = match (occurrence.mention(0, i), occurrence.mention(1, j)) {
                (Some(a), Some(b)) => a.noun.is_same(&b.noun).then_some(&a.noun)?,
                (Some(only), None) | (None, Some(only)) => &only.noun,
                (None, None) => {
                    &occurrence.mentions.iter().find(|other| other.cases[0][i] * other.cases[1][j] > 0.4)?.noun
                }
            };
            Some((occurrence.index, noun))
        });
        mentions.collect()
    }

    /// The mentioned nouns that suit both slots, commonest first.
    fn of_support<'n>(&self, mut mentions: Vec<Mentioned<'n>>, cases: [usize; 2], is_person: bool) -> Vec<&'n str> {
        let (sides, sentences) = (self.evidence.sides(), self.evidence.occurrences.len());
        mentions.retain(|&(index, noun)| {
            let is_common = noun.kind == NounKind::Common || noun.kind == NounKind::Name && noun.plain() != noun.word;
            is_common && !is_no_kind(noun.plain()) && (self.may_store)(index, noun.plain())
        });
        mentions.sort_by_key(|(_, noun)| noun.plain());
        let scored = mentions.chunk_by(|a, b| a.1.plain() == b.1.plain()).filter_map(|same| {
            let (noun, times) = (same[0].1, same.len());
            let [first, second] = [0, 1].map(|side| fit(sides[side], cases[side], noun));
            let is_typical = if is_person {
                // Anyone can do most things, so a kind of person must be the usual one.
                noun.gist.animacy() > 0.0 && 2 * times > sentences && (times > 2 || sentences == 1)
            } else {
                times > 1 || sentences == 1 || first.min(second) > 0.25 && noun.gist.share(Sort::Person) < 1.0
            };
            is_typical.then_some((times as f32 + first.min(second).max(0.0) * 0.9, noun.plain()))
        });
        let scored = best_first(scored.collect()).enumerate();
        scored
            .take_while(|&(rank, (score, _))| rank < MOST_GUESSES || score >= 2.0)
            .map(|(_, (_, noun))| noun)
            .collect()
    }
}

fn best_first(mut scored: Vec<(f32, &str)>) -> impl Iterator<Item = (f32, &str)> {
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    scored.into_iter()
}

/// How well a noun suits a slot, from 0 to 1.
fn fit(side: &Side, case: usize, noun: &Filler) -> f32 {
    // The occurrence that is being judged may itself be counted in the frames.
    let seen = side.profile().counts(side.profile().key_of(noun.keys))[case];
    (seen / (seen + 4.0)).max(side.expected[case].gist.vector.cosine(&noun.gist.vector))
}

/// The sort that a participant usually is. People are left unsaid more often than things, and subjects most.
fn usual_sort(sides: [&Side; 2], cases: [usize; 2], mentions: &[Mentioned], sentences: usize) -> Sort {
    let mut weights = Gist::default();
    let mut add = |gist: &Gist, weight: f32| {
        weights.sorts.iter_mut().zip(gist.sorts).for_each(|(sum, share)| *sum += weight * share);
    };
    (0..2).for_each(|side| add(&sides[side].expected[cases[side]].gist, 1.0));
    mentions.iter().for_each(|(_, noun)| add(&noun.gist, 1.0));
    let personal = (0..2).filter(|&side| cases[side] == 0 && sides[side].has_person()).count();
    let unsaid = sentences - mentions.len();
    weights.sorts[Sort::Person as usize] += personal as f32 * (0.5 + 0.15 * unsaid as f32);
    let total: f32 = weights.sorts.iter().sum();
    let people = weights.share(Sort::Person) + weights.share(Sort::Organization) / 2.0;
    let least = match cases {
        [0, 0] if mentions.is_empty() => 0.15,
        [0, 0] => 0.25,
        _ => 0.4,
    };
    if people > least * total || total == 0.0 && cases == [0, 0] {
        return Sort::Person;
    }
    let things = Sort::VARIANTS.iter().copied().filter(|&sort| sort != Sort::Person);
    things.max_by(|&a, &b| weights.share(a).total_cmp(&weights.share(b))).unwrap_or(Sort::Abstract)
}

/// The nouns that the frames have in both slots, the most typical first.
fn of_frames(sides: [&Side; 2], cases: [usize; 2]) -> Vec<&str> {
    let mut scored = Vec::new();
    for (own, other) in [(0, 1), (1, 0)] {
        let (profile, slot) = (sides[own].profile(), &sides[own].best_frame().slots[cases[own]]);
        let (theirs, case) = (sides[other].profile(), cases[other]);
        // Where the other event has its own frame, only that frame's nouns suit it.
        let frame = sides[other].mixture.first().map(|&(frame, _)| frame);
        let total = sides[other].best_frame().slots[case].count;
        for noun in profile.nouns(slot).iter().take(4 * MOST_GUESSES) {
            let count = match frame {
                Some(frame) => {
                    theirs.frames_with(noun.key, case).find(|found| found.0 == frame).map_or(0.0, |found| found.1)
                }
                None => theirs.counts(noun.key)[case],
            };
            if count > 0.0 && count * noun.count > 3.0 && !is_no_kind(profile.word(noun.key)) {
                // A fixed expression makes a noun common in one slot only, so the smaller share decides.
                scored.push(((noun.count / slot.count.max(1.0)).min(count / total.max(1.0)), profile.word(noun.key)));
            }
        }
    }
    let (mut nouns, mut least) = (Vec::new(), 0.0);
    for (score, noun) in best_first(scored) {
        if nouns.len() < MOST_GUESSES && score >= least && !nouns.contains(&noun) {
            nouns.push(noun);
            least = f32::max(least, score / 4.0);
        }
    }
    nouns
}
