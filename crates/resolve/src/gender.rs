//! Gender agreement, which the tagged corpora have too few pronouns to teach.

use tsugi_analyze::{SubPos, Word};

use crate::spelling;

/// The gender that a word shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gender {
    Female,
    Male,
}

impl Gender {
    /// The gender of a common noun or a given name, by its last character. Most words show none.
    pub fn of(word: &Word) -> Option<Gender> {
        let (female, male) = if word.subpos == SubPos::人名 {
            ("子美江恵枝奈菜香姫", "郎夫雄男介助太彦吉衛")
        } else {
            ("女母妻姉妹娘婆妃姫嬢婦嫁", "彼男父夫兄弟爺婿")
        };
        let last = spelling(word).chars().next_back()?;
        [(female, Gender::Female), (male, Gender::Male)]
            .into_iter()
            .find_map(|(ends, gender)| ends.contains(last).then_some(gender))
    }
}
