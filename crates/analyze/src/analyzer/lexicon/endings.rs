//! The endings of each conjugation type.

use std::fmt::Write;

use anyhow::{Context, Result};
use compact_str::CompactString;

use crate::{Conjugation, Form};

/// What follows the stem in one form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    /// The type that it belongs to.
    pub conjugation: Conjugation,
    /// The form that it makes.
    pub form: Form,
    /// As written.
    pub surface: CompactString,
    /// As read, which differs only for 来る.
    pub reading: CompactString,
}

/// The conjugation table.
#[derive(Clone, Debug, Default)]
pub struct Endings(Vec<Ending>);

impl FromIterator<Ending> for Endings {
    fn from_iter<I: IntoIterator<Item = Ending>>(endings: I) -> Endings {
        let mut endings: Vec<Ending> = endings.into_iter().collect();
        endings.sort_by_key(|ending| (ending.conjugation as u8, ending.form as u8));
        Endings(endings)
    }
}

impl Endings {
    pub(super) fn from_text(text: &str) -> Result<Endings> {
        let ending = |line: &str| {
            let mut fields = line.split(',');
            Some(Ending {
                conjugation: fields.next()?.parse().ok()?,
                form: fields.next()?.parse().ok()?,
                surface: fields.next()?.into(),
                reading: fields.next()?.into(),
            })
        };
        text.lines().map(|line| ending(line).context("the conjugation table is damaged")).collect()
    }

    pub(super) fn to_text(&self) -> String {
        self.0.iter().fold(String::new(), |mut text, Ending { conjugation, form, surface, reading }| {
            let (conjugation, form): (&str, &str) = (conjugation.into(), form.into());
            _ = writeln!(text, "{conjugation},{form},{surface},{reading}");
            text
        })
    }

    /// The endings of a type.
    pub fn of(&self, conjugation: Conjugation) -> &[Ending] {
        let rest = &self.0[self.0.partition_point(|ending| (ending.conjugation as u8) < conjugation as u8)..];
        &rest[..rest.partition_point(|ending| ending.conjugation == conjugation)]
    }

    /// A word's spelling in another form; `None` if it does not end as its type and form say.
    pub fn respell(&self, word: &str, conjugation: Conjugation, from: Form, to: Form) -> Option<CompactString> {
        self.change(word, conjugation, [from, to], |ending| &ending.surface)
    }

    /// The same for a reading.
    pub fn reread(&self, word: &str, conjugation: Conjugation, from: Form, to: Form) -> Option<CompactString> {
        self.change(word, conjugation, [from, to], |ending| &ending.reading)
    }

    fn change(
        &self,
        word: &str,
        conjugation: Conjugation,
        forms: [Form; 2],
        side: fn(&Ending) -> &str,
    ) -> Option<CompactString> {
        if forms[0] == forms[1] {
            return Some(word.into());
        }
        let endings = self.of(conjugation);
        let [from, to] = forms.map(|form| endings.iter().find(|ending| ending.form == form).map(side));
        Some(CompactString::from(word.strip_suffix(from?)?) + to?)
    }
}
