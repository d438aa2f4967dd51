//! What a sentence says: its predicate-argument structures, and the relations between its clauses.

use std::ops::Range;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;
use tsugi_core::{Case, Categories, Event, Relation};

/// The compact analysis of a sentence. It depends on the sentence and the models alone, and its words are normalised.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Structure {
    /// The predicate-argument structures, from left to right.
    pub predicates: Vec<Predicate>,
    /// Clauses whose relation says that one follows the other.
    pub pairs: Vec<ClausePair>,
    /// The predicate of the main clause, which a neighbouring sentence can follow.
    pub main: Option<usize>,
    /// How the sentence says that it relates to the one before it.
    pub connective: Option<Connective>,
    /// Unambiguous A の B phrases.
    pub genitives: Vec<Genitive>,
    /// The content words in order, as representative forms; a verbal noun stands without する.
    pub content: Vec<CompactString>,
}

/// A predicate with its overt arguments.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Predicate {
    /// The base phrase that holds its content word.
    pub phrase: usize,
    /// Where it stands in the sentence's text.
    pub bytes: Range<usize>,
    /// As an event prints it, with voice, potential and negation: 出荷されない, 軽くなる, 降り出す.
    pub printed: CompactString,
    /// The word whose case frames it has, which is `printed` without negation: 出荷される.
    pub frame_word: CompactString,
    /// The active, affirmative word: 出荷する.
    pub lemma: CompactString,
    /// Its type.
    pub kind: PredicateKind,
    /// Its voice.
    pub voice: Voice,
    /// Whether it is negated.
    pub negated: bool,
    /// Whether it is in the potential.
    pub potential: bool,
    /// Whether it is in the past tense.
    pub past: bool,
    /// Whether it describes a state that goes on: ている, てある.
    pub progressive: bool,
    /// Who it is done for.
    pub benefactive: Benefactive,
    /// Whether it is said to happen.
    pub modality: Modality,
    /// Its arguments from left to right, so that the closest is last; the head of a relative clause comes first.
    pub arguments: Vec<Argument>,
}

impl Predicate {
    /// The event with every argument that a case particle marks, in the order of the text.
    ///
    /// Pronouns, formal nouns and the time when it happens are left out, and so is all but the last noun of a case. へ prints as に.
    pub fn event(&self) -> Event {
        let mut arguments: Vec<(Case, CompactString)> = Vec::new();
        for Argument { noun, marker, .. } in &self.arguments {
            if let Marker::Case(case) = *marker
                && !matches!(noun.kind, NounKind::Pronoun | NounKind::Formal)
                && (noun.kind != NounKind::Time || matches!(case, Case::Ga | Case::Wo) || self.is_light())
            {
                let case = if case == Case::He { Case::Ni } else { case };
                arguments.retain(|(filled, _)| *filled != case);
                arguments.push((case, noun.compound.clone()));
            }
        }
        Event { arguments, predicate: self.printed.clone() }
    }

    /// Whether it says nothing without an argument, as する, なる and ある do.
    pub fn is_light(&self) -> bool {
        crate::clause::is_light(&self.lemma)
    }
}

/// The type of a predicate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum PredicateKind {
    /// A verb, or a verbal noun with する.
    #[default]
    Verb,
    /// An adjective.
    Adjective,
    /// A noun with the copula.
    Copula,
    /// A verbal noun with no する, as in 地震の発生で. It prints with する.
    VerbalNoun,
}

/// The voice of a predicate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Voice {
    /// 書く.
    #[default]
    Active,
    /// 書かれる.
    Passive,
    /// 書かせる.
    Causative,
    /// 書かせられる.
    CausativePassive,
}

/// The auxiliary of giving or receiving.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Benefactive {
    /// There is none.
    #[default]
    None,
    /// てあげる, てやる.
    Ageru,
    /// てくれる, てくださる.
    Kureru,
    /// てもらう, ていただく. It changes the cases, so it is part of the printed predicate.
    Morau,
}

/// Whether a predicate is said to happen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Modality {
    /// A plain statement.
    #[default]
    Statement,
    /// A wish or intention: たい, てほしい, (よ)う.
    Wish,
    /// A request, command or obligation: てください, なさい, なければならない.
    Request,
    /// A question.
    Question,
}

/// A noun that depends on a predicate, or that its relative clause modifies.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Argument {
    /// The noun.
    pub noun: Noun,
    /// How its case is marked.
    pub marker: Marker,
    /// Whether the attachment is sure enough to learn from.
    pub reliable: bool,
    /// Whether it stands directly before the predicate.
    pub adjacent: bool,
}

/// How the case of an argument is marked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Marker {
    /// By a case particle, perhaps with は or も after it.
    Case(Case),
    /// Hidden by は.
    Topic,
    /// Hidden by も, さえ, しか and the like.
    Focus,
    /// Hidden because the noun is the head of a relative clause.
    Relative,
    /// Hidden by の before a verbal noun.
    Genitive,
    /// By nothing, as in speech.
    #[default]
    Bare,
}

/// A noun phrase, reduced to its compound noun.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Noun {
    /// The base phrase that holds its head.
    pub phrase: usize,
    /// Where it stands in the sentence's text.
    pub bytes: Range<usize>,
    /// The compound in representative forms: 携帯電話. A number, time or person's name is `〈数量〉`, `〈時間〉` or `〈人名〉`.
    pub compound: CompactString,
    /// Its head: 電話. The same as `compound` for a simple noun or a class.
    pub head: CompactString,
    /// Its type.
    pub kind: NounKind,
    /// The categories of its head.
    pub categories: Categories,
    /// Whether another phrase modifies it, as in 彼の手 or 赤い花.
    pub modified: bool,
}

impl Noun {
    /// The word that a case frame lists for it. A clause or a demonstrative fills a slot, but says nothing of what
    /// else could.
    pub fn frame_word(&self) -> &str {
        match self.kind {
            NounKind::Formal => "〈補文〉",
            NounKind::Pronoun if !self.categories.is_agent() => "",
            _ => &self.compound,
        }
    }
}

/// The type of a noun.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum NounKind {
    /// A common or verbal noun.
    #[default]
    Common,
    /// The name of a person.
    Person,
    /// The name of a place, an organisation or a thing.
    Name,
    /// A number with its counter.
    Quantity,
    /// A date or time.
    Time,
    /// A personal pronoun, demonstrative or question word.
    Pronoun,
    /// A formal or adverbial noun: こと, の, ため.
    Formal,
}

/// Two predicates of a sentence, in the order in which they happen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClausePair {
    /// The earlier predicate.
    pub first: usize,
    /// The later predicate.
    pub second: usize,
    /// Their relation.
    pub relation: Relation,
    /// Whether the attachment is sure enough to learn from.
    pub reliable: bool,
    /// Whether the two are joined through a third clause, and not by a dependency of their own.
    pub chained: bool,
    /// Whether the form also just lists or describes, as 連用形, し and ながら do, and says little about order.
    pub weak: bool,
}

/// What a sentence says of the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Connective {
    /// It comes after it (すると, そして, それで, だから), at this predicate.
    Follows(Relation, usize),
    /// Its main clause is the cause of it: 〜からだ.
    Explains,
    /// It turns against or away from it: しかし, ところで.
    Turns,
}

/// An A の B phrase.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Genitive {
    /// A.
    pub modifier: Noun,
    /// B.
    pub head: Noun,
}
