//! Where the models and the starter come from: the user's files, the binary, or a folder.

use std::path::PathBuf;

use anyhow::{Result, bail};
use strum::IntoStaticStr;
use tsugi_store::{Bytes, model::Model};

/// A model that the jobs use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Part {
    /// The lexicon, tagger and dependency parser.
    Parser,
    /// Noun classes and definitions.
    Thesaurus,
    /// The filter that tells typical event pairs from noise.
    Filter,
    /// The shared-argument model.
    Shared,
    /// What `score` expects before it asks the corpus.
    Prior,
    /// The anaphora resolver.
    Resolver,
}

/// The built-in parts, with any that the user has replaced.
#[derive(Clone, Default)]
pub struct Parts {
    replaced: Vec<Model>,
}

impl Parts {
    /// Uses these model files in place of the built-in models of their kinds.
    pub fn with_models(files: &[PathBuf]) -> Result<Parts> {
        let mut replaced: Vec<Model> = Vec::new();
        for file in files {
            let model = Model::new(Bytes::open(file)?)?;
            if replaced.iter().any(|earlier| earlier.kind() == model.kind()) {
                bail!("{}: a second {} model: give one of each kind", file.display(), model.kind());
            }
            replaced.push(model);
        }
        Ok(Parts { replaced })
    }

    /// Whether the user has given a model for a part.
    pub fn is_replaced(&self, part: Part) -> bool {
        self.replaced.iter().any(|model| model.kind() == <&str>::from(part))
    }

    /// The model in use for a part.
    pub fn model(&self, part: Part) -> Result<Model> {
        let kind: &str = part.into();
        match self.replaced.iter().find(|model| model.kind() == kind) {
            Some(model) => Ok(model.clone()),
            None => Ok(Model::new(built_in(&format!("{kind}.model"))?)?),
        }
    }

    /// The starter knowledge base.
    pub fn starter(&self) -> Result<Bytes> {
        built_in("starter.tsugi")
    }
}

#[cfg(feature = "builtin")]
fn built_in(file: &str) -> Result<Bytes> {
    let Some(bytes) = tsugi_builtin::file(file) else { bail!("this program was built without kb/{file}.zst") };
    Ok(Bytes::from_static(&format!("the built-in {file}"), bytes))
}

#[cfg(not(feature = "builtin"))]
fn built_in(file: &str) -> Result<Bytes> {
    let Some(folder) = std::env::var_os("TSUGI_PARTS") else {
        bail!("this program has nothing built in: set TSUGI_PARTS to the folder that holds {file}")
    };
    Ok(Bytes::open(&PathBuf::from(folder).join(file))?)
}
