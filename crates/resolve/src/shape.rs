//! What the words of one base phrase say about it.

use std::ops::Range;

use compact_str::CompactString;
use tsugi_analyze::{Form, Pos, Sentence, SubPos, Word};
use tsugi_core::{Case, Categories, Category, hash};

use crate::{Role, mix};

/// How a phrase ends, which says how it joins the phrase that it modifies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumCount)]
#[expect(missing_docs, reason = "each is named after its particle or form")]
pub enum Ending {
    /// Inside a compound, or with no particle.
    #[default]
    Bare,
    Ga,
    Wo,
    Ni,
    De,
    To,
    OtherCase,
    No,
    Wa,
    Mo,
    Towa,
    Niwa,
    OtherParticle,
    /// The plain form, which modifies a noun or ends the sentence.
    Plain,
    Continuative,
    Te,
    Conditional,
    Quotation,
    Concession,
    Reason,
}

impl Ending {
    /// Whether it marks a topic or a subject.
    pub fn leads(self) -> bool {
        matches!(self, Ending::Wa | Ending::Ga | Ending::Towa)
    }

    /// The case that it marks, if that is one of a [`Role`].
    pub fn role(self) -> Option<Role> {
        match self {
            Ending::Ga => Some(Role::Ga),
            Ending::Wo => Some(Role::Wo),
            Ending::Ni | Ending::Niwa => Some(Role::Ni),
            Ending::De => Some(Role::De),
            Ending::To => Some(Role::To),
            _ => None,
        }
    }
}

/// The outline of a base phrase.
#[derive(Clone, Debug, Default)]
pub struct Shape {
    /// The word that carries its meaning, as an index into the sentence's words.
    pub head: usize,
    /// That word with its prefixes and nominal suffixes.
    pub content: Range<usize>,
    /// Whether it holds a verb, an adjective or the copula.
    pub predicate: bool,
    /// Whether it can name an entity.
    pub nominal: bool,
    /// Whether it is a noun that can take arguments.
    pub verbal_noun: bool,
    /// Whether it is a personal pronoun or a demonstrative.
    pub pronoun: bool,
    /// How it ends.
    pub ending: Ending,
    /// The case that its last particle marks.
    pub case: Option<Case>,
    /// A hash of the function words after its content, and of its last form.
    pub tail: u64,
    /// The categories of its head.
    pub categories: Categories,
}

/// The form under which a word is counted.
pub fn spelling(word: &Word) -> &str {
    if word.representative.is_empty() { &word.lemma } else { &word.representative }
}

fn is_nominal_suffix(word: &Word) -> bool {
    use SubPos::*;
    matches!(word.subpos, 名詞性述語接尾辞 | 名詞性名詞接尾辞 | 名詞性名詞助数辞 | 名詞性特殊接尾辞)
}

fn is_noun(word: &Word) -> bool {
    matches!(word.pos, Pos::名詞 | Pos::指示詞 | Pos::未定義語)
}

impl Shape {
    /// Outlines the phrase of these words, of which there must be at least one.
    pub fn of(sentence: &Sentence, range: Range<usize>) -> Shape {
        let words = &sentence.words[range.clone()];
        let start = words.iter().position(|word| word.pos != Pos::特殊).unwrap_or(0);
        let prefixes = words[start..].iter().position(|word| !matches!(word.pos, Pos::接頭辞 | Pos::特殊));
        let first = start + prefixes.unwrap_or(0);
        let continues = |word: &Word| {
            is_nominal_suffix(word) || is_noun(word) && !matches!(word.subpos, SubPos::形式名詞 | SubPos::副詞的名詞)
        };
        let end = first + 1 + words[first + 1..].iter().take_while(|word| continues(word)).count();
        let last_noun = (first..end).rfind(|&index| is_noun(&words[index]));
        let head = last_noun.unwrap_or(first);
        let conjugates = words.iter().any(|word| matches!(word.pos, Pos::動詞 | Pos::形容詞));
        let predicate = conjugates
            || words.iter().any(|word| word.pos == Pos::判定詞 || word.subpos == SubPos::形容詞性名詞接尾辞);
        let named = words[..end].iter().any(|word| is_noun(word) || is_nominal_suffix(word));
        let nominal = (named || words.iter().any(is_noun))
            && (!conjugates || is_nominal_suffix(&words[end - 1]) && !is_noun(&words[head]));
        let function = || words[end..].iter().filter(|word| word.pos != Pos::特殊);
        let form = words.iter().rfind(|word| word.form != Form::None).map_or_default(|word| word.form);
        let (word, lemma) = (&words[head], spelling(&words[head]));
        Shape {
            head: range.start + head,
            content: range.start + start..range.start + end,
            predicate,
            nominal,
            verbal_noun: !conjugates && is_verbal_noun(&words[first..end]),
            pronoun: word.pos == Pos::指示詞 || PRONOUNS.contains(&lemma),
            ending: ending(function(), predicate, form),
            case: function()
                .rfind(|word| word.subpos == SubPos::格助詞)
                .and_then(|word| Case::from_particle(&word.lemma)),
            tail: function().fold(form as u64, |tail, word| mix(tail, hash(&word.lemma))),
            categories: word.categories,
        }
    }

