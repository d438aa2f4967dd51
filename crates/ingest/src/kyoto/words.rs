//! Kyoto's representative forms (`呼ぶ/よぶ+れる/れる`) as the words that frames are keyed by (呼ばれる).

use compact_str::CompactString;
use tsugi_analyze::{Conjugation, Voice, clause::inflect::Inflected};
use tsugi_core::normalize;

const MOST_ALTERNATIVES: usize = 8;

/// The name of a case without 格.
pub(super) fn case(name: &str) -> CompactString {
    normalize(name.strip_suffix('格').unwrap_or(name)).into()
}

/// A component as a compound noun or a class, by the first alternative of each part.
pub(super) fn noun(component: &str) -> CompactString {
    if let Some((class, _)) = component.strip_prefix('<').and_then(|rest| rest.split_once('>')) {
        return compact_str::format_compact!("〈{class}〉");
    }
    let compound: CompactString = component.split('+').filter_map(|part| spellings(part).next()).collect();
    normalize(&compound).into()
}

/// The words that a headword of a type (動, 形, 判 or 名) stands for.
pub(super) fn headwords(headword: &str, kind: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let is_noun = kind.starts_with(['名', '判']);
    for part in headword.split('+') {
        let joined = words.iter().flat_map(|word| {
            spellings(part).map(move |next| if is_noun { format!("{word}{next}") } else { join(word, next) })
        });
        words = joined.take(MOST_ALTERNATIVES).collect();
    }
    for word in &mut words {
        if kind.starts_with('動') && !is_verb(word) && !word.ends_with("ない") {
            word.push_str("する");
        } else if kind.starts_with('判') || kind.starts_with('形') && !word.ends_with(['い', 'だ']) {
            word.push('だ');
        }
        *word = normalize(word).into_owned();
    }
    words.dedup();
    words
}

fn spellings(part: &str) -> impl Iterator<Item = &str> {
    part.split('?').filter_map(|form| form.split('/').next()).filter(|spelling| !spelling.is_empty())
}

fn is_verb(word: &str) -> bool {
    word.ends_with(['う', 'く', 'ぐ', 'す', 'つ', 'ぬ', 'ぶ', 'む', 'る'])
}

/// The file gives no conjugation types, so the spelling and the part that follows have to tell.
fn inflected(word: &str, next: &str) -> Inflected {
    let vowel_stem = |c| "いきぎじちびみりえけげせぜてでねべめれ見出寝着居得似煮経来".contains(c);
    let conjugation = match word.strip_suffix('る') {
        _ if word.ends_with("する") => Conjugation::サ変動詞,
        _ if word.ends_with("行く") => Conjugation::子音動詞カ行促音便形,
        Some(stem) if stem.ends_with(vowel_stem) || matches!(next, "られる" | "させる") => {
            Conjugation::母音動詞
        }
        _ => Conjugation::子音動詞ラ行,
    };
    Inflected::new(word, conjugation)
}

/// Inflects `word` as the part after it requires.
fn join(word: &str, next: &str) -> String {
    let needs_verb = matches!(next, "れる" | "られる" | "せる" | "させる" | "出来る" | "できる" | "もらう" | "貰う");
    let mut word = match word {
        "" => return next.to_owned(),
        _ if is_verb(word) || word.ends_with(['い', 'だ']) && matches!(next, "なる" | "成る" | "する") => {
            inflected(word, next)
        }
        _ if needs_verb => inflected(&format!("{word}する"), next),
        _ => return format!("{word}{next}"),
    };
    match next {
        "れる" | "られる" => word.set_voice(Voice::Passive),
        "せる" | "させる" => word.set_voice(Voice::Causative),
        "出来る" | "できる" => word.make_potential(),
        "もらう" | "貰う" | "いただく" | "頂く" => word.join_with("もらう"),
        "成る" => word.continue_with("なる"),
        // Negation leaves the frames as they are.
        "ない" => {}
        _ => word.continue_with(next),
    }
    word.text.into()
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
