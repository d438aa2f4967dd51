/// Whether a sentence or a longer text can be Japanese prose: at least one character in twenty is kana, counting
/// four ASCII characters as one. Chinese and Korean have none, and a foreign page with one Japanese word has too few.
///
/// ```
/// use tsugi_input::is_japanese;
/// assert!(is_japanese("Visual Studio Codeを再起動した。") && is_japanese("ﾊﾞｽ停"));
/// assert!(!is_japanese("我们今天去北京。") && !is_japanese("It rained.") && !is_japanese(""));
/// ```
pub fn is_japanese(text: &str) -> bool {
    let bytes = text.as_bytes();
    // Counting by UTF-8 prefixes needs no decoding, and compiles to vector instructions.
    let kana = bytes.iter().zip(bytes.iter().skip(1)).filter(|&(&lead, &next)| {
        (lead == 0xe3) & (next.wrapping_sub(0x81) < 3) | (lead == 0xef) & (next.wrapping_sub(0xbd) < 2)
    });
    let kana = kana.count();
    let quarters: usize = bytes.iter().map(|&b| usize::from(b < 0x80) + 4 * usize::from(b >= 0xc0)).sum();
    kana > 0 && kana * 80 >= quarters
}
