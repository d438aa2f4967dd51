//! The content word of a predicate.

use std::ops::Range;

use compact_str::{CompactString, format_compact};

use super::{
    inflect::{Class, Inflected},
    key::is,
    noun,
    token::{Shape, Token, Tokens, usual_spelling},
};
use crate::{Conjugation, Pos, SubPos};

/// The first word of a bunsetsu that conjugates as a predicate, and is not part of a noun as in 作り方 or 安全を.
pub(super) fn find(tokens: &Tokens, range: Range<usize>) -> Option<usize> {
    let mut at = range.start;
    while at < range.end {
        let token = tokens.at(at);
        if token.pos == Pos::判定詞 && token.surface != "の"
            || token.pos == Pos::助動詞 && tokens.before(at).is_nominal()
        {
            return Some(at);
        }
        if (token.is_verb() || token.is_adjective()) && token.word.conjugation != Conjugation::タル形容詞 {
            let stems_end = tokens.skip(at, |word| word.shape.is_bound()).min(range.end);
            let next = tokens.at(stems_end);
            let is_noun = stems_end > at
                && stems_end < range.end
                && (next.is_nominal() && !next.is_formal() && !is!(next, "次第")
                    || next.pos == Pos::接頭辞
                    || stems_end == at + 1 && acts_as_noun(tokens, at));
            if !is_noun {
                return Some(at);
            }
            at = stems_end;
        }
        at += 1;
    }
    None
}

fn acts_as_noun(tokens: &Tokens, at: usize) -> bool {
    let (token, particle, next) = (tokens.at(at), tokens.at(at + 1), tokens.at(at + 2));
    let is_auxiliary = match particle.surface {
        "に" => {
            token.is_verb()
                && (is!(next, "行く いく ゆく 行う 来る くる なる 出る 出かける 出掛ける 参る 帰る 戻る 寄る 走る")
                    || is!(tokens.before(at), "を に へ でも"))
        }
        "と" | "は" | "も" => is!(next, "なる する ない"),
        _ => false,
    };
    let can_be_noun = token.is_verb() || token.shape == Shape::Stem || is!(token, "多い 近い 遠い");
    can_be_noun && !is_auxiliary && is!(particle, "が を に で の と は も から へ")
}

/// A verb or adjective in its plain, active dictionary form, and whether the text had its potential form.
pub(super) fn dictionary_form(token: &Token) -> (Inflected, bool) {
    let word = token.word;
    if !word.potential_of.is_empty() && !is!(token, "できる 出来る 見える 聞こえる") {
        let plain = usual_spelling(&word.potential_of);
        // 見れる and 食べれる come from vowel-stem verbs, as 切れる and 帰れる do not.
        let conjugation = match plain {
            "来る" => Conjugation::カ変動詞来,
            _ if is!(plain, "見る 出る 寝る 着る いる 食べる 起きる") => Conjugation::母音動詞,
            _ => Conjugation::子音動詞ラ行,
        };
        return (Inflected::new(plain, conjugation), true);
    }
    let (plain, conjugation) = match token.spelling() {
        "仰る" | "おっしゃる" | "仰有る" | "申す" | "申し上げる" | "云う" => {
            ("言う", Conjugation::子音動詞ワ行)
        }
        "致す" | "いたす" | "なさる" | "為さる" => ("する", Conjugation::サ変動詞),
        "召し上がる" => ("食べる", Conjugation::母音動詞),
        "差し上げる" => ("上げる", Conjugation::母音動詞),
        "存じる" | "存ずる" => ("思う", Conjugation::子音動詞ワ行),
        "良さそうだ" | "よさそうだ" => ("良い", word.conjugation),
        "無さそうだ" | "なさそうだ" => ("ない", word.conjugation),
        "下さる" | "くださる" => ("くれる", Conjugation::母音動詞),
        "御座る" | "ござる" | "御座います" | "ございます" => ("ある", Conjugation::子音動詞ラ行),
        "いる" | "おる"
            if is!(token, "いる 居る おる") && word.conjugation == Conjugation::母音動詞 || is!(token, "おる 居る") =>
        {
            ("いる", Conjugation::母音動詞)
        }
        spelled => (spelled, word.conjugation),
    };
    let mut inflected = Inflected::new(plain, conjugation);
    if let Some(stem) = plain.strip_suffix("無い") {
        inflected.text = format_compact!("{stem}ない");
    } else if let Some(stem) = plain.strip_suffix("易い").filter(|stem| !matches!(*stem, "" | "容" | "心")) {
        inflected.text = format_compact!("{stem}やすい");
    } else if let Some(stem) = plain.strip_suffix('す')
        && is!(
            stem,
            "称 属 発 有 愛 化 適 辞 評 呈 制 略 訳 要 害 解 課 期 帰 供 決 察 資 処 題 託 達 服 復 擁 廃 配 号 没 脱 接 反 面 叙 補"
        )
    {
        inflected = Inflected { text: format_compact!("{stem}する"), class: Class::Suru };
    }
    (inflected, false)
}

