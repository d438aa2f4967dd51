//! The nouns that typically name a shared argument: from the events, then their support, then their frames.

use tsugi_analyze::NounKind;
use tsugi_core::{Link, NounClass};

use crate::evidence::{
    Evidence, cases,
    noun::{Filler, Gist, Sort},
    side::Side,
};

/// The most nouns that a participant lists.
const MOST_NOUNS: usize = 5;

/// Stands for any person.
const PERSON: &str = "〈人〉";

/// Words that frames list but that name nothing in particular.
fn is_vague(word: &str) -> bool {
    word.starts_with('〈')
        || word.ends_with(['達', '等', '共']) && word != "子供" && word != "友達"
        || word.ends_with("たち")
        || word.chars().all(|c| c.is_ascii() && !c.is_ascii_alphabetic())
        || word.chars().count() == 1 && word < "一"
        || matches!(
            word,
            "私" | "僕"
                | "俺"
                | "我"
                | "我々"
                | "吾"
                | "己"
                | "儂"
                | "わし"
                | "あたし"
                | "自分"
                | "自身"
                | "自己"
                | "彼"
                | "彼女"
                | "彼ら"
                | "君"
                | "貴方"
                | "あなた"
                | "お前"
                | "誰"
                | "何"
                | "皆"
                | "みんな"
                | "奴"
                | "者"
                | "方"
                | "物"
                | "もの"
                | "事"
                | "こと"
                | "所"
                | "ところ"
                | "為"
                | "訳"
                | "時"
                | "中"
                | "上"
                | "下"
                | "前"
                | "後"
                | "間"
                | "内"
                | "外"
                | "側"
                | "他"
                | "一つ"
                | "全て"
                | "全部"
                | "一部"
                | "多く"
                | "程"
                | "通り"
                | "一緒"
                | "人"
                | "人間"
                | "人々"
        )
}

/// What names the participants of one entry.
pub(crate) struct Naming<'a> {
    pub evidence: &'a Evidence,
    /// The members of the classes that the events name.
    pub classes: &'a [NounClass],
    /// Whether a noun of the support sentence with this index may be written.
    pub may_store: &'a dyn Fn(usize, &str) -> bool,
}

impl Naming<'_> {
    pub fn nouns(&self, link: Link) -> Vec<String> {
        let (sides, cases) = (self.evidence.sides(), cases(link));
        let overt = [0, 1].map(|side| sides[side].overt[cases[side]].as_ref());
        let is_name =
            |noun: &&Filler| !noun.word.starts_with('〈') && !matches!(noun.kind, NounKind::Pronoun | NounKind::Formal);
        if let Some(noun) = overt.into_iter().flatten().find(is_name) {
            return vec![noun.word.to_string()];
        }
        let class = overt.into_iter().flatten().find(|noun| noun.word.starts_with('〈'));
        if let Some(class) = class.filter(|class| class.gist.share(Sort::Person) < 0.5) {
            let listed = self.classes.iter().filter(|listed| listed.class == class.word);
            let members = listed.flat_map(|listed| &listed.nouns).filter(|noun| !is_vague(noun));
            let members: Vec<_> = members.take(MOST_NOUNS).cloned().collect();
            return if members.is_empty() { vec![class.word.to_string()] } else { members };
        }
        let mentions = self.mentions(cases);
        let is_person = class.is_some() || is_person(sides, cases, &mentions);
        let mut nouns = Vec::from_iter(is_person.then(|| PERSON.to_owned()));
        nouns.extend(self.of_support(mentions, cases, is_person).map(str::to_owned));
        if nouns.is_empty() || !is_person && nouns.len() < 3 {
            for noun in of_frames(sides, cases) {
                if nouns.len() < 3 && nouns.iter().all(|listed| listed != noun) {
                    nouns.push(noun.to_owned());
                }
            }
        }
        nouns.truncate(MOST_NOUNS);
        nouns
    }

    /// From each support sentence, the noun that most probably fills both slots, with the sentence's index.
    fn mentions(&self, [i, j]: [usize; 2]) -> Vec<(usize, &Filler)> {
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
    fn of_support<'n>(
        &self,
        mut mentions: Vec<(usize, &'n Filler)>,
        cases: [usize; 2],
        is_person: bool,
    ) -> impl Iterator<Item = &'n str> {
        let sides = self.evidence.sides();
        let sentences = self.evidence.occurrences.len();
        mentions.retain(|&(index, noun)| {
            noun.kind == NounKind::Common && !is_vague(&noun.word) && (self.may_store)(index, &noun.word)
        });
        mentions.sort_by_key(|(_, noun)| noun.keys[0]);
        let scored = mentions.chunk_by(|a, b| a.1.keys[0] == b.1.keys[0]).filter_map(|same| {
            let noun = same[0].1;
            let [first, second] = [0, 1].map(|side| fit(sides[side], cases[side], noun));
            // Of many sentences, one mention of a person says nothing of who it typically is.
            let is_typical = if is_person {
                noun.gist.animacy() > 0.0 && (same.len() > 1 || sentences < 3)
            } else {
                first.min(second) > 0.35 || same.len() > 1 || sentences < 3
            };
            is_typical.then_some((same.len() as f32 + first * second, noun.word.as_str()))
        });
        best_first(scored.collect())
    }
}

