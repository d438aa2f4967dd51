//! The words of a sentence as the grammar sees them: without spaces, and with their forms grouped by what they do.

use std::{borrow::Cow, ops::Range, sync::LazyLock};

use tsugi_core::normalize;

use super::key::{Key, is};
use crate::{Form, Pos, Sentence, SubPos, Word};

/// What a conjugated form does, whatever its style.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Uninflected,
    Stem,
    Irrealis,
    Continuative,
    Te,
    /// ちゃ and じゃ, which stand for ては and では.
    Tewa,
    Tari,
    Plain,
    Past,
    Attributive,
    Guess,
    Conditional,
    Volitional,
    Imperative,
}

impl Shape {
    fn of(form: Form) -> Shape {
        use Form::*;
        match form {
            None => Shape::Uninflected,
            語幹 => Shape::Stem,
            未然形 | 文語未然形 => Shape::Irrealis,
            基本連用形 | タ接連用形 | 文語連用形 | ダ列基本連用形 | ダ列特殊連用形 | デアル列基本連用形 => {
                Shape::Continuative
            }
            タ系連用テ形 | ダ列タ系連用テ形 | デアル列タ系連用テ形 | デス列タ系連用テ形 => {
                Shape::Te
            }
            タ系連用チャ形 | タ系連用チャ形2 | ダ列タ系連用ジャ形 => Shape::Tewa,
            タ系連用タリ形
            | ダ列タ系連用タリ形
            | デアル列タ系連用タリ形
            | デス列タ系連用タリ形
            | ヤ列タ系連用タリ形 => Shape::Tari,
            基本形 | 文語基本形 | 音便基本形 | デアル列基本形 | デス列基本形 | ヤ列基本形 => {
                Shape::Plain
            }
            タ形 | ダ列タ形 | デアル列タ形 | デス列タ形 | ヤ列タ形 => Shape::Past,
            文語連体形 | ダ列基本連体形 | ダ列文語連体形 | ダ列特殊連体形 => {
                Shape::Attributive
            }
            基本条件形
            | 文語条件形
            | 文語音便条件形
            | 音便条件形
            | 音便条件形2
            | タ系条件形
            | ダ列基本条件形
            | ダ列文語条件形
            | ダ列タ系条件形
            | デアル列基本条件形
            | デアル列タ系条件形
            | デス列タ系条件形
            | ヤ列タ系条件形 => Shape::Conditional,
            意志形 | 省略意志形 => Shape::Volitional,
            命令形 | 文語命令形 | デアル列命令形 => Shape::Imperative,
            _ => Shape::Guess,
        }
    }

    /// Whether a suffix can follow.
    pub fn is_bound(self) -> bool {
        matches!(self, Shape::Stem | Shape::Irrealis | Shape::Continuative)
    }

    /// Whether it can end a sentence or modify a noun.
    pub fn is_finite(self) -> bool {
        matches!(self, Shape::Plain | Shape::Past | Shape::Attributive | Shape::Guess)
    }
}

pub(super) struct Token<'a> {
    pub word: &'a Word,
    /// Its characters in NFKC.
    pub surface: &'a str,
    pub lemma: Key,
    pub pos: Pos,
    pub subpos: SubPos,
    pub shape: Shape,
    pub phrase: usize,
    pub bunsetsu: usize,
}

impl From<&Token<'_>> for Key {
    fn from(token: &Token) -> Key {
        token.lemma
    }
}

impl<'a> Token<'a> {
    fn new(word: &'a Word, surface: &'a str, phrase: usize, bunsetsu: usize) -> Token<'a> {
        let (lemma, shape) = (Key::of(&word.lemma), Shape::of(word.form));
        Token { word, surface, lemma, pos: word.pos, subpos: word.subpos, shape, phrase, bunsetsu }
    }

    /// Its representative form. The words that the grammar names have one spelling, whatever the lexicon's is.
    pub fn spelling(&self) -> &'a str {
        usual_spelling(&self.word.representative)
    }

    /// Whether it can be part of a compound noun, at its end too.
    pub fn is_nominal(&self) -> bool {
        use SubPos::*;
        matches!(self.pos, Pos::名詞 | Pos::未定義語)
            || matches!(
                self.subpos,
                名詞形態指示詞 | 名詞性述語接尾辞 | 名詞性名詞接尾辞 | 名詞性名詞助数辞 | 名詞性特殊接尾辞
            )
    }

    pub fn is_formal(&self) -> bool {
        matches!(self.subpos, SubPos::形式名詞 | SubPos::副詞的名詞)
    }

    pub fn is_verb(&self) -> bool {
        self.pos == Pos::動詞 || self.subpos == SubPos::動詞性接尾辞
    }

    pub fn is_adjective(&self) -> bool {
        self.pos == Pos::形容詞 || matches!(self.subpos, SubPos::形容詞性述語接尾辞 | SubPos::形容詞性名詞接尾辞)
    }

    pub fn is_particle(&self) -> bool {
        self.pos == Pos::助詞
    }

    pub fn is_symbol(&self) -> bool {
        self.pos == Pos::特殊
    }

    pub fn is_honorific_prefix(&self) -> bool {
        self.pos == Pos::接頭辞 && is!(self, "お ご 御")
    }
}

