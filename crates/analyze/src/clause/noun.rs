//! Compound nouns and the particles after them.

use std::ops::Range;

use compact_str::CompactString;
use tsugi_core::{Case, Categories, Category};

use super::{
    key::is,
    token::{Shape, Token, Tokens},
};
use crate::{Marker, Noun, NounKind, Pos, SubPos};

/// What the particles after a noun make of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Argument(Marker),
    /// Followed by の.
    Genitive,
    /// Coordinated, adverbial or part of a larger expression.
    Other,
}

impl Role {
    pub fn of(particles: &[Token]) -> Role {
        let mut marker = Marker::Bare;
        for token in particles.iter().filter(|token| !token.is_symbol()) {
            marker = match (marker, token.surface) {
                (Marker::Case(_), "の") => return Role::Other,
                (_, "の") if token.subpos != SubPos::終助詞 => return Role::Genitive,
                (_, "にて") => Marker::Case(Case::De),
                (_, "と") if token.subpos == SubPos::接続助詞 => return Role::Other,
                (Marker::Case(Case::To), "か") | (_, "や" | "やら" | "だの") => {
                    return Role::Other;
                }
                (_, particle) if let Some(case) = Case::from_particle(particle) => Marker::Case(case),
                (Marker::Case(_), _) => marker,
                (_, "は" | "って" | "なら" | "ったら") => Marker::Topic,
                (_, "も") => Marker::Focus,
                _ if token.subpos == SubPos::副助詞 => Marker::Focus,
                _ => return Role::Other,
            };
        }
        Role::Argument(marker)
    }

    pub fn case(self) -> Option<Case> {
        match self {
            Role::Argument(Marker::Case(case)) => Some(case),
            _ => None,
        }
    }
}

/// The last compound noun in a range, without the brackets and any aside in parentheses that follow it.
pub(super) fn find(tokens: &Tokens, range: Range<usize>) -> Range<usize> {
    let Range { start, mut end } = range;
    let trailing = |token: &Token| token.is_symbol() || token.is_particle() || token.pos == Pos::判定詞;
    end = tokens.skip_back(start..end, |token| trailing(token) && !is!(token, "） )"));
    if end > start && is!(tokens.before(end), "） )") {
        let inside = tokens.skip_back(start..end, |token| !is!(token, "（ ("));
        end = tokens.skip_back(start..if inside > start + 1 { inside } else { end }, trailing);
    }
    let joins = |token: &Token| {
        token.is_nominal() || token.pos == Pos::接頭辞 || token.shape.is_bound() && token.pos != Pos::助動詞
    };
    tokens.skip_back(start..end, joins)..end
}

/// Reads a compound noun from the tokens that [`find`] gave.
pub(super) fn read(tokens: &Tokens, range: Range<usize>, modified: bool) -> Option<Noun> {
    let all = tokens.slice(range.clone());
    let words = without_courtesies(all);
    let last = words.last()?;
    let head_at = head_start(words);
    let titled = all.last().is_some_and(|token| is!(token, "さん 君 くん 様 さま 殿 氏 ちゃん"));
    let kind = kind(words, head_at, titled);
    let (compound, head, categories) = match kind {
        NounKind::Person => class("〈人名〉", Category::Person),
        NounKind::Quantity => class("〈数量〉", Category::Quantity),
        NounKind::Time => class("〈時間〉", Category::Time),
        _ => {
            let compound = spell(words);
            let head = if head_at == 0 { compound.clone() } else { spell(&words[head_at..]) };
            (compound, head, categories(last, &words[head_at]))
        }
    };
    let phrase = last.phrase;
    Some(Noun { phrase, bytes: tokens.bytes(range), compound, head, kind, categories, modified })
}

/// Gives a time word its own name back where it is a participant: 春が来る, 朝になる.
pub(super) fn name_time(noun: &mut Noun, words: &[Token]) {
    let words = without_courtesies(words);
    if noun.kind == NounKind::Time && words.iter().all(|token| token.subpos != SubPos::数詞) {
        noun.kind = NounKind::Common;
        noun.compound = spell(words);
        noun.head = spell(&words[head_start(words)..]);
    }
}

