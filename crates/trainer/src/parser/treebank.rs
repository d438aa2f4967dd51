//! Reads the treebanks that a parser is fitted to and measured on.

use anyhow::{Result, ensure};
use tsugi_analyze::{Sentence, format::knp::Reader};
use tsugi_input::Source;

/// The sentences of KNP files.
pub fn read_treebank(sources: &[Source]) -> Result<Vec<Sentence>> {
    let mut sentences = Vec::new();
    for source in sources {
        let (mut reader, mut lines) = (Reader::new(source.name()), source.lines()?);
        let before = sentences.len();
        for line in &mut lines {
            let line = line?;
            sentences
                .extend(reader.push(line.number, &line.text)?.filter(|it| !it.bunsetsu.is_empty()));
        }
        reader.finish()?;
        ensure!(sentences.len() > before, "{}: no parsed sentences in KNP format", source.name());
    }
    Ok(sentences)
}