fn best_first(mut scored: Vec<(f32, &str)>) -> impl Iterator<Item = &str> {
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    scored.into_iter().map(|(_, word)| word)
}

/// How well a noun suits a slot, from 0 to 1.
fn fit(side: &Side, case: usize, noun: &Filler) -> f32 {
    // The occurrence that is being judged may itself be counted in the frames.
    let seen = side.profile().counts(side.profile().key_of(noun))[case];
    (seen / (seen + 2.0)).max(side.expected[case].gist.vector.cosine(&noun.gist.vector))
}

/// Whether a participant is usually a person. People are left unsaid more often than things, and subjects most.
fn is_person(sides: [&Side; 2], cases: [usize; 2], mentions: &[(usize, &Filler)]) -> bool {
    let person = |gist: &Gist| gist.share(Sort::Person) + gist.share(Sort::Organization) / 2.0;
    let [first, second] = [0, 1].map(|side| {
        let gist = &sides[side].expected[cases[side]].gist;
        if gist.sorts == [0.0; _] { if cases[side] == 0 { 0.5 } else { 0.0 } } else { person(gist) }
    });
    let prior = (first + second) / 2.0;
    let seen: f32 = mentions.iter().map(|(_, noun)| person(&noun.gist)).sum();
    let share = (seen + 1.5 * prior) / (mentions.len() as f32 + 1.5);
    share > if cases == [0, 0] { 0.25 } else { 0.45 }
}

/// The nouns that the frames have in both slots, the most typical first.
fn of_frames(sides: [&Side; 2], cases: [usize; 2]) -> impl Iterator<Item = &str> {
    let mut scored = Vec::new();
    for (own, other) in [(0, 1), (1, 0)] {
        let slot = &sides[own].best_frame().slots[cases[own]];
        let theirs = sides[other].profile();
        // Where the other event has its own frame, only that frame's nouns suit it.
        let frame = sides[other].mixture.first().map(|&(frame, _)| frame);
        let total = sides[other].best_frame().slots[cases[other]].count;
        for noun in &slot.typical {
            let count = match frame {
                Some(frame) => theirs
                    .frames_with(noun.key, cases[other])
                    .find(|found| found.0 == frame)
                    .map_or(0.0, |found| found.1),
                None => theirs.counts(noun.key)[cases[other]],
            };
            if count > 0.0 && count * noun.count > 3.0 && !is_vague(&noun.word) {
                scored.push((noun.count / slot.count.max(1.0) * count / total.max(1.0), noun.word.as_str()));
            }
        }
    }
    best_first(scored)
}
