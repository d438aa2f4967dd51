//! Every label that parses allows at least one configuration, made of its own links.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(label) = text.parse::<tsugi_extract::Label>() else { return };
    let configurations = label.standard_configurations();
    assert!(!configurations.is_empty());
    assert!(configurations.iter().all(|links| links.0 & !label.entailed().0 == 0));
});
