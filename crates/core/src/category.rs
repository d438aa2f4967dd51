use serde::{Deserialize, Serialize};
use strum::{EnumString, FromRepr, IntoStaticStr, VariantArray};

/// A noun category of the JUMAN lexicon. It converts to and from its name there.
///
/// ```
/// use tsugi_core::Category;
/// assert_eq!("人工物-食べ物".parse(), Ok(Category::Food));
/// ```
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, EnumString, IntoStaticStr, FromRepr, VariantArray,
)]
#[repr(u8)]
#[expect(missing_docs, reason = "each variant stands beside its name in the lexicon")]
pub enum Category {
    #[strum(serialize = "人")]
    Person,
    #[strum(serialize = "組織・団体")]
    Organization,
    #[strum(serialize = "動物")]
    Animal,
    #[strum(serialize = "植物")]
    Plant,
    #[strum(serialize = "動物-部位")]
    BodyPart,
    #[strum(serialize = "植物-部位")]
    PlantPart,
    #[strum(serialize = "人工物-食べ物")]
    Food,
    #[strum(serialize = "人工物-衣類")]
    Clothing,
    #[strum(serialize = "人工物-乗り物")]
    Vehicle,
    #[strum(serialize = "人工物-金銭")]
    Money,
    #[strum(serialize = "人工物-その他")]
    Artifact,
    #[strum(serialize = "自然物")]
    NaturalObject,
    #[strum(serialize = "場所-施設")]
    Facility,
    #[strum(serialize = "場所-施設部位")]
    FacilityPart,
    #[strum(serialize = "場所-自然")]
    NaturalPlace,
    #[strum(serialize = "場所-機能")]
    RelativePlace,
    #[strum(serialize = "場所-その他")]
    Place,
    #[strum(serialize = "抽象物")]
    Abstract,
    #[strum(serialize = "形・模様")]
    Shape,
    #[strum(serialize = "色")]
    Color,
    #[strum(serialize = "数量")]
    Quantity,
    #[strum(serialize = "時間")]
    Time,
}

/// The categories of one noun, which may be several or none.
///
/// ```
/// use tsugi_core::{Categories, Category};
/// let school: Categories = [Category::Organization, Category::Facility].into_iter().collect();
/// assert!(school.contains(Category::Facility) && school.is_agent());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Categories(pub u32);

impl Categories {
    /// Whether the noun has this category.
    pub fn contains(self, category: Category) -> bool {
        self.0 >> category as u8 & 1 == 1
    }

    /// Whether the noun can be a person or an organisation.
    pub fn is_agent(self) -> bool {
        self.contains(Category::Person) || self.contains(Category::Organization)
    }

    /// The categories, in the order of [`Category`].
    pub fn iter(self) -> impl Iterator<Item = Category> {
        Category::VARIANTS.iter().copied().filter(move |&category| self.contains(category))
    }
}

impl FromIterator<Category> for Categories {
    fn from_iter<I: IntoIterator<Item = Category>>(categories: I) -> Self {
        Categories(categories.into_iter().fold(0, |bits, category| bits | 1 << category as u8))
    }
}
