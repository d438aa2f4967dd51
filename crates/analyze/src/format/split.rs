//! Where sentences end.

use std::ops::Range;

use tsugi_core::normalize;

/// A longer run with no full stop is cut at a comma or space, so that the work on one sentence is bounded.
const LONGEST: usize = 3000;

/// How far ahead a closing bracket is looked for, in bytes.
const ASIDE: usize = 240;

/// The sentences of a line, as byte ranges without the spaces around them.
///
/// A sentence ends at 。, ．, ！ or ？ with any closing brackets, inside a quotation too. It goes on where the
/// quotation is part of a larger sentence, and through a decimal point or a short aside in parentheses.
///
/// ```
/// let line = "「痛い！」と叫んだ。 円周率は３．１４だ。";
/// let found: Vec<_> = tsugi_analyze::format::sentences(line).map(|range| &line[range]).collect();
/// assert_eq!(found, ["「痛い！」と叫んだ。", "円周率は３．１４だ。"]);
/// ```
pub fn sentences(line: &str) -> impl Iterator<Item = Range<usize>> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let rest = line[next..].trim_start();
        let start = line.len() - rest.len();
        let length = first_sentence(rest);
        next = start + length;
        (length > 0).then(|| start..start + rest[..length].trim_end().len())
    })
}

fn first_sentence(text: &str) -> usize {
    let window = &text[..text.floor_char_boundary(LONGEST)];
    let mut at = 0;
    while let Some((offset, mark)) =
        window[at..].char_indices().find(|&(_, c)| is_stop(c) || matches!(c, '（' | '(' | '」'))
    {
        let before = &text[..at + offset];
        at += offset + mark.len_utf8();
        let after = &window[at..];
        match mark {
            '（' | '(' if !before.is_empty() => {
                at += after[..after.floor_char_boundary(ASIDE)].find(['）', ')']).unwrap_or(0);
            }
            '（' | '(' => {}
            // Turns of a dialogue often have no full stop, but a list of titles has none either.
            '」' => {
                if after.starts_with('「')
                    && before.ends_with(|c| matches!(c, 'ぁ'..='ん' | '\u{3099}' | '\u{309a}' | '…'))
                {
                    return at;
                }
            }
            _ if is_inside_word(before, mark, after) => {}
            _ => {
                let rest = after.trim_start_matches(|c| is_stop(c) || is_closing(c));
                at = window.len() - rest.len();
                let closed = window[..at].ends_with(is_closing);
                if !goes_on(rest, closed, matches!(mark, '！' | '？' | '!' | '?')) {
                    return at;
                }
            }
        }
    }
    if window.len() == text.len() { text.len() } else { forced_end(window) }
}

fn is_stop(c: char) -> bool {
    matches!(c, '。' | '｡' | '．' | '.' | '！' | '？' | '!' | '?' | '‼' | '⁉')
}

fn is_closing(c: char) -> bool {
    matches!(c, '」' | '｣' | '』' | '）' | ')' | '】' | '〉' | '》' | '〕' | '”' | '’' | '〟')
}

fn is_latin(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ')
}

/// Whether a mark is part of a number, an abbreviation, an address or an ellipsis.
fn is_inside_word(before: &str, mark: char, after: &str) -> bool {
    let is_dot = |c| matches!(c, '．' | '.');
    let is_numeral = |c| "〇一二三四五六七八九十".contains(c);
    match mark {
        '．' | '.' => {
            before.is_empty()
                || before.ends_with(|c| is_latin(c) || is_dot(c))
                || after.starts_with(is_dot)
                || before.ends_with(is_numeral) && after.starts_with(is_numeral)
        }
        '。' | '｡' => false,
        _ => before.ends_with(|c| is_latin(c) || c == '/') && after.starts_with(is_latin),
    }
}

/// Whether the text after a mark continues its sentence, as a quoting particle does.
fn goes_on(rest: &str, closed: bool, exclaimed: bool) -> bool {
    if !closed && !exclaimed {
        return false;
    }
    // Decomposed, ど starts with と.
    let rest = normalize(&rest[..rest.floor_char_boundary(24)]);
    let starts = |words: &[&str]| words.iter().any(|word| rest.starts_with(word));
    let quotes = starts(&["と", "って"])
        && !starts(&["ところ", "とて", "とっても", "とにかく", "ともかく", "とりあえず", "とうとう", "とき", "とくに"]);
    let marks_case = || starts(&["の", "を", "が", "は", "に", "など", "、", ","]);
    quotes || closed && marks_case()
}

fn forced_end(window: &str) -> usize {
    let pause = window
        .char_indices()
        .rev()
        .find(|&(at, c)| at > LONGEST / 2 && (matches!(c, '、' | '，' | ',') || c.is_whitespace()));
    pause.map_or(window.len(), |(at, c)| at + c.len_utf8())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ends() {
        for marked in [
            "雨だ。|傘を差す．|本当！？|はい.|行く",
            "「雨だ。|帰ろう。」|彼は走った。",
            "「雨だ。」と彼は言った。|えっ？と思った。|本当？|ところで寒い。",
            "「行くよ」|「どこへ」",
            "本当？|と\u{3099}こに行く。|「雨だ！」か\u{3099}口癖た\u{3099}。",
            "「雪国」「伊豆」を読む。",
            "3.14と三．五とNo.1とa.jp/?q=1を書く...そして寝る。",
            "寺（今は無い。跡だけ）を訪ねた。|（雨だ。）|帰る。",
        ] {
            let line = marked.replace('|', "");
            let found: Vec<_> = sentences(&line).map(|range| &line[range]).collect();
            assert_eq!(found.join("|"), marked);
        }
    }

    #[test]
    fn a_paragraph_with_no_full_stop_is_cut_at_commas() {
        let line = "雨が降って、".repeat(40_000);
        let found: Vec<_> = sentences(&line).map(|range| &line[range]).collect();
        assert!(found.iter().all(|sentence| sentence.len() <= LONGEST && sentence.ends_with('、')));
        assert_eq!(found.concat(), line);
    }
}
