use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// The one normalisation that index keys, queries, word keys and sentence hashes share: NFKC.
///
/// ```
/// assert_eq!(tsugi_core::normalize("ﾊﾞｽに３回乗る"), "バスに3回乗る");
/// ```
pub fn normalize(text: &str) -> Cow<'_, str> {
    // Table look-ups for every character would cost as much as tagging does.
    let unchanging = |c| matches!(c, '\0'..='\x7f' | '、'..='〕' | 'ぁ'..='ゖ' | 'ァ'..='ヾ' | '一'..='\u{9fff}' | '―');
    if text.chars().all(unchanging) {
        return Cow::Borrowed(text);
    }
    let mut normal = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(changing) = rest.find(|c| !unchanging(c)) {
        // A combining mark composes with the character before it.
        let start = rest.floor_char_boundary(changing.saturating_sub(1));
        let end = rest[changing..].find(unchanging).map_or(rest.len(), |length| changing + length);
        normal.push_str(&rest[..start]);
        normal.extend(rest[start..end].nfkc());
        rest = &rest[end..];
    }
    normal.push_str(rest);
    Cow::Owned(normal)
}

/// A hash that is the same on every machine and in every release.
///
/// ```
/// assert_ne!(tsugi_core::hash("雨"), tsugi_core::hash("雪"));
/// ```
pub fn hash(bytes: impl AsRef<[u8]>) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes.as_ref())
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn normalize_is_nfkc(text in "[ -~\u{300}\u{3000}-\u{30ff}一-丄\u{ff01}-\u{ff9f}…―㍻かはう\u{3099}]{0,30}") {
            prop_assert_eq!(normalize(&text), text.nfkc().collect::<String>());
        }
    }
}
