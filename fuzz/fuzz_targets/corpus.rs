//! Corpora in every text format give pieces that are clean and in order, or an error.

#![no_main]

use tsugi_input::{Format, is_japanese};

const FORMATS: [&str; 8] = ["text", "lines", "wrapped", "aozora", "jsonl", "csv", "tsv", "wet"];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(source) = tsugi_fuzz::source(data, &FORMATS) else { return };
    let Ok(documents) = source.documents() else { return };
    let pieces: Vec<_> = documents.map_while(Result::ok).collect();
    assert!(pieces.first().is_none_or(|piece| piece.starts_document));
    assert!(pieces.is_sorted_by_key(|piece| piece.line));
    for piece in &pieces {
        assert!(!piece.text.trim().is_empty() && !piece.text.contains('\r'));
        assert!(!is_japanese(&piece.text) || !piece.text.is_ascii());
    }
    // Undoing the wrapping of prose changes nothing but white space.
    if matches!(source.format(), Format::Lines | Format::Wrapped)
        && let Ok(lines) = source.lines().and_then(Iterator::collect::<Result<Vec<_>, _>>)
    {
        let read = pieces.iter().flat_map(|piece| piece.text.chars());
        let written = lines.iter().flat_map(|line| line.text.chars());
        assert!(read.filter(|c| !c.is_whitespace()).eq(written.filter(|c| !c.is_whitespace())));
    }
});
