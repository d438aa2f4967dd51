//! Case frame XML gives frames whose nouns are in order, or an error that names the file.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for entry in tsugi_ingest::kyoto::Reader::new("input", data) {
        match entry {
            Err(error) => assert!(error.to_string().contains("input")),
            Ok((_, frames)) => {
                let mut slots = frames.iter().flat_map(|frame| &frame.slots);
                assert!(slots.all(|slot| slot.nouns.is_sorted_by(|a, b| a.count >= b.count)));
            }
        }
    }
});
