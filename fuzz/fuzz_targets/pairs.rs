//! Pair lists give complete pairs in order, or an error that names the file.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(source) = tsugi_fuzz::source(data, &["text", "jsonl", "csv", "tsv"]) else { return };
    match source.pairs().and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Err(error) => assert!(error.to_string().contains(source.name())),
        Ok(pairs) => {
            assert!(pairs.is_sorted_by(|one, next| one.line < next.line));
            for pair in pairs {
                assert!(!pair.first.is_empty() && !pair.second.is_empty());
                assert!(pair.support.iter().all(|sentence| !sentence.is_empty()));
                assert_eq!(pair.id.json().parse().ok(), Some(pair.id));
            }
        }
    }
});