pub(super) fn usual_spelling(representative: &str) -> &str {
    match representative {
        "有る" | "在る" => "ある",
        "居る" => "いる",
        "成る" => "なる",
        "為る" => "する",
        "出来る" => "できる",
        "無い" => "ない",
        "遣る" => "やる",
        "呉れる" => "くれる",
        "貰う" => "もらう",
        "仕舞う" => "しまう",
        "いい" | "よい" => "良い",
        "わかる" | "分る" | "判る" | "解る" => "分かる",
        "無くなる" => "なくなる",
        other => other,
    }
}

/// The surface of each word in NFKC, or nothing if the sentence is in that form, as most are.
pub(super) fn normal_surfaces(sentence: &Sentence) -> Vec<Cow<'_, str>> {
    match normalize(&sentence.text) {
        Cow::Borrowed(_) => Vec::new(),
        Cow::Owned(_) => sentence.words.iter().map(|word| normalize(sentence.surface(word))).collect(),
    }
}

/// A sentence's tokens. Beyond either end stands an empty symbol, so patterns can look around freely.
pub(super) struct Tokens<'a> {
    all: Vec<Token<'a>>,
    edge: Token<'a>,
}

impl<'a> Tokens<'a> {
    /// `normal` is what [`normal_surfaces`] gives.
    pub fn new(sentence: &'a Sentence, normal: &'a [Cow<str>]) -> Tokens<'a> {
        static EDGE: LazyLock<Word> = LazyLock::new(|| Word { pos: Pos::特殊, ..Word::default() });
        let mut all = Vec::with_capacity(sentence.words.len());
        for (bunsetsu, chunk) in sentence.bunsetsu.iter().enumerate() {
            for phrase in chunk.phrases.clone() {
                for index in sentence.phrases[phrase].words.clone() {
                    let word = &sentence.words[index];
                    if word.subpos != SubPos::空白 {
                        let surface = normal.get(index).map_or_else(|| sentence.surface(word), |normal| normal);
                        all.push(Token::new(word, surface, phrase, bunsetsu));
                    }
                }
            }
        }
        Tokens { all, edge: Token::new(&EDGE, "", usize::MAX, usize::MAX) }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn at(&self, at: usize) -> &Token<'a> {
        self.all.get(at).unwrap_or(&self.edge)
    }

    pub fn before(&self, at: usize) -> &Token<'a> {
        self.at(at.wrapping_sub(1))
    }

    pub fn slice(&self, range: Range<usize>) -> &[Token<'a>] {
        &self.all[range]
    }

    /// The first place from `at` on whose token fails a test, or the end of the sentence.
    pub fn skip(&self, at: usize, test: impl Fn(&Token<'a>) -> bool) -> usize {
        at + self.all.iter().skip(at).take_while(|token| test(token)).count()
    }

    /// The start of the run of tokens that pass a test and end a range.
    pub fn skip_back(&self, range: Range<usize>, test: impl Fn(&Token<'a>) -> bool) -> usize {
        range.end - self.all[range].iter().rev().take_while(|token| test(token)).count()
    }

    /// The end of the bunsetsu that holds a token.
    pub fn bunsetsu_end(&self, at: usize) -> usize {
        let bunsetsu = self.at(at).bunsetsu;
        self.skip(at, |token| token.bunsetsu == bunsetsu)
    }

    /// The key of a run's surfaces written together, which does not depend on how the tagger cut them.
    pub fn text(&self, range: Range<usize>) -> Key {
        self.all[range].iter().fold(Key::of(""), |key, token| key.followed_by(token.surface))
    }

    pub fn bytes(&self, range: Range<usize>) -> Range<usize> {
        self.at(range.start).word.bytes.start..self.before(range.end).word.bytes.end
    }
}
