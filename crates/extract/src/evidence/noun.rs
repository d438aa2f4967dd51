//! What a noun, or the nouns of a slot, are like.

use compact_str::CompactString;
use strum::{EnumCount, VariantArray};
use tsugi_analyze::{Noun, NounKind};
use tsugi_core::{Categories, Category, hash};
use tsugi_thesaurus::{Centroid, Class, NounId, Thesaurus, Vector};

/// Stands for a noun or a context word.
pub(crate) type Key = u32;

/// The key of a word, which is never zero.
pub(crate) fn key(word: &str) -> Key {
    hash(word) as Key | 1
}

/// A group of noun categories, few enough for a few thousand labels to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, VariantArray)]
pub(crate) enum Sort {
    Person,
    Organization,
    Animal,
    Body,
    Food,
    Artifact,
    Nature,
    Place,
    Abstract,
    Quantity,
    Time,
    Clause,
}

impl Sort {
    /// What a participant of this sort is called where no noun is known.
    pub fn class(self) -> &'static str {
        match self {
            Sort::Person => "〈人〉",
            Sort::Organization => "〈組織〉",
            Sort::Animal => "〈動物〉",
            Sort::Place => "〈場所〉",
            Sort::Body | Sort::Food | Sort::Artifact | Sort::Nature => "〈物〉",
            Sort::Abstract | Sort::Quantity | Sort::Time | Sort::Clause => "〈物事〉",
        }
    }

    fn of(category: Category) -> Sort {
        use Category::*;
        match category {
            Person => Sort::Person,
            Organization => Sort::Organization,
            Animal => Sort::Animal,
            BodyPart => Sort::Body,
            Plant | PlantPart | Food => Sort::Food,
            Clothing | Vehicle | Money | Artifact => Sort::Artifact,
            NaturalObject => Sort::Nature,
            Facility | FacilityPart | NaturalPlace | RelativePlace | Place => Sort::Place,
            Abstract | Shape | Color => Sort::Abstract,
            Quantity => Sort::Quantity,
            Time => Sort::Time,
        }
    }
}

/// The meaning of a noun or a bag of nouns, smoothed by classes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gist {
    /// The share of each [`Sort`]. They sum to one, or to zero where nothing is known.
    pub sorts: [f32; Sort::COUNT],
    pub vector: Vector,
}

impl Default for Gist {
    fn default() -> Gist {
        Gist { sorts: [0.0; Sort::COUNT], vector: Vector::ZERO }
    }
}

impl Gist {
    /// The gist of a word as a frame lists it.
    pub fn of_word(word: &str, thesaurus: &Thesaurus) -> Gist {
        Gist::new(word, Categories::default(), thesaurus).0
    }

    /// Also gives the word, or its longest ending, in the thesaurus.
    fn new(word: &str, mut categories: Categories, thesaurus: &Thesaurus) -> (Gist, Option<NounId>) {
        let mut gist = Gist::default();
        let (word, sort) = match word {
            "〈人名〉" | "〈主体〉" => ("人", Some(Sort::Person)),
            "〈数量〉" => (word, Some(Sort::Quantity)),
            "〈時間〉" => (word, Some(Sort::Time)),
            "〈補文〉" => (word, Some(Sort::Clause)),
            _ => (word, None),
        };
        let known = thesaurus.noun_or_head(word);
        if let Some(noun) = known {
            gist.vector = *thesaurus.vector(noun);
            if categories.0 == 0 {
                categories = thesaurus.categories(noun);
            }
        }
        if let Some(sort) = sort {
            gist.sorts[sort as usize] = 1.0;
        } else {
            let share = 1.0 / categories.0.count_ones() as f32;
            categories.iter().for_each(|category| gist.sorts[Sort::of(category) as usize] += share);
        }
        (gist, known)
    }

    pub fn share(&self, sort: Sort) -> f32 {
        self.sorts[sort as usize]
    }

    /// The share of people, organisations and animals.
    pub fn animacy(&self) -> f32 {
        self.share(Sort::Person) + self.share(Sort::Organization) + self.share(Sort::Animal)
    }

    /// The chance that a noun of each is of the same sort.
    pub fn agreement(&self, other: &Gist) -> f32 {
        self.sorts.iter().zip(&other.sorts).map(|(a, b)| a * b).sum()
    }
}

/// A weighted mean of gists.
#[derive(Default)]
pub(crate) struct Blend {
    sorts: [f32; Sort::COUNT],
    centroid: Centroid,
}

impl Blend {
    pub fn add(&mut self, gist: &Gist, weight: f32) {
        if weight > 0.0 {
            self.sorts.iter_mut().zip(&gist.sorts).for_each(|(sum, share)| *sum += share * weight);
            self.centroid.add(&gist.vector, weight);
        }
    }

    pub fn gist(&self) -> Gist {
        let scale = 1.0 / self.sorts.iter().sum::<f32>().max(1e-9);
        Gist { sorts: self.sorts.map(|sum| sum * scale), vector: self.centroid.vector() }
    }
}

/// A noun that an event or a support sentence holds.
#[derive(Clone, Debug)]
pub(crate) struct Filler {
    /// The compound.
    pub word: CompactString,
    /// Where its plain name starts.
    plain: usize,
    /// Those of the compound and of its head.
    pub keys: [Key; 2],
    pub kind: NounKind,
    pub modified: bool,
    pub class: Option<Class>,
    pub gist: Gist,
}

impl Filler {
    pub fn new(noun: &Noun, thesaurus: &Thesaurus) -> Filler {
        let like = noun.frame_word();
        let (gist, known) = Gist::new(like, noun.categories, thesaurus);
        let ending = known.map(|known| thesaurus.name(known));
        // A short compound or a loanword says more than its head, and one character may be no more than a suffix.
        let is_long = noun.compound.chars().nth(4).is_some() || noun.kind == NounKind::Name;
        let ending = ending.filter(|ending| is_long && ending.chars().nth(1).is_some() && *ending >= "一");
        Filler {
            word: noun.compound.clone(),
            plain: ending.and_then(|ending| noun.compound.strip_suffix(ending)).map_or(0, str::len),
            keys: [key(&noun.compound), key(&noun.head)],
            kind: noun.kind,
            modified: noun.modified,
            class: known.and_then(|noun| thesaurus.classes(noun).next()),
            gist,
        }
    }

    /// The noun, or for a rare compound the common noun that it ends in: 工事 for 全面浚渫工事.
    pub fn plain(&self) -> &str {
        &self.word[self.plain..]
    }

    /// Whether it is a class, such as `〈飲み物〉`.
    pub fn is_class(&self) -> bool {
        self.word.starts_with('〈')
    }

    /// Whether the two are the same word, or one is a compound with the other as its head.
    pub fn is_same(&self, other: &Filler) -> bool {
        self.keys.contains(&other.keys[0]) || other.keys.contains(&self.keys[0])
    }
}
