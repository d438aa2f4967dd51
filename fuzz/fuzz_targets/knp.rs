//! Whatever reads as KNP can be analysed, and reads the same once it is written again.

#![no_main]

use tsugi_analyze::{Structure, clause, format::knp};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for sentence in knp::read("input", text).unwrap_or_default() {
        clause::analyze(&sentence, &mut Structure::default());
        let mut written = String::new();
        knp::write(&sentence, &mut written);
        let again = knp::read("written", &written).unwrap();
        assert_eq!(again.len(), 1);
        assert_eq!((&again[0].text, &again[0].bunsetsu), (&sentence.text, &sentence.bunsetsu));
    }
});
