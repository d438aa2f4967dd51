//! Conjugates a dictionary form: voice, the potential and negation.

use compact_str::{CompactString, format_compact};

use crate::{Conjugation, Voice};

/// The endings of consonant-stem verbs: dictionary form, then the あ, い and え stems, then the て form.
const ENDINGS: [[&str; 5]; 9] = [
    ["う", "わ", "い", "え", "って"],
    ["く", "か", "き", "け", "いて"],
    ["ぐ", "が", "ぎ", "げ", "いで"],
    ["す", "さ", "し", "せ", "して"],
    ["つ", "た", "ち", "て", "って"],
    ["ぬ", "な", "に", "ね", "んで"],
    ["ぶ", "ば", "び", "べ", "んで"],
    ["む", "ま", "み", "め", "んで"],
    ["る", "ら", "り", "れ", "って"],
];

/// How a word conjugates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Class {
    /// 食べる.
    #[default]
    Vowel,
    /// 書く.
    Consonant,
    /// 行く, whose て form is irregular.
    Iku,
    /// する.
    Suru,
    /// 来る.
    Kuru,
    /// 高い.
    IAdjective,
    /// 静かだ, and a noun with the copula.
    NaAdjective,
}

/// A dictionary form that can take further endings.
///
/// ```
/// use tsugi_analyze::{Conjugation, Voice, clause::inflect::Inflected};
/// let mut word = Inflected::new("書く", Conjugation::子音動詞カ行);
/// word.set_voice(Voice::Passive);
/// word.negate();
/// assert_eq!(word.text, "書かれない");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inflected {
    /// The dictionary form.
    pub text: CompactString,
    /// How it conjugates.
    pub class: Class,
}

impl Inflected {
    /// A word of a conjugation type. Its spelling decides where a representative form has another type than the
    /// word that it stands for, as 感じる does for 感ずる.
    pub fn new(text: &str, conjugation: Conjugation) -> Inflected {
        use Conjugation::*;
        let class = match conjugation {
            _ if text.ends_with('い') => Class::IAdjective,
            _ if text.ends_with('だ') => Class::NaAdjective,
            子音動詞カ行促音便形 => Class::Iku,
            _ if !text.ends_with('る') => Class::Consonant,
            カ変動詞 | カ変動詞来 => Class::Kuru,
            サ変動詞 | 子音動詞サ行 if text.ends_with("する") => Class::Suru,
            子音動詞ラ行 | 子音動詞ラ行イ形 => Class::Consonant,
            _ => Class::Vowel,
        };
        let text = match text.strip_suffix("ずる") {
            Some(stem) if conjugation == ザ変動詞 => format_compact!("{stem}じる"),
            _ => text.into(),
        };
        Inflected { text, class }
    }

    /// The verb of a continuative form. One that ends in い, き, り and so on has a consonant stem unless `has_vowel_stem`.
    pub(super) fn from_continuative(form: &str, has_vowel_stem: bool) -> Option<Inflected> {
        if has_vowel_stem || ENDINGS.iter().any(|row| form.ends_with(row[3])) {
            return Some(Inflected { text: format_compact!("{form}る"), class: Class::Vowel });
        }
        let text = ENDINGS.iter().find_map(|row| Some(CompactString::from(form.strip_suffix(row[2])?) + row[0]))?;
        Some(Inflected { text, class: Class::Consonant })
    }

    /// Whether it is a verb.
    pub fn is_verb(&self) -> bool {
        !matches!(self.class, Class::IAdjective | Class::NaAdjective)
    }

    /// Puts an active verb into a voice.
    pub fn set_voice(&mut self, voice: Voice) {
        if matches!(voice, Voice::Causative | Voice::CausativePassive) {
            self.add_voice("させる", "せる");
        }
        if matches!(voice, Voice::Passive | Voice::CausativePassive) {
            self.add_voice("られる", "れる");
        }
    }