    /// The word that stands for the phrase among word vectors and in case frames: its head, with any suffixes that
    /// make another word of it, as in 利用者.
    pub fn word(&self, sentence: &Sentence) -> CompactString {
        let (head, last) = (&sentence.words[self.head], &sentence.words[self.content.end - 1]);
        let class = match head.subpos {
            SubPos::人名 => "〈人名〉",
            SubPos::数詞 if last.categories.contains(Category::Time) => "〈時間〉",
            SubPos::数詞 if matches!(spelling(last), "年" | "月" | "日" | "時" | "世紀") => "〈時間〉",
            SubPos::数詞 => "〈数量〉",
            _ => {
                let suffixes = sentence.words[self.head + 1..self.content.end].iter();
                let suffixes = suffixes.take_while(|word| !COURTESIES.contains(&&*word.lemma));
                return std::iter::once(head).chain(suffixes).map(spelling).collect();
            }
        };
        CompactString::const_new(class)
    }

    /// Where its content stands in the sentence's text.
    pub fn bytes(&self, sentence: &Sentence) -> Range<usize> {
        sentence.words[self.content.start].bytes.start..sentence.words[self.content.end - 1].bytes.end
    }
}

/// Suffixes that add only politeness or number.
const COURTESIES: [&str; 12] = ["さん", "君", "くん", "様", "さま", "氏", "ちゃん", "たち", "達", "ら", "等", "ども"];

const PRONOUNS: [&str; 14] =
    ["彼", "彼女", "彼等", "彼ら", "私", "僕", "俺", "我々", "あなた", "貴方", "君", "お前", "自分", "奴"];

/// A サ変 noun, or a noun made from a verb, as 話し and 民営化 are.
fn is_verbal_noun(content: &[Word]) -> bool {
    content.iter().any(|word| {
        let derived = word.subpos == SubPos::普通名詞
            && word.lemma.chars().nth(1).is_some()
            && word.lemma.ends_with(|last| "いきぎしちびみりえけげせてべめれ".contains(last));
        derived || word.subpos == SubPos::サ変名詞 || word.lemma == "化"
    })
}

fn ending<'a>(function: impl DoubleEndedIterator<Item = &'a Word>, predicate: bool, form: Form) -> Ending {
    let mut last_first = function.rev();
    let last = last_first.next();
    let particle = last.filter(|word| word.pos == Pos::助詞).map(|word| word.lemma.as_str());
    let before = last_first.next().map_or("", |word| word.lemma.as_str());
    let clausal = predicate && !matches!(before, "の" | "こと");
    match particle {
        Some("と") if clausal => Ending::Quotation,
        Some("が" | "けど" | "けれど" | "けれども") if clausal => Ending::Concession,
        Some("から") if clausal => Ending::Reason,
        Some("は") if before == "と" => Ending::Towa,
        Some("は" | "も") if before == "に" => Ending::Niwa,
        Some("は" | "も") if before == "で" => Ending::De,
        Some("は") => Ending::Wa,
        Some("も") => Ending::Mo,
        Some("の") => Ending::No,
        Some(particle) => match Case::from_particle(particle) {
            Some(Case::Ga) => Ending::Ga,
            Some(Case::Wo) => Ending::Wo,
            Some(Case::Ni) => Ending::Ni,
            Some(Case::De) => Ending::De,
            Some(Case::To) => Ending::To,
            Some(_) => Ending::OtherCase,
            None => Ending::OtherParticle,
        },
        None if !predicate => Ending::Bare,
        None => {
            use Form::*;
            match form {
                ダ列タ系連用テ形 if last.is_some_and(|word| word.lemma == "のだ") => Ending::Reason,
                タ系連用テ形 | ダ列タ系連用テ形 | デアル列タ系連用テ形 | デス列タ系連用テ形 => {
                    Ending::Te
                }
                基本連用形 | ダ列基本連用形 | デアル列基本連用形 | タ系連用タリ形 => {
                    Ending::Continuative
                }
                基本条件形 | タ系条件形 | ダ列基本条件形 | ダ列タ系条件形 | デアル列基本条件形 => {
                    Ending::Conditional
                }
                語幹 => Ending::Bare,
                _ => Ending::Plain,
            }
        }
    }
}
