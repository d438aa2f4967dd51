use std::{
    collections::BTreeMap,
    ops::{Index, IndexMut},
};

use serde::{Deserialize, Serialize, Serializer, ser::SerializeMap};
use strum::{Display, EnumString, FromRepr, IntoStaticStr};

/// How the second event follows from the first.
///
/// ```
/// use tsugi_core::Relation;
/// assert_eq!("cause".parse(), Ok(Relation::Cause));
/// ```
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    FromRepr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[repr(u8)]
pub enum Relation {
    /// The second comes after the first: て, 連用形, てから, 後で, 前に.
    Sequence,
    /// The first brings the second about: ので, から, せいで, おかげで.
    Cause,
    /// The second happens if or when the first does: と, ば, たら, なら.
    Condition,
    /// The first is done for the sake of the second: ために, べく.
    Purpose,
}

impl Relation {
    /// Every relation.
    pub const ALL: [Relation; 4] = [Relation::Sequence, Relation::Cause, Relation::Condition, Relation::Purpose];
}

/// A count of support sentences for each relation.
///
/// ```
/// use tsugi_core::{Relation, Relations};
/// let mut relations = Relations::default();
/// relations[Relation::Cause] += 2;
/// assert_eq!(relations.commonest(), Some(Relation::Cause));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(from = "BTreeMap<Relation, u64>")]
pub struct Relations(pub [u64; 4]);

impl Relations {
    /// The relations that have support, with their counts.
    pub fn iter(&self) -> impl Iterator<Item = (Relation, u64)> {
        Relation::ALL.into_iter().zip(self.0).filter(|&(_, count)| count > 0)
    }

    /// The relation with the most support; the earlier one in [`Relation::ALL`] on a tie.
    pub fn commonest(&self) -> Option<Relation> {
        self.iter().min_by_key(|&(_, count)| std::cmp::Reverse(count)).map(|(relation, _)| relation)
    }
}

impl Index<Relation> for Relations {
    type Output = u64;

    fn index(&self, relation: Relation) -> &u64 {
        &self.0[relation as usize]
    }
}

impl IndexMut<Relation> for Relations {
    fn index_mut(&mut self, relation: Relation) -> &mut u64 {
        &mut self.0[relation as usize]
    }
}

impl From<BTreeMap<Relation, u64>> for Relations {
    fn from(counts: BTreeMap<Relation, u64>) -> Relations {
        Relations(Relation::ALL.map(|relation| counts.get(&relation).copied().unwrap_or(0)))
    }
}

impl Serialize for Relations {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.iter().count()))?;
        self.iter().try_for_each(|(relation, count)| map.serialize_entry(&relation, &count))?;
        map.end()
    }
}
