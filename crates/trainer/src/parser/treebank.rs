//! Reads the treebanks that a parser is fitted to and measured on.

use anyhow::{Result, ensure};
use tsugi_analyze::Sentence;
use tsugi_input::Source;

/// Parsed sentences.
pub struct Treebank {
    /// Those of all the files, in order.
    pub sentences: Vec<Sentence>,
    /// How many the first file holds. The parser learns where its conventions differ from those of the others.
    pub(super) in_first_file: usize,
}

impl Treebank {
    /// Reads KNP files.
    pub fn read(sources: &[Source]) -> Result<Treebank> {
        let (mut sentences, mut in_first_file) = (Vec::new(), None);
        for source in sources {
            let before = sentences.len();
            sentences.extend(crate::knp::parsed(source)?);
            ensure!(sentences.len() > before, "{}: no parsed sentences in KNP format", source.name());
            in_first_file.get_or_insert(sentences.len());
        }
        Ok(Treebank { sentences, in_first_file: in_first_file.unwrap_or(0) })
    }
}