    /// 書く to 書ける, 食べる to 食べられる, and する to できる.
    pub fn make_potential(&mut self) {
        match self.class {
            Class::Suru if self.is_fused_suru() => self.replace("する", "せる"),
            Class::Suru => self.replace("する", "できる"),
            Class::Consonant | Class::Iku => {
                self.consonant_stem(3);
                self.text.push('る');
            }
            _ => self.add_voice("られる", "れる"),
        }
        self.class = Class::Vowel;
    }

    /// 書く to 書かない, ある to ない, and 静かだ to 静かでない.
    pub fn negate(&mut self) {
        match self.class {
            Class::Consonant if matches!(&*self.text, "ある" | "有る" | "在る") => self.text.clear(),
            Class::Consonant | Class::Iku => self.consonant_stem(1),
            Class::Kuru => self.kuru_stem("こ"),
            Class::Suru if self.is_fused_suru() => self.replace("する", "さ"),
            Class::NaAdjective => self.replace("だ", "で"),
            _ => self.continue_with(""),
        }
        self.text.push_str("ない");
        self.class = Class::IAdjective;
    }

    /// The continuative form (連用形) with more text after it: 降る to 降り出す, 軽い to 軽くなる.
    pub fn continue_with(&mut self, rest: &str) {
        match self.class {
            Class::Vowel => self.replace("る", ""),
            Class::Consonant | Class::Iku => self.consonant_stem(2),
            Class::Suru => self.replace("する", "し"),
            Class::Kuru => self.kuru_stem("き"),
            Class::IAdjective if self.text.ends_with("いい") && !self.text.ends_with("わいい") => {
                self.replace("いい", "よく")
            }
            Class::IAdjective => self.replace("い", "く"),
            Class::NaAdjective => self.replace("だ", "に"),
        }
        self.text.push_str(rest);
    }

    /// The て form of a verb with more text after it: 教える to 教えてもらう.
    pub fn join_with(&mut self, rest: &str) {
        match self.class {
            Class::Consonant => self.consonant_stem(4),
            Class::Iku => self.replace("く", "って"),
            _ => self.continue_with("て"),
        }
        self.text.push_str(rest);
    }

    /// Whether it is a verb like 愛する, which takes some endings as 愛す does.
    fn is_fused_suru(&self) -> bool {
        matches!(&*self.text, "愛する" | "略する" | "訳する" | "属する" | "適する" | "要する" | "辞する" | "害する")
    }

    fn add_voice(&mut self, after_vowel: &str, after_consonant: &str) {
        let ending = match self.class {
            Class::Suru => {
                self.replace("する", "さ");
                after_consonant
            }
            Class::Consonant | Class::Iku => {
                self.consonant_stem(1);
                after_consonant
            }
            Class::Kuru => {
                self.kuru_stem("こ");
                after_vowel
            }
            _ => {
                self.replace("る", "");
                after_vowel
            }
        };
        self.text.push_str(ending);
        self.class = Class::Vowel;
    }

    fn consonant_stem(&mut self, column: usize) {
        if let Some(row) = ENDINGS.iter().find(|row| self.text.ends_with(row[0])) {
            self.replace(row[0], row[column]);
        }
    }

    fn kuru_stem(&mut self, kana: &str) {
        if self.text.ends_with("くる") { self.replace("くる", kana) } else { self.replace("る", "") }
    }

    fn replace(&mut self, ending: &str, with: &str) {
        if let Some(stem) = self.text.strip_suffix(ending) {
            self.text.truncate(stem.len());
        }
        self.text.push_str(with);
    }
}

/// The verb that a potential verb comes from: 書く for 書ける.
pub fn plain_of_potential(potential: &str) -> CompactString {
    let stem = potential.strip_suffix('る').unwrap_or(potential);
    let plain = |row: &[&str; 5]| Some(CompactString::from(stem.strip_suffix(row[3])?) + row[0]);
    ENDINGS.iter().find_map(plain).unwrap_or_else(|| potential.into())
}