fn class(name: &'static str, category: Category) -> (CompactString, CompactString, Categories) {
    let name = CompactString::const_new(name);
    (name.clone(), name, [category].into_iter().collect())
}

/// Leaves out what adds only politeness, number or emphasis: お客様たち is 客.
fn without_courtesies<'t, 'a>(mut words: &'t [Token<'a>]) -> &'t [Token<'a>] {
    while let [rest @ .., last] = words
        && !rest.is_empty()
        && (last.pos == Pos::接尾辞 || is!(last, "自身 自体"))
        && is!(last, "さん 君 くん 様 さま 殿 氏 ちゃん たち 達 ら ども がた 等 自身 自体 そのもの")
    {
        words = rest;
    }
    while let [first, rest @ ..] = words
        && !rest.is_empty()
        && first.pos == Pos::接頭辞
        && is!(first, "お ご 御 各 同 諸 約")
        && !is_inseparable(first, &rest[0])
    {
        words = rest;
    }
    words
}

/// Whether a noun means something else, or nothing, without its prefix.
fn is_inseparable(prefix: &Token, noun: &Token) -> bool {
    prefix.is_honorific_prefix()
        && (is!(noun, "飯 はん 腹 なか 金 かね 茶 菓子 盆 礼 前 宅 化け 守り 手洗い 辞儀 世辞 昼 参り 供え 所")
            || noun.pos == Pos::動詞)
}

/// Where the last noun starts; its suffixes belong to it.
pub(super) fn head_start(words: &[Token]) -> usize {
    words.iter().rposition(|token| token.pos != Pos::接尾辞).unwrap_or(0)
}

pub(super) fn spell(words: &[Token]) -> CompactString {
    let mut text = CompactString::default();
    for token in words {
        // A short piece of a compound is too often a scrap of a word that the lexicon lacks.
        let is_scrap = words.len() > 1 && token.surface.len() <= 6 && token.surface.starts_with(|c| c < '一');
        if token.shape == Shape::Uninflected && token.pos != Pos::接頭辞 && !is_scrap {
            text.push_str(token.spelling());
        } else {
            text.push_str(token.surface);
        }
    }
    text
}

fn kind(words: &[Token], head_at: usize, titled: bool) -> NounKind {
    let (head, last) = (&words[head_at], &words[words.len() - 1]);
    let counted = head.subpos == SubPos::数詞
        || head_at > 0 && words[head_at - 1].subpos == SubPos::数詞 && head.surface.len() <= 3;
    if words.len() == 1 && (head.pos == Pos::指示詞 || is_pronoun(head)) || is!(head, "何 なに なん") {
        NounKind::Pronoun
    } else if counted {
        let is_time = |token: &Token| {
            is!(token, "年 月 日 時 分 秒 世紀 年代 年度 時間 週間 日間 年間 分間 ヶ月 か月 カ月 ヵ月 晩")
        };
        if words[head_at..].iter().any(is_time) { NounKind::Time } else { NounKind::Quantity }
    } else if words.len() == 1
        && (head.is_formal()
            || head.pos == Pos::接尾辞
            || is!(head, "事 物 もの こと 為 訳 筈 所 ところ 方 奴 やつ 前 後 あと 先 さき"))
    {
        NounKind::Formal
    } else if last.subpos == SubPos::時相名詞 && !is!(last, "時間 期間 休み 火 水 木 金 土 月")
        || is!(last, "時代 頃 ごろ ころ 以降 以後 以前 以来 後 時")
    {
        NounKind::Time
    } else if last.subpos == SubPos::人名
        || titled && !last.word.categories.is_agent() && last.subpos != SubPos::普通名詞
    {
        NounKind::Person
    } else if matches!(head.subpos, SubPos::地名 | SubPos::組織名 | SubPos::固有名詞 | SubPos::人名) {
        NounKind::Name
    } else {
        NounKind::Common
    }
}

