//! The numbers that JUMAN's grammar gives its tags.

use std::sync::LazyLock;

use strum::VariantArray;

use crate::{Conjugation, Form, Pos, SubPos};

// A form's number is its place in the list of its conjugation type.
const VERB: &str = "語幹 基本形 未然形 意志形 省略意志形 命令形 基本条件形 基本連用形 タ接連用形 タ形 タ系推量形 \
    タ系省略推量形 タ系条件形 タ系連用テ形 タ系連用タリ形 タ系連用チャ形 音便条件形";
const I_ADJECTIVE: &str = "語幹 基本形 命令形 基本推量形 基本省略推量形 基本条件形 基本連用形 タ形 タ系推量形 \
    タ系省略推量形 タ系条件形 タ系連用テ形 タ系連用タリ形 タ系連用チャ形 タ系連用チャ形２ 音便条件形 音便条件形２ \
    文語基本形 文語未然形 文語連用形 文語連体形 文語命令形 エ基本形";
const DA_START: &str = "語幹 基本形 ダ列基本連体形";
const DA_GUESS: &str = "ダ列基本推量形 ダ列基本省略推量形 ダ列基本条件形";
const DA_PAST: &str = "ダ列タ形 ダ列タ系推量形 ダ列タ系省略推量形 ダ列タ系条件形 ダ列タ系連用テ形 ダ列タ系連用タリ形 \
    ダ列タ系連用ジャ形";
const DA_CLASSICAL: &str = "ダ列文語連体形 ダ列文語条件形";
const DA_STYLES: &str = "デアル列基本形 デアル列命令形 デアル列基本推量形 デアル列基本省略推量形 デアル列基本条件形 \
    デアル列基本連用形 デアル列タ形 デアル列タ系推量形 デアル列タ系省略推量形 デアル列タ系条件形 デアル列タ系連用テ形 \
    デアル列タ系連用タリ形 デス列基本形 デス列音便基本形 デス列基本推量形 デス列音便基本推量形 デス列基本省略推量形 \
    デス列音便基本省略推量形 デス列タ形 デス列タ系推量形 デス列タ系省略推量形 デス列タ系条件形 デス列タ系連用テ形 \
    デス列タ系連用タリ形 ヤ列基本形 ヤ列基本推量形 ヤ列基本省略推量形 ヤ列タ形 ヤ列タ系推量形 ヤ列タ系省略推量形 \
    ヤ列タ系条件形 ヤ列タ系連用タリ形";
const NU: &str = "語幹 基本形 基本条件形 基本連用形 基本推量形 基本省略推量形 タ形 タ系条件形 タ系連用テ形 タ系推量形 \
    タ系省略推量形 音便基本形 音便推量形 音便省略推量形 文語連体形 文語条件形 文語音便条件形";
const DAROU: &str = "語幹 基本形 ダ列基本省略推量形 ダ列基本条件形 デアル列基本推量形 デアル列基本省略推量形 \
    デス列基本推量形 デス列音便基本推量形 デス列基本省略推量形 デス列音便基本省略推量形 ヤ列基本推量形 ヤ列基本省略推量形";
const MASU: &str = "語幹 基本形 未然形 意志形 省略意志形 命令形 タ形 タ系条件形 タ系連用テ形 タ系連用タリ形";

fn forms(conjugation: Conjugation) -> &'static [&'static str] {
    use Conjugation::*;
    match conjugation {
        None => &[],
        母音動詞 => &[VERB, "文語命令形"],
        サ変動詞 | ザ変動詞 => &[VERB, "文語基本形 文語未然形 文語命令形"],
        イ形容詞アウオ段 | イ形容詞イ段 | イ形容詞イ段特殊 => &[I_ADJECTIVE],
        ナ形容詞 => &[DA_START, DA_GUESS, "ダ列基本連用形", DA_PAST, DA_CLASSICAL, DA_STYLES],
        ナノ形容詞 => &[DA_START, "ダ列特殊連体形", DA_GUESS, "ダ列基本連用形", DA_PAST, DA_CLASSICAL, DA_STYLES],
        ナ形容詞特殊 => {
            &[DA_START, "ダ列特殊連体形", DA_GUESS, "ダ列基本連用形 ダ列特殊連用形", DA_PAST, DA_CLASSICAL, DA_STYLES]
        }
        タル形容詞 => &["語幹 基本形 基本連用形"],
        判定詞 => &[DA_START, "ダ列特殊連体形", DA_GUESS, DA_PAST, DA_STYLES],
        無活用型 => &["語幹 基本形"],
        助動詞ぬ型 => &[NU],
        助動詞だろう型 => &[DAROU],
        助動詞そうだ型 => &["語幹 基本形 ダ列タ系連用テ形 デアル列基本形 デス列基本形"],
        助動詞く型 => &["語幹 基本形 基本連用形 文語連体形 文語未然形"],
        動詞性接尾辞ます型 => &[MASU],
        動詞性接尾辞うる型 => &["語幹 基本形 基本条件形"],
        _ => &[VERB],
    }
}

fn subpos_number(subpos: SubPos) -> u8 {
    use SubPos::*;
    let firsts = [句点, 普通名詞, 名詞形態指示詞, 格助詞, 名詞接頭辞, 名詞性述語接尾辞, その他];
    let first = firsts.into_iter().rfind(|&first| first as u8 <= subpos as u8);
    first.map_or(0, |first| subpos as u8 - first as u8 + 1)
}

/// The four columns of a part of speech, with a space on each side: ` 名詞 6 普通名詞 1 `.
pub(super) fn pos_columns(pos: Pos, subpos: SubPos) -> &'static str {
    static COLUMNS: LazyLock<Vec<String>> = LazyLock::new(|| {
        let columns = |pos: Pos, subpos: SubPos| {
            let names: [&str; 2] = [pos.into(), subpos.into()];
            format!(" {} {} {} {} ", names[0], pos as u8 + 1, names[1], subpos_number(subpos))
        };
        let row = |&pos| SubPos::VARIANTS.iter().map(move |&subpos| columns(pos, subpos));
        Pos::VARIANTS.iter().flat_map(row).collect()
    });
    &COLUMNS[pos as usize * SubPos::VARIANTS.len() + subpos as usize]
}

/// The number of a form, or 0 where the conjugation type has no such form.
pub(super) fn form_number(conjugation: Conjugation, form: Form) -> u8 {
    static NUMBERS: LazyLock<Vec<[u8; Form::VARIANTS.len()]>> = LazyLock::new(|| {
        let row = |&conjugation| {
            let mut numbers = [0; _];
            for (number, name) in (1..).zip(forms(conjugation).iter().flat_map(|run| run.split(' '))) {
                if let Ok(form) = name.parse::<Form>() {
                    numbers[form as usize] = number;
                }
            }
            numbers
        };
        Conjugation::VARIANTS.iter().map(row).collect()
    });
    NUMBERS[conjugation as usize][form as usize]
}
