//! A user dictionary is refused, or gives an analyser that can read the dictionary's own words.

#![no_main]

use tsugi_analyze::Sentence;

libfuzzer_sys::fuzz_target!(|csv: &str| {
    let Ok(analyzer) = tsugi_fuzz::ANALYZER.clone().with_dictionary(csv) else { return };
    let (mut worker, mut sentence) = (analyzer.worker(), Sentence::default());
    for line in csv.lines() {
        worker.parse(line, &mut sentence);
        let surfaces: String = sentence.words.iter().map(|word| sentence.surface(word)).collect();
        assert_eq!(surfaces, line);
    }
});
