//! Fixed expressions: set phrases, compound particles and adverbials that look like clauses.

use std::ops::Range;

use tsugi_core::Case;

use super::{
    key::is,
    token::{Shape, Token, Tokens},
    unit::Dependents,
};

/// A noun, and the cases and predicates with which it is no participant. Each predicate also has its reading, since
/// a word in kana may have kept it or been given a homophone.
fn set_phrases(noun: &str) -> &'static [(Case, &'static str, &'static str)] {
    use Case::{Ga, Ni, Wo};
    match noun {
        "気" => &[
            (Ga, "付く", "つく"),
            (Ga, "する", "する"),
            (Ga, "済む", "すむ"),
            (Ga, "合う", "あう"),
            (Ga, "利く", "きく"),
            (Ga, "引ける", "ひける"),
            (Ga, "散る", "ちる"),
            (Ga, "向く", "むく"),
            (Ga, "狂う", "くるう"),
            (Ni, "なる", "なる"),
            (Ni, "する", "する"),
            (Ni, "入る", "いる"),
            (Ni, "掛ける", "かける"),
            (Ni, "掛かる", "かかる"),
            (Ni, "留める", "とめる"),
            (Ni, "障る", "さわる"),
            (Wo, "付ける", "つける"),
            (Wo, "遣う", "つかう"),
            (Wo, "失う", "うしなう"),
            (Wo, "配る", "くばる"),
            (Wo, "抜く", "ぬく"),
            (Wo, "取り直す", "とりなおす"),
        ],
        "手" => &[(Ni, "入れる", "いれる"), (Ni, "入る", "はいる"), (Ni, "する", "する"), (Ni, "負える", "おえる")],
        "目" | "眼" => &[
            (Ni, "する", "する"),
            (Ni, "付く", "つく"),
            (Ni, "入る", "はいる"),
            (Wo, "通す", "とおす"),
            (Wo, "付ける", "つける"),
            (Wo, "やる", "やる"),
        ],
        "口" => &[(Ni, "する", "する"), (Wo, "利く", "きく")],
        "耳" => &[(Ni, "する", "する")],
        "身" => &[(Ni, "付ける", "つける"), (Ni, "付く", "つく")],
        "腹" => &[(Ga, "立つ", "たつ"), (Wo, "立てる", "たてる")],
        "頭" => &[(Ni, "来る", "くる")],
        "役" => &[(Ni, "立つ", "たつ"), (Ni, "立てる", "たてる")],
        "間" => &[(Ni, "合う", "あう")],
        "後" => &[(Ni, "する", "する")],
        "当て" => &[(Ni, "する", "する"), (Ni, "なる", "なる")],
        "楽しみ" => &[(Ni, "する", "する")],
        "仕方" => &[(Ga, "ない", "ない")],
        _ => &[],
    }
}

/// The case and predicate of the set phrase that a noun makes with a word. A hidden case matches が and を.
pub(super) fn set_phrase(noun: &str, case: Option<Case>, word: &Token) -> Option<(Case, &'static str)> {
    let matches = |&&(wanted, spelled, reading): &&(Case, &str, &str)| {
        case.map_or(wanted != Case::Ni, |case| case == wanted)
            && (word.spelling() == spelled || word.word.lemma == reading || word.word.representative_reading == reading)
    };
    set_phrases(noun).iter().find(matches).map(|&(case, spelled, _)| (case, spelled))
}

/// What a compound particle says of the phrase before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Particle {
    /// によって, に伴い, につれて: it brings something about.
    Cause,
    Other,
}

