//! Whatever reads as CoNLL-U keeps its text, and can be analysed and written.

#![no_main]

use tsugi_analyze::{Sentence, Structure, clause, format::conllu};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut reader = conllu::Reader::new("input");
    let (mut worker, mut sentence) = (tsugi_fuzz::ANALYZER.worker(), Sentence::default());
    for (number, line) in (1..).zip(text.lines().chain([""])) {
        let Ok(Some(tree)) = reader.push(number, line) else { continue };
        tree.parse(&mut worker, &mut sentence);
        assert_eq!(sentence.text, tree.text);
        clause::analyze(&sentence, &mut Structure::default());
        conllu::write(&sentence, true, &mut String::new());
    }
});