fn is_pronoun(token: &Token) -> bool {
    is!(
        token,
        "私 わたし わたくし あたし 僕 ぼく ボク 俺 おれ オレ わし 儂 我 われ 吾 我々 われわれ 吾輩 余 自分 自ら 己 おのれ \
        あなた 貴方 貴女 あんた 君 きみ お前 おまえ 貴様 汝 彼 かれ 彼女 彼ら 彼等 かれら 誰 だれ 誰か 何か なにか どなた いつ \
        こいつ そいつ あいつ これら それら 何処 此処 其処 之 是 此 其 皆 みな みんな 皆さん みなさん 皆様 互い お互い いずれ どっち"
    )
}

fn categories(last: &Token, head: &Token) -> Categories {
    let only = |category| [category].into_iter().collect();
    match head.subpos {
        _ if last.word.categories.0 != 0 => last.word.categories,
        _ if last.pos == Pos::接尾辞 && is!(last, "者 家 官 員 手 人") => only(Category::Person),
        SubPos::地名 => only(Category::Place),
        SubPos::組織名 => only(Category::Organization),
        _ if is!(last, "私 わたし 僕 ぼく 俺 おれ あなた 彼 彼女 誰") => only(Category::Person),
        _ => head.word.categories,
    }
}

/// Whether a noun with this case is really an adverb: 実際に, 一人で.
pub(super) fn is_adverbial(tokens: &Tokens, range: Range<usize>, noun: &Noun, marker: Marker) -> bool {
    let last = tokens.before(range.end);
    let word = tokens.text(range);
    let is_setting = last.subpos == SubPos::副詞的名詞 && noun.kind == NounKind::Formal;
    match marker {
        Marker::Case(Case::Ni) => {
            is_setting && !is!(last, "中 なか 上 うえ 前 まえ 間 方 ほう ところ")
                || is!(last, "ごと 毎 以上 以外 通り どおり おき ぶり 振り ため 為 程度 なし 無し 向け 順 別 的 風")
                    && noun.compound != "通り"
                || is!(
                    word,
                    "実際 本当 ほんと ホント 一緒 いっしょ 最初 最後 同時 次 つぎ 一般 一気 逆 特 主 一度 一斉 一面 絶対 余計 \
                    ついで 代わり かわり 順番 交互 相互 互い お互い 早め 多め 久しぶり 久々 たま 滅多 無性 第一 一番 初め はじめ 始め \
                    俗 真 常 共 とも 次第 徐々 個別 即座 直 仮 試し 過度 大量 事前 一心 一向 一概 普通 今 いま 後 のち あと 先 さき 他 ほか"
                )
        }
        Marker::Case(Case::De) => {
            is_setting && !is!(last, "中 なか 前 まえ")
                || is!(last, "以外 程度 おかげ お陰 せい 調子 様子 感じ 意味 理由 つもり 次第")
                || is!(
                    word,
                    "一人 ひとり 独り 二人 ふたり 自分 みんな 皆 全部 全員 途中 お好み 好み 一方 本気 マジ まじ 後 あと 今 現在 急ぎ 大急ぎ 夢中 必死 平気"
                )
        }
        Marker::Case(Case::To) => is!(word, "色々 いろいろ 意外 自然 わり 割 次々 転々"),
        Marker::Case(_) => false,
        _ => {
            is_setting
                || matches!(noun.kind, NounKind::Time | NounKind::Quantity)
                || marker == Marker::Bare && noun.kind == NounKind::Formal
                || is!(
                    last,
                    "以外 以上 中 上 前 通り 程度 実際 本当 最初 最後 普通 普段 通常 本来 結局 結果 全部 一部 全て すべて 基本 正直 実 他 \
                    一番 今度 今回 前回 次回 次 場合 多く 多数 大体 近く 半分 多分 普通"
                )
        }
    }
}
