//! Which sentences may be kept as examples.

use tsugi_core::normalize;

/// So many digits make a number long, with or without separators: a telephone, card, account or postal number.
const LONG_NUMBER: usize = 6;

/// Whether text holds an e-mail or web address, a telephone number or a long number.
///
/// ```
/// assert!(tsugi_extract::is_private("０９０－１２３４－５６７８に電話した。"));
/// assert!(!tsugi_extract::is_private("2017年に3,000円を払った。"));
/// ```
pub fn is_private(text: &str) -> bool {
    let text = normalize(text);
    let (mut digits, mut separators) = (0, 0);
    for c in text.chars() {
        match c {
            '@' => return true,
            '0'..='9' | '〇' | '一' | '二' | '三' | '四' | '五' | '六' | '七' | '八' | '九' => {
                (digits, separators) = (digits + 1, 0);
                if digits == LONG_NUMBER {
                    return true;
                }
            }
            '-' | '‐'..='―' | '−' | 'ー' | ' ' | '(' | ')' | '.' | ',' | '/' | '・' | 'の' if separators < 3 => {
                separators += 1
            }
            _ => digits = 0,
        }
    }
    text.contains("://") || text.contains("[at]") || text.contains("(at)")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_and_numbers_are_private_however_they_are_written() {
        for text in [
            "taro＠example.com に送った",
            "taro(at)example.com",
            "03(1234)5678",
            "+81 3 - 1234 - 5678",
            "〇三ー一二三四ー五六七八",
            "注文番号482913を伝えた",
            "4111 1111 1111 1111",
            "https://example.com/u/taro",
        ] {
            assert!(is_private(text), "{text}");
        }
        for text in ["1998年12月31日に帰った", "一二三の三で跳んだ", "37.5度の熱が出た"] {
            assert!(!is_private(text), "{text}");
        }
    }
}