/// The compound particle that a verb's bunsetsu makes with the particle before it.
pub(super) fn compound_particle(tokens: &Tokens, range: Range<usize>, dependents: Dependents) -> Option<Particle> {
    let mut particle = tokens.before(range.start);
    if is!(particle, "も は か") {
        particle = tokens.before(range.start - 1);
    }
    if !particle.is_particle() {
        return None;
    }
    let end = tokens.skip_back(range.clone(), |token| token.is_symbol() || token.is_particle());
    let verb = tokens.text(range.start..end);
    let has_object = dependents.has(Case::Wo);
    let is_one = match particle.surface {
        "に" if is!(verb, "よって より 因って 因り 依って 依り 由って 伴い 伴って ともない ともなって つれて つれ")
            && !has_object =>
        {
            let is_plain = tokens.slice(end..range.end).iter().all(Token::is_symbol);
            return Some(if is_plain { Particle::Cause } else { Particle::Other });
        }
        "に" => {
            is!(
                verb,
                "よる よれば よらず よります 因る 依る 依れば 対して 対し 対する 対しまして たいして たいする 関して 関し 関する \
                関しまして かんして かんする おける 於ける 於いて 於て おきまして つきまして 就いて 就て わたって わたり わたる 亘って 亘り \
                亘る 際して 際し 基づいて 基づき 基づく もとづいて もとづき もとづく 応じて 応じた 沿って 沿った 比べて 比べ 比べる \
                比べれば 比べたら 係わらず くらべて くらべる 比して かかわらず 関わらず 拘らず 拘わらず 限らず 限って 限り 反して 先立ち 先立って したがって \
                したがい 伴う 過ぎない すぎない 過ぎなかった すぎなかった 過ぎぬ 過ぎません すぎません 相違ない 違いない ちがいない しろ せよ \
                至って 至る いたって"
            ) && !(is!(verb, "至る 至って いたって") && !is!(tokens.at(end), "は まで"))
                || !has_object
                    && is!(
                        verb,
                        "ついて つき おいて とって 取って とり あたって あたり 当たり 向けて 向けた 従って 従い 代わって"
                    )
                    && !is!(tokens.before(range.start - 1), "席 位置 床 後 あと 家 駅 手 身 気 目")
                || !has_object
                    && is!(verb, "かけて 掛けて して すれば したら してみれば")
                    && (dependents.has(Case::Kara) || is!(tokens.at(end), "は も") || !is!(verb, "かけて 掛けて して"))
                    && !is!(tokens.before(range.start - 1), "気 手 口 目 耳")
        }
        "と" | "って" => {
            is!(
                verb,
                "して し しまして したら すれば いう 云う いった いえば 言えば 云えば いったら いえども いえ いわず"
            ) && !(is!(verb, "いった") && tokens.at(range.end).is_symbol())
                || is!(verb, "いって 言って 云って なって") && is!(tokens.at(end), "も は")
                || is!(verb, "言う 言った 云った") && end == range.end && tokens.at(end).is_nominal()
                || is!(verb, "する 言う") && is!(tokens.at(end), "と")
                || is!(verb, "比べて 比べ 比べる 並んで 違って 違い 異なり 同じく 同様 同様に")
        }
        "を" => {
            is!(
                verb,
                "もって 以て 以って もちまして 通じて 通じ めぐって めぐり めぐる はじめ 始め 問わず 除いて 除き 除く 除けば 含めて 含め 介して"
            ) && !(is!(verb, "始め はじめ 除き 除いて 除く") && dependents.has(Case::Kara))
                && !(is!(verb, "始め") && !is!(tokens.at(end), "と"))
                || is!(verb, "通して")
                    && !dependents.has(Case::Ni)
                    && !is!(tokens.before(range.start - 1), "火 目 眼 袖 糸 手")
        }
        "へ" => is!(verb, "向けて 向けた") && !has_object,
        "のみ" => is!(verb, "ならず"),
        "から" => {
            is!(verb, "して すれば する したら いって 言って 見れば みれば 見て みて 言えば いえば")
                && (end < range.end || !is!(verb, "する"))
        }
        _ => false,
    };
    is_one.then_some(Particle::Other)
}

/// Whether the clause in a range is a fixed adverbial or a formula: もしかすると, そういえば, 極めて.
pub(super) fn is_adverbial(tokens: &Tokens, range: Range<usize>, dependents: Dependents) -> bool {
    let (first, before) = (tokens.at(range.start), tokens.before(range.start));
    let end = tokens.skip_back(range.clone(), |token| token.is_symbol() || token.is_particle());
    let text = tokens.text(range.start..end);
    if is!(first, "する いう 言う 云う やる なる")
        && (is!(before, "そう こう どう ああ もしか もしや ひょっと とも やや どうか 一見 下手だ へただ")
            || is!(before, "と に")
                && is!(tokens.before(range.start - 1), "ひょっと 何 なん なに いずれ どちらか どっちか か それ"))
        || is!(first, "言う いう 云う") && is!(before, "を") && is!(tokens.before(range.start - 1), "実 本当 欲")
    {
        return true;
    }
    if is!(first, "言う いう 云う") && is!(before, "はっきり 正直 逆だ 簡単だ 大雑把だ 厳密だ 正確だ")
    {
        return !first.shape.is_finite() || is!(tokens.at(range.start + 1), "と");
    }
    if is!(
        text,
        "はじめまして 初めまして よろしければ 宜しければ すみません すいません すまない 恐れ入ります ありがとうございます ありがとうございました ございます ございました \
        いけない いけません 要する 言い換える 言い換えれば 言いかえれば 換言すれば 言ってみれば いってみれば 考えてみれば 考えてみる \
        思わず 絶えず 相変わらず 残らず 例えば 言わば 極めて きわめて 初めて はじめて 改めて あらためて 決して 却って 総じて 概して 果たして 敢えて \
        もしかして もしかしたら もしかする ひょっとして ひょっとしたら ひょっとする そういえば そう言えば どうして そうして こうして そうする そうしたら"
    ) {
        return !dependents.has(Case::Wo);
    }
    let is_manner = !tokens.at(end).is_symbol() && first.shape == Shape::Te;
    !dependents.has_argument()
        && (is!(
            text,
            "従って したがって よって 続いて つづいて 併せて あわせて 合わせて 引き続き 繰り返し 思えば 言えば いえば 至って 追って \
            できれば 出来れば できたら よかったら 良かったら よければ 覚えず 下手する 下手したら 言われてみれば 次いで 重ねて 対して 強いて 始めて 誤って まとめて して すれば したら"
        ) || is!(text, "する") && range.start == 0 && is!(tokens.at(end), "と")
            || is!(text, "加えて") && range.start == 0
            || is_manner
                && is!(
                    text,
                    "急いで いそいで 慌てて あわてて 黙って だまって 好んで 進んで 揃って そろって 続けて つづけて 繰り返して 思い切って 思いきって"
                ))
}
