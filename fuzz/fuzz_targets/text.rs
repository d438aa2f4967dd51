//! Any text is analysed with its characters intact, and its KNP and CoNLL-U read back.

#![no_main]

use tsugi_analyze::{
    Sentence, Structure, clause,
    format::{self, conllu, knp},
};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (mut worker, mut sentence) = (tsugi_fuzz::ANALYZER.worker(), Sentence::default());
    for line in text.split(['\n', '\r', '\u{feff}']) {
        for range in format::sentences(line) {
            let text = &line[range];
            worker.parse(text, &mut sentence);
            clause::analyze(&sentence, &mut Structure::default());
            sentence.id = "1-1".to_owned();

            let mut written = String::new();
            knp::write(&sentence, &mut written);
            assert_eq!(knp::read("written", &written).unwrap()[0].text, text);

            written.clear();
            conllu::write(&sentence, true, &mut written);
            let mut reader = conllu::Reader::new("written");
            let mut trees = written.lines().filter_map(|line| reader.push(1, line).unwrap());
            assert_eq!(trees.next().unwrap().text, text);
        }
    }
});
