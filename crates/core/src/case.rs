use serde::{Deserialize, Serialize};
use strum::{FromRepr, VariantArray};

/// The case of an argument, named after its particle.
///
/// ```
/// use tsugi_core::Case;
/// assert_eq!(Case::from_particle("を"), Some(Case::Wo));
/// assert_eq!(Case::Wo.name(), "ヲ");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, FromRepr, VariantArray)]
#[repr(u8)]
pub enum Case {
    /// が, the nominative.
    Ga,
    /// を, the accusative.
    Wo,
    /// に, the dative.
    Ni,
    /// で, the instrumental and locative.
    De,
    /// と, the comitative.
    To,
    /// から, the ablative.
    Kara,
    /// へ, the allative.
    He,
    /// より, the comparative.
    Yori,
    /// まで, the terminative.
    Made,
}

impl Case {
    /// The four cases between which arguments are shared.
    pub const MAIN: [Case; 4] = [Case::Ga, Case::Wo, Case::Ni, Case::De];
    /// Every case, the main ones first.
    pub const ALL: &[Case] = Case::VARIANTS;

    /// The particle that marks the case.
    pub fn particle(self) -> &'static str {
        ["が", "を", "に", "で", "と", "から", "へ", "より", "まで"][self as usize]
    }

    /// The name that treebanks and case frames use.
    pub fn name(self) -> &'static str {
        ["ガ", "ヲ", "ニ", "デ", "ト", "カラ", "ヘ", "ヨリ", "マデ"][self as usize]
    }

    /// The case that a particle marks.
    pub fn from_particle(particle: &str) -> Option<Case> {
        Case::ALL.iter().copied().find(|case| case.particle() == particle)
    }

    /// The case with this treebank name.
    pub fn from_name(name: &str) -> Option<Case> {
        Case::ALL.iter().copied().find(|case| case.name() == name)
    }

    /// The position in [`Case::MAIN`], for a main case.
    pub fn main_index(self) -> Option<usize> {
        Some(self as usize).filter(|&index| index < Case::MAIN.len())
    }
}
