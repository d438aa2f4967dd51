//! What A is to B in an A の B phrase, by the dictionary and by semantic rules.

use tsugi_core::{Categories, Category};
use tsugi_thesaurus::{Class, NounId, Thesaurus};

use super::Modifier;

/// The similarity at which a modifier is taken for an instance of a word in a definition.
const MATCH: f32 = 0.55;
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

impl<'a> Head<'a> {
    pub fn new(noun: &str, thesaurus: &'a Thesaurus) -> Head<'a> {
        let id = thesaurus.noun(noun);
        let mut defining = Vec::new();
        let senses = id.into_iter().flat_map(|id| thesaurus.definition_words(id));
        for (sense, words) in senses.take(SENSES).enumerate() {
            let mut words: Vec<NounId> = words.collect();
            // A definition ends with what the noun is a kind of, and that is no slot.
            words.pop();
            defining.extend(words.into_iter().filter(|&word| Some(word) != id).map(|word| (sense, word)));
        }
        let categories = id.map_or_default(|id| thesaurus.categories(id));
        Head { thesaurus, categories, kin: KIN.split(' ').any(|kin| kin == noun), defining }
    }

    /// The slot that a modifier fills; `None` for a time or place, which is optional.
    pub fn relation(&self, modifier: &Modifier, id: Option<NounId>) -> Option<Relation> {
        let is = |category| modifier.categories.contains(category);
        if is(Category::Organization) && self.categories.contains(Category::Person) {
            return Some(Relation::Belonging);
        }
        if is(Category::Person) && self.kin {
            return Some(Relation::Relative);
        }
        if let Some(defined) = id.and_then(|id| self.defined(id)) {
            return Some(defined);
        }
        if modifier.categories.is_agent() {
            return Some(Relation::Possession);
        }
        let optional = [Category::Time, Category::Place, Category::RelativePlace, Category::Quantity];
        if optional.into_iter().any(is) {
            return None;
        }
        let class = id.and_then(|id| self.thesaurus.classes(id).next());
        Some(class.map_or(Relation::Other, Relation::Classed))
    }

    /// The word of a definition that the modifier is, is a kind of, or is most like.
    fn defined(&self, modifier: NounId) -> Option<Relation> {
        let thesaurus = self.thesaurus;
        let names = |word| {
            let mut classes = thesaurus.classes(modifier).take(2).map(|class| thesaurus.class_name(class));
            classes.any(|class| class.trim_matches(['〈', '〉']) == thesaurus.name(word))
        };
        let score = |word| {
            if word == modifier || names(word) { 1.0 } else { thesaurus.similarity(modifier, word) }
        };
        let scores = self.defining.iter().map(|&(sense, word)| (score(word), Relation::Defined { sense, word }));
        let (score, relation) = scores.min_by(|a, b| b.0.total_cmp(&a.0))?;
        (score >= MATCH).then_some(relation)
    }
}
