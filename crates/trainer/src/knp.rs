//! Reads the KNP files that models are fitted to.

use anyhow::Result;
use tsugi_analyze::{Sentence, format::knp::Reader};
use tsugi_input::Source;

/// The sentences that have dependencies.
pub fn parsed(source: &Source) -> Result<Vec<Sentence>> {
    let (mut reader, mut sentences) = (Reader::new(source.name()), Vec::new());
    for line in source.lines()? {
        let line = line?;
        match reader.push(line.number, &line.text) {
            Ok(sentence) => sentences.extend(sentence.filter(|read| !read.bunsetsu.is_empty())),
            Err(error) => source.reject(error.line, error.cause)?,
        }
    }
    reader.finish()?;
    Ok(sentences)
}
