//! A sentence in normalised form, with the way back to its own characters.

use strum::VariantArray;
use tsugi_core::normalize;

/// The kind of a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, VariantArray)]
#[repr(u8)]
pub enum Script {
    /// 漢字, numerals aside.
    Kanji,
    /// ひらがな.
    Hiragana,
    /// カタカナ.
    Katakana,
    /// Letters of an alphabet.
    Letter,
    /// 0 to 9.
    Digit,
    /// 一, 十, 万 and the like.
    Numeral,
    /// White space.
    Space,
    /// Anything else.
    Symbol,
}

impl Script {
    /// The script of a normalised character.
    #[inline]
    pub fn of(character: char) -> Script {
        match character {
            'ぁ'..='ゖ' | 'ゝ' | 'ゞ' => Script::Hiragana,
            'ァ'..='ヺ' | 'ー'..='ヾ' | 'ㇰ'..='ㇿ' => Script::Katakana,
            '〇' | '一' | '二' | '三' | '四' | '五' | '六' | '七' | '八' | '九' | '十' | '百' | '千' | '万' | '億'
            | '兆' => Script::Numeral,
            '㐀'..='\u{9fff}' | '々' | '〆' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}' => Script::Kanji,
            '、'..='〕' => Script::Symbol,
            '0'..='9' => Script::Digit,
            _ if character.is_whitespace() => Script::Space,
            _ if character.is_alphabetic() => Script::Letter,
            _ => Script::Symbol,
        }
    }
}

/// The UTF-16 units of a sentence's normalised form.
///
/// A character and the marks on it make one cluster, which may give several units and is never cut.
#[derive(Clone, Debug, Default)]
pub struct Chars {
    pub(super) units: Vec<u16>,
    pub(super) scripts: Vec<Script>,
    /// The byte at which each unit's cluster starts, then the length of the text.
    offsets: Vec<usize>,
}

impl Chars {
    /// Replaces the contents by `text`.
    pub fn read(&mut self, text: &str) {
        self.units.clear();
        self.scripts.clear();
        self.offsets.clear();
        let mut characters = text.char_indices().peekable();
        while let Some((start, first)) = characters.next() {
            let (mut end, mut last) = (start + first.len_utf8(), first);
            while let Some((at, mark)) = characters.next_if(|&(_, next)| joins(first, last, next, end - start)) {
                (end, last) = (at + mark.len_utf8(), mark);
            }
            match plain(first) {
                Some(normal) if end - start == first.len_utf8() => {
                    self.push(normal as u16, self.script_here(normal), start);
                }
                _ => self.push_cluster(&text[start..end], start),
            }
        }
        self.offsets.push(text.len());
    }

    #[inline]
    fn push(&mut self, unit: u16, script: Script, offset: usize) {
        self.units.push(unit);
        self.scripts.push(script);
        self.offsets.push(offset);
    }

    fn push_cluster(&mut self, cluster: &str, offset: usize) {
        let normal = normalize(cluster);
        let first = normal.chars().next().unwrap_or_default();
        // A spacing accent normalises to a space and a mark.
        let accent = first == ' ' && !cluster.starts_with(char::is_whitespace);
        let script = if accent { Script::Symbol } else { self.script_here(first) };
        let rest = normal.chars().skip(1).filter(|&character| !is_variation_selector(character));
        for character in [first].into_iter().chain(rest) {
            for &mut unit in character.encode_utf16(&mut [0; 2]) {
                self.push(unit, script, offset);
            }
        }
    }

    /// A long vowel mark is part of a katakana word, and elsewhere a drawl.
    #[inline]
    fn script_here(&self, character: char) -> Script {
        if character == 'ー' && self.scripts.last() != Some(&Script::Katakana) {
            return Script::Symbol;
        }
        Script::of(character)
    }

    /// The number of units.
    pub fn len(&self) -> usize {
        self.units.len()
    }

    /// Whether there is no text.
    pub fn is_empty(&self) -> bool {
        self.units.is_empty()
    }

    /// The byte of the text at which a unit's cluster starts.
    #[inline]
    pub fn offset(&self, unit: usize) -> usize {
        self.offsets[unit]
    }

    /// Whether a word may end before this unit, which is not the first.
    #[inline]
    pub(super) fn can_cut(&self, unit: usize) -> bool {
        self.offsets[unit] != self.offsets[unit - 1]
    }
}

/// The normal form of the common characters, which need no table.
#[inline]
fn plain(character: char) -> Option<char> {
    match character {
        'ぁ'..='ゖ' | '一'..='\u{9fff}' | 'ァ'..='ヾ' | '、'..='〕' | '\0'..='\x7f' | '―' => Some(character),
        '！'..='～' => char::from_u32(character as u32 - 0xfee0),
        '\u{3000}' => Some(' '),
        _ => None,
    }
}

fn is_variation_selector(character: char) -> bool {
    matches!(character, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}

/// Whether `next` continues a cluster of `bytes` bytes that runs from `first` to `last`.
#[inline]
fn joins(first: char, last: char, next: char, bytes: usize) -> bool {
    const JOINER: char = '\u{200d}';
    if matches!(next, '\0'..='\x7f' | '\u{3000}'..='ゖ' | 'ァ'..='\u{9fff}') || first.is_whitespace() {
        return false;
    }
    let is_flag_half = |character| matches!(character, '\u{1f1e6}'..='\u{1f1ff}');
    is_variation_selector(next)
        || (last == JOINER && Script::of(next) == Script::Symbol)
        || (bytes == first.len_utf8() && is_flag_half(first) && is_flag_half(next))
        || matches!(next, '\u{300}'..='\u{36f}' | '\u{1160}'..='\u{11ff}' | JOINER | '\u{20d0}'..='\u{20ff}'
            | '\u{3099}' | '\u{309a}' | 'ﾞ' | 'ﾟ' | '\u{1f3fb}'..='\u{1f3ff}' | '\u{e0020}'..='\u{e007f}')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clusters(text: &str) -> Vec<&str> {
        let mut chars = Chars::default();
        chars.read(text);
        chars.offsets.dedup();
        chars.offsets.windows(2).map(|pair| &text[pair[0]..pair[1]]).collect()
    }

    #[test]
    fn units_spell_the_normal_form() {
        let text = "ﾊﾞｽで３回…か\u{3099}𠮷㍻\u{3000}Ａ";
        let mut chars = Chars::default();
        chars.read(text);
        assert_eq!(String::from_utf16(&chars.units).unwrap(), normalize(text));
    }

    #[test]
    fn marks_and_emoji_sequences_stay_whole() {
        assert_eq!(clusters("ﾊﾞｽ葛\u{e0100}"), ["ﾊﾞ", "ｽ", "葛\u{e0100}"]);
        assert_eq!(clusters("👩\u{200d}🍳👍🏽🇯🇵🇯🇵"), ["👩\u{200d}🍳", "👍🏽", "🇯🇵", "🇯🇵"]);
    }
}
