//! All that a knowledge base depends on, other than its corpus.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tsugi_ingest::{Totals, plan::Settings};
use tsugi_store::Meta;

use crate::{Part, Toolkit};

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe {
    pub settings: Settings,
    /// Whether the pairs become entries. Frames alone need no shared-argument model.
    pub entries: bool,
    /// The fingerprints of the models, and of the starter if it backs up the frames.
    models: BTreeMap<String, String>,
    dictionary: Option<String>,
}

impl Recipe {
    pub fn unfiltered(toolkit: &Toolkit, settings: Settings) -> Result<Recipe> {
        let dictionary = toolkit.dictionary()?.map(str::to_owned);
        let mut recipe = Recipe { settings, entries: false, models: BTreeMap::new(), dictionary };
        recipe.uses(Part::Parser.into(), toolkit.parts().model(Part::Parser)?.fingerprint());
        recipe.uses(Part::Thesaurus.into(), toolkit.thesaurus()?.fingerprint());
        Ok(recipe)
    }

    pub fn frames_alone(toolkit: &Toolkit, settings: Settings) -> Result<Recipe> {
        let mut recipe = Recipe::unfiltered(toolkit, settings)?;
        recipe.uses(Part::Filter.into(), toolkit.parts().model(Part::Filter)?.fingerprint());
        Ok(recipe)
    }

    pub fn is_filtered(&self) -> bool {
        self.models.contains_key(<&str>::from(Part::Filter))
    }

    pub fn with_entries(toolkit: &Toolkit, settings: Settings) -> Result<Recipe> {
        let mut recipe = Recipe { entries: true, ..Recipe::frames_alone(toolkit, settings)? };
        recipe.uses(Part::Shared.into(), toolkit.parts().model(Part::Shared)?.fingerprint());
        if let Some(starter) = toolkit.backoff()? {
            recipe.uses("starter", starter.fingerprint());
        }
        Ok(recipe)
    }

    /// Whether a toolkit has what the recipe calls for.
    pub fn can_follow(&self, toolkit: &Toolkit) -> Result<bool> {
        Ok(!self.entries || *self == Recipe::with_entries(toolkit, self.settings)?)
    }

    /// What a sealed file says of itself.
    pub fn meta(&self, totals: Totals) -> Meta {
        let Settings { min_support, examples } = self.settings;
        let options = [
            ("min-support", min_support.to_string()),
            ("no-examples", (!examples).to_string()),
            ("no-backoff", (!self.models.contains_key("starter")).to_string()),
        ];
        Meta {
            models: self.models.clone(),
            options: options.map(|(name, value)| (name.to_owned(), value)).into(),
            dictionary: self.dictionary.clone(),
            corpus_digest: Some(format!("{:016x}", totals.digest)),
            sentences: totals.sentences,
            documents: totals.documents,
            private: !examples,
            ..Meta::default()
        }
    }

    fn uses(&mut self, kind: &str, fingerprint: u64) {
        self.models.insert(kind.to_owned(), format!("{fingerprint:016x}"));
    }
}