/// The verb of a noun that is its continuative form, in an honorific such as お読みになる.
pub(super) fn honorific_verb(words: &[Token]) -> Option<Inflected> {
    let [prefix, noun] = words else { return None };
    let stem = noun.surface;
    if !is!(prefix, "お 御")
        || !stem.starts_with(|c| c >= '一')
        || is!(stem, "願い 喋り 祝い 参り 代わり 休み 楽しみ 幾つ")
    {
        return None;
    }
    Inflected::from_continuative(stem, is!(stem, "借り 起き 落ち 降り 過ぎ 生き 感じ 信じ"))
}

/// Whether a noun before a verb is really the first half of a compound verb, as 立ち is in 立ち上がる.
pub(super) fn starts_compound(noun: &Token, verb: &Token) -> bool {
    noun.pos == Pos::名詞
        && noun.surface.starts_with(|c| c >= '一')
        && noun.surface.ends_with([
            'い', 'き', 'ぎ', 'し', 'ち', 'び', 'み', 'り', 'え', 'け', 'げ', 'せ', 'て', 'べ', 'め', 'れ', 'じ',
        ])
        && is!(
            verb,
            "上がる 上げる 回る 回す 込む 込める 出す 去る 合う 付く 付ける 直す 切る 抜く 返す 続ける 始める 過ぎる すぎる 入る 寄る 立てる 掛ける かける"
        )
}

/// The verb that a verbal noun makes. Only its last base phrase counts, so 早期発見 is 発見する.
pub(super) fn verbal_noun(words: &[Token]) -> Inflected {
    if let Some(verb) = honorific_verb(words) {
        return verb;
    }
    let head = noun::head_start(words);
    let mut start = head;
    // One kanji alone is the end of a word that the tagger has cut.
    while start > 0
        && (words[start - 1].pos == Pos::接頭辞 && !words[start - 1].is_honorific_prefix()
            || start == head && is_fragment(words, head))
    {
        start -= 1;
    }
    let keeps_prefix = start > 0 && is!(&words[head], "願い 願う 辞儀 喋り しゃべり 茶");
    let stem = noun::spell(&words[start - usize::from(keeps_prefix)..]);
    match &*stem {
        "話" | "お話" => Inflected { text: "話す".into(), class: Class::Consonant },
        "お伺い" | "伺い" => Inflected { text: "伺う".into(), class: Class::Consonant },
        "拝見" | "覧" | "ご覧" | "御覧" => Inflected { text: "見る".into(), class: Class::Vowel },
        _ => Inflected { text: stem + "する", class: Class::Suru },
    }
}

fn is_fragment(words: &[Token], head: usize) -> bool {
    let (before, word) = (&words[head - 1], &words[head]);
    !before.is_honorific_prefix()
        && (word.surface.len() == 3
            || before.phrase == word.phrase
            || before.surface.len() == 3
                && before.subpos == SubPos::普通名詞
                && word.surface.starts_with(|c| matches!(c, 'ァ'..='ヶ')))
}

/// Words written before a predicate's own, such as the 不 of 不必要だ.
pub(super) fn prefixed(prefix: &[Token], word: &str) -> CompactString {
    let is_kept = |token: &Token| !token.is_honorific_prefix() && !is!(token, "超");
    let kept = prefix.iter().position(is_kept).unwrap_or(prefix.len());
    if kept == prefix.len() { word.into() } else { format_compact!("{}{word}", noun::spell(&prefix[kept..])) }
}
