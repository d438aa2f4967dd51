use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use crate::Case;

/// A case frame: one usage of a predicate or noun, with the nouns that fill its slots.
///
/// ```
/// use tsugi_core::{Case, Frame, NounCount, Slot};
/// let nouns = vec![NounCount { noun: "荷物".into(), count: 7 }];
/// let frame = Frame { id: "積む:動1".into(), count: 7, slots: vec![Slot { case: "ヲ".into(), count: 7, nouns }] };
/// assert!(frame.slot(Case::Wo).is_some() && frame.slot(Case::Ga).is_none());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    /// The word, its type (動, 形, 判 or 名) and a number, as in `積む:動1`.
    pub id: String,
    /// The number of examples.
    pub count: u64,
    /// The case slots.
    pub slots: Vec<Slot>,
}

impl Frame {
    /// The slot of a case.
    pub fn slot(&self, case: Case) -> Option<&Slot> {
        self.slots.iter().find(|slot| slot.case == case.name())
    }

    /// Whether this is the frame of a noun and not of a predicate.
    pub fn is_nominal(&self) -> bool {
        self.id.rsplit_once(':').is_some_and(|(_, kind)| kind.starts_with('名'))
    }
}

/// A case slot, as a bag of words. [`Frame`] has an example.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slot {
    /// A [`Case::name`], or another name in a nominal or imported frame (`所属`, `外の関係`).
    pub case: CompactString,
    /// The number of examples that fill the slot, nouns too rare to list included.
    pub count: u64,
    /// The nouns, commonest first.
    pub nouns: Vec<NounCount>,
}

/// A noun, and how often it fills a slot. [`Frame`] has an example.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NounCount {
    /// The noun, or a class such as `〈数量〉`.
    pub noun: CompactString,
    /// The number of examples.
    pub count: u64,
}
