//! What is resolved, and what it can be resolved to.

use strum::VariantArray;
use tsugi_core::Case;

/// A relation that an anaphor can have with its antecedent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, VariantArray)]
pub enum Role {
    /// The nominative argument.
    Ga,
    /// The accusative argument.
    Wo,
    /// The dative argument.
    Ni,
    /// The instrumental or locative argument.
    De,
    /// The comitative argument.
    To,
    /// The outer nominative: 象 in 象は鼻が長い.
    OuterGa,
    /// What a noun belongs to or is about: indirect anaphora.
    Bridging,
    /// The same entity: direct anaphora.
    Coreference,
}

/// How many roles there are.
pub const ROLES: usize = Role::VARIANTS.len();

impl Role {
    /// Every role.
    pub const ALL: &[Role] = Role::VARIANTS;

    /// The `type` of its relevance tag.
    pub fn name(self) -> &'static str {
        ["ガ", "ヲ", "ニ", "デ", "ト", "ガ２", "ノ", "="][self as usize]
    }

    /// The role of an argument in this case.
    pub fn of_case(case: Case) -> Option<Role> {
        (case <= Case::To).then(|| Role::ALL[case as usize])
    }

    /// The case that marks it, for an argument.
    pub fn case(self) -> Option<Case> {
        match self {
            Role::OuterGa => Some(Case::Ga),
            Role::Bridging | Role::Coreference => None,
            _ => Some(Case::ALL[self as usize]),
        }
    }
}

/// A referent that the text need not name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, VariantArray)]
pub enum Exophor {
    /// The author or speaker.
    Author,
    /// The reader or listener.
    Reader,
    /// People in general, or someone unspecified.
    Person,
    /// Something unspecified.
    Thing,
}

impl Exophor {
    /// Every exophor.
    pub const ALL: &[Exophor] = Exophor::VARIANTS;

    /// The `target` of its relevance tag.
    pub fn name(self) -> &'static str {
        ["著者", "読者", "不特定:人", "不特定:物"][self as usize]
    }

    /// Its position among the phrases of a passage.
    pub fn phrase(self) -> usize {
        1 + self as usize
    }

    /// The exophor at a position among the phrases of a passage.
    pub fn at(phrase: usize) -> Option<Exophor> {
        Exophor::ALL.get(phrase.checked_sub(1)?).copied()
    }

    /// A word that could stand for it in a case frame.
    pub(crate) fn word(self) -> &'static str {
        ["私", "あなた", "人", "物"][self as usize]
    }
}
