//! Kyoto's representative forms (`呼ぶ/よぶ+れる/れる`) as the words that frames are keyed by (呼ばれる).

use compact_str::CompactString;
use tsugi_core::normalize;

const MOST_ALTERNATIVES: usize = 8;

/// The endings of consonant verbs: in the dictionary, before れる, before ます, and in the て form.
const ENDINGS: [(&str, &str, &str, &str); 9] = [
    ("う", "わ", "い", "って"),
    ("く", "か", "き", "いて"),
    ("ぐ", "が", "ぎ", "いで"),
    ("す", "さ", "し", "して"),
    ("つ", "た", "ち", "って"),
    ("ぬ", "な", "に", "んで"),
    ("ぶ", "ば", "び", "んで"),
    ("む", "ま", "み", "んで"),
    ("る", "ら", "り", "って"),
];

/// The name of a case without 格.
pub(super) fn case(name: &str) -> CompactString {
    normalize(name.strip_suffix('格').unwrap_or(name)).into()
}

/// A component as a compound noun or a class, by the first alternative of each part.
pub(super) fn noun(component: &str) -> CompactString {
    if let Some((class, _)) = component.strip_prefix('<').and_then(|rest| rest.split_once('>')) {
        return compact_str::format_compact!("〈{class}〉");
    }
    let compound: CompactString =
        component.split('+').filter_map(|part| spellings(part).next()).collect();
    normalize(&compound).into()
}

/// The words that a headword of a type (動, 形, 判 or 名) stands for.
pub(super) fn headwords(headword: &str, kind: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let is_noun = kind.starts_with(['名', '判']);
    for part in headword.split('+') {
        let joined = words.iter().flat_map(|word| {
            spellings(part)
                .map(move |next| if is_noun { format!("{word}{next}") } else { join(word, next) })
        });
        words = joined.take(MOST_ALTERNATIVES).collect();
    }
    for word in &mut words {
        if kind.starts_with('動') && endings(word).is_none() && !word.ends_with("ない") {
            word.push_str("する");
        } else if kind.starts_with('判') || kind.starts_with('形') && !word.ends_with(['い', 'だ'])
        {
            word.push('だ');
        }
        *word = normalize(word).into_owned();
    }
    words.dedup();
    words
}

fn spellings(part: &str) -> impl Iterator<Item = &str> {
    part.split('?')
        .filter_map(|form| form.split('/').next())
        .filter(|spelling| !spelling.is_empty())
}

fn endings(verb: &str) -> Option<(&str, [&'static str; 3])> {
    ENDINGS.iter().find_map(|&(plain, a, i, te)| Some((verb.strip_suffix(plain)?, [a, i, te])))
}

/// The file gives no conjugation types, so the kana before る has to tell.
fn is_vowel_stem(stem: &str) -> bool {
    stem.ends_with(|c| "いきぎじちびみりえけげせぜてでねべめれ見出寝着居得似煮経来".contains(c))
}

/// Inflects `word` as the part after it requires.
fn join(word: &str, next: &str) -> String {
    let voice = match next {
        "れる" | "られる" => Some(("れる", "られる")),
        "せる" | "させる" => Some(("せる", "させる")),
        _ => None,
    };
    let takes_te = matches!(next, "もらう" | "貰う" | "いただく" | "頂く" | "ほしい" | "欲しい");
    let verb = match endings(word) {
        _ if word.is_empty() => return next.to_owned(),
        _ if let Some(noun) = word.strip_suffix("する") => Some((noun, ["さ", "し", "して"])),
        Some((stem, ["ら", ..])) if is_vowel_stem(stem) || matches!(next, "られる" | "させる") => {
            Some((stem, ["", "", "て"]))
        }
        Some((stem @ "行", [a, i, "いて"])) => Some((stem, [a, i, "って"])),
        None if voice.is_some() || takes_te => Some((word, ["さ", "し", "して"])),
        other => other,
    };
    let is_light = matches!(next, "なる" | "成る" | "する");
    let light = if next == "する" { next } else { "なる" };
    match (verb, voice) {
        (Some((stem, ["", ..])), Some((_, long))) => format!("{stem}{long}"),
        (Some((stem, [a, ..])), Some((short, _))) => format!("{stem}{a}{short}"),
        (Some(_), None) if next == "ない" => word.to_owned(),
        (Some((stem, [.., te])), None) if takes_te => format!("{stem}{te}{next}"),
        (Some((stem, [_, i, _])), None) => format!("{stem}{i}{next}"),
        _ if is_light && let Some(stem) = word.strip_suffix('だ') => format!("{stem}に{light}"),
        _ if next == "出来る" => format!("{word}できる"),
        _ if is_light && let Some(stem) = word.strip_suffix('い') => format!("{stem}く{light}"),
        _ => format!("{word}{next}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headwords_print_as_events_do() {
        for (headword, kind, word) in [
            ("呼ぶ/よぶ+れる/れる", "動", "呼ばれる"),
            ("食べる/たべる+れる/れる", "動", "食べられる"),
            ("切る/きる+せる/せる+られる/られる", "動", "切らせられる"),
            ("出荷/しゅっか", "動", "出荷する"),
            ("出荷/しゅっか+する/する+れる/れる", "動", "出荷される"),
            ("熟成/じゅくせい+させる/させる", "動", "熟成させる"),
            ("利用/りよう+出来る/できる", "動", "利用できる"),
            ("降る/ふる+出す/だす", "動", "降り出す"),
            ("読む/よむ+もらう/もらう", "動", "読んでもらう"),
            ("軽い/かるい+なる/なる", "動", "軽くなる"),
            ("静かだ/しずかだ+成る/なる", "動", "静かになる"),
            ("綺麗だ/きれいだ", "形", "綺麗だ"),
            ("学生/がくせい", "判", "学生だ"),
            ("Ｔ/Ｔ+シャツ/しゃつ", "名1", "Tシャツ"),
        ] {
            assert_eq!(headwords(headword, kind), [word]);
        }
    }
}
