//! Labelled lists, with the support that training and evaluation read.

use std::path::Path;

use anyhow::Result;
use foldhash::HashMap;
use tsugi_extract::{MOST_SUPPORT, Resources};
use tsugi_input::Source;
use tsugi_trainer::shared::{Labelled, LabelledPair};

use crate::build::{Job, Settings};

/// Reads and analyses labelled lists.
///
/// A pair with no support gets all that was mined for it in the workspace `work`, or else the few examples that the
/// knowledge base keeps.
pub fn labelled(job: &Job, lists: &[Source], work: Option<&Path>) -> Result<Labelled> {
    let (toolkit, mut pairs) = (job.toolkit, LabelledPair::read(lists, job.toolkit.analyzer()?)?);
    let mut wanted = HashMap::<_, Vec<_>>::default();
    for labelled in pairs.iter_mut().filter(|labelled| labelled.pair.support.is_empty()) {
        let known = toolkit.knowledge_base()?.pair(&labelled.pair.first, &labelled.pair.second)?;
        let known = known.map(|known| known.to_entry(MOST_SUPPORT)).transpose()?;
        labelled.mined = known.filter(|entry| !entry.examples.is_empty());
        wanted.entry([labelled.pair.first.clone(), labelled.pair.second.clone()]).or_default().push(labelled);
    }
    if let Some(work) = work {
        // A workspace keeps what one set of options derives, and these are those of `seal --no-examples`.
        job.pairs(work, Settings { examples: false, ..Settings::default() }, |entry| {
            let labelled = wanted.remove(&[entry.first.to_string(), entry.second.to_string()]);
            labelled.into_iter().flatten().for_each(|labelled| labelled.mined = Some(entry.clone()));
            Ok(())
        })?;
    }
    let (analyzer, thesaurus) = (toolkit.analyzer()?.clone(), toolkit.thesaurus()?.clone());
    let resources = Resources::new(analyzer, thesaurus, toolkit.frame_sources()?);
    Labelled::new(&pairs, &resources)
}
