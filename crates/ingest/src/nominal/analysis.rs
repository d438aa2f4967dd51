//! What A is to B in an A の B phrase, by the dictionary and by semantic rules.

use tsugi_core::{Categories, Category};
use tsugi_thesaurus::{Class, NounId, Thesaurus};

use super::Modifier;

/// The similarity at which a modifier is taken for an instance of a word in a definition, of the same category.
const MATCH: f32 = 0.55;
/// The same for abstract nouns, whose category says little.
const ABSTRACT_MATCH: f32 = 0.75;
/// How many of a noun's definitions are read.
const SENSES: usize = 12;

const KIN: &str = "父 母 親 子 兄 姉 弟 妹 夫 妻 孫 甥 姪 嫁 婿 娘 息子 父親 母親 両親 祖父 祖母 叔父 叔母 伯父 伯母 \
                   兄弟 姉妹 子供 長男 長女 次男 次女 従兄弟 親戚 家族 先祖 子孫 女房 細君 亭主";

/// The slot that a modifier fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    /// It is an instance of a word in one of the noun's definitions: 机 for 家具, in that of 引き出し.
    Defined { sense: usize, word: NounId },
    /// An organisation, to a person.
    Belonging,
    /// A person, to their kin.
    Relative,
    /// An agent, to anything.
    Possession,
    /// Nothing explains it, so it goes with the other modifiers of its class.
    Classed(Class),
    /// Nothing explains it, and it has no class.
    Other,
}

impl Relation {
    /// The name of the slot.
    pub fn name(self, thesaurus: &Thesaurus) -> String {
        match self {
            Relation::Defined { word, .. } => format!("[{}]", thesaurus.name(word)),
            Relation::Belonging => "所属".into(),
            Relation::Relative => "親族".into(),
            Relation::Possession => "所有".into(),
            Relation::Classed(class) => thesaurus.class_name(class).into(),
            Relation::Other => "その他".into(),
        }
    }
}

/// The B of A の B phrases.
pub struct Head<'a> {
    thesaurus: &'a Thesaurus,
    categories: Categories,
    kin: bool,
    /// The words of its definitions that can name a slot, each with its sense.
    defining: Vec<(usize, NounId)>,
}

/// The words of a noun's definitions that can name a slot, each with its sense.
fn slot_words(noun: NounId, thesaurus: &Thesaurus) -> impl Iterator<Item = (usize, NounId)> {
    thesaurus.definition_words(noun).take(SENSES).enumerate().flat_map(move |(sense, words)| {
        let mut words: Vec<NounId> = words.collect();
        // A definition ends with what the noun is a kind of, and that is no slot.
        words.pop();
        words.into_iter().filter(move |&word| word != noun).map(move |word| (sense, word))
    })
}

impl<'a> Head<'a> {
    pub fn new(noun: &str, thesaurus: &'a Thesaurus) -> Head<'a> {
        let id = thesaurus.noun(noun);
        let categories = id.map_or_default(|id| thesaurus.categories(id));
        let mut defining: Vec<_> = id.into_iter().flat_map(|id| slot_words(id, thesaurus)).collect();
        // A coach is defined by his players, and they by their sport: one person passes slots on to another.
        let is_person = |word| thesaurus.categories(word).contains(Category::Person);
        if id.is_some_and(is_person) {
            for (sense, person) in defining.clone().into_iter().filter(|&(_, word)| is_person(word)) {
                let inherited = slot_words(person, thesaurus).filter(|&(_, word)| !is_person(word));
                defining.extend(inherited.map(|(_, word)| (sense, word)));
            }
        }
        Head { thesaurus, categories, kin: KIN.split(' ').any(|kin| kin == noun), defining }
    }

    /// The slot that a modifier fills, and whether the dictionary leaves no doubt of it.
    ///
    /// A time or a place is optional, and fills none.
    pub fn relation(&self, modifier: &Modifier, id: Option<NounId>) -> Option<(Relation, bool)> {
        let is = |category| modifier.categories.contains(category);
        if is(Category::Organization) && self.categories.contains(Category::Person) && !modifier.doubtful {
            return Some((Relation::Belonging, false));
        }
        if is(Category::Person) && self.kin && !modifier.doubtful {
            return Some((Relation::Relative, false));
        }
        if let Some(defined) = id.and_then(|id| self.defined(|word| self.kinship(id, word))) {
            return Some((defined, true));
        }
        let optional = [Category::Time, Category::Place, Category::RelativePlace, Category::Quantity];
        let relation = if modifier.doubtful {
            return None;
        } else if modifier.categories.is_agent() {
            Relation::Possession
        } else if optional.into_iter().any(is) {
            return None;
        } else if let Some(defined) = id.and_then(|id| self.defined(|word| self.likeness(id, word))) {
            defined
        } else {
            id.and_then(|id| self.thesaurus.classes(id).next()).map_or(Relation::Other, Relation::Classed)
        };
        Some((relation, false))
    }

    /// The first word of a definition among those with the highest score.
    fn defined(&self, score: impl Fn(NounId) -> Option<f32>) -> Option<Relation> {
        let scores =
            self.defining.iter().filter_map(|&(sense, word)| Some((score(word)?, Relation::Defined { sense, word })));
        scores.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, relation)| relation)
    }

    /// 1 if the modifier is the word or a kind of it, and less if it is a thing of the word's own class.
    fn kinship(&self, modifier: NounId, word: NounId) -> Option<f32> {
        let thesaurus = self.thesaurus;
        let mut names = thesaurus.classes(modifier).take(2).map(|class| thesaurus.class_name(class));
        if word == modifier || names.any(|name| name.trim_matches(['〈', '〉']) == thesaurus.name(word)) {
            return Some(1.0);
        }
        // People and organisations are too many to be alike.
        let class = thesaurus.classes(modifier).next().filter(|_| !thesaurus.categories(modifier).is_agent())?;
        let similarity = thesaurus.similarity(modifier, word);
        (thesaurus.classes(word).next() == Some(class) && similarity >= MATCH / 2.0).then_some(similarity)
    }

    /// The similarity of two nouns of one category, if it is high.
    fn likeness(&self, modifier: NounId, word: NounId) -> Option<f32> {
        let shared = Categories(self.thesaurus.categories(modifier).0 & self.thesaurus.categories(word).0);
        let needed = if shared.iter().any(|category| category != Category::Abstract) { MATCH } else { ABSTRACT_MATCH };
        Some(self.thesaurus.similarity(modifier, word)).filter(|&similarity| shared.0 != 0 && similarity >= needed)
    }
}
