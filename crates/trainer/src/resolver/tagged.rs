//! Reads a relevance-tagged corpus, one passage at a time.

use anyhow::{Result, ensure};
use tsugi_analyze::{Sentence, analyzer::Analyzer, format::knp};
use tsugi_input::{Format, Source};

/// A longer document is cut after this many sentences.
const PASSAGE_SENTENCES: usize = 100;

/// Shows `visit` each passage, with its words looked up. Fails unless some phrase has a tag.
pub fn read(sources: &[Source], analyzer: &Analyzer, mut visit: impl FnMut(&[Sentence]) -> Result<()>) -> Result<()> {
    let mut any_tag = false;
    for source in sources {
        ensure!(
            source.format() == Format::Knp,
            "{}: a tagged corpus must be in KNP format: name it .knp",
            source.name()
        );
        let mut sentences = crate::knp::parsed(source)?;
        sentences.iter_mut().for_each(|sentence| analyzer.look_up(sentence));
        any_tag |= sentences.iter().flat_map(|sentence| &sentence.phrases).any(|phrase| !phrase.rels.is_empty());
        knp::documents(&sentences).flat_map(|document| document.chunks(PASSAGE_SENTENCES)).try_for_each(&mut visit)?;
    }
    ensure!(any_tag, "the corpus has no <rel> tags");
    Ok(())
}
