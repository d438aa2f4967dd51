//! One sense of one spelling of a word.

use bytemuck::{Pod, Zeroable};
use compact_str::CompactString;
use strum::FromRepr;
use tsugi_core::{Categories, hash};

use super::Endings;
use crate::{Conjugation, Form, Pos, SubPos, analyzer::Script};

/// Where a headword comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, FromRepr)]
#[repr(u8)]
pub enum Origin {
    /// The edited part of the JUMAN lexicon.
    #[default]
    Juman,
    /// A word that follows from one of those: 動き from 動く.
    Derived,
    /// The part of it that was gathered automatically.
    Gathered,
    /// A treebank.
    Treebank,
    /// A user dictionary.
    User,
    /// Nowhere: it stands for the unknown words of one tag.
    Unknown,
}

/// One sense of one spelling of a word: はる as 貼る. All its text is normalised.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Headword {
    /// Its dictionary form.
    pub lemma: CompactString,
    /// The reading of that, or of `irregular`.
    pub reading: CompactString,
    /// Its one surface, if the conjugation table does not give it; otherwise empty.
    pub irregular: CompactString,
    /// JUMAN's spelling of its representative form, which names the sense.
    pub standard: CompactString,
    /// The spelling of its representative form that people write.
    pub representative: CompactString,
    /// The reading of its representative form.
    pub representative_reading: CompactString,
    /// The verb whose potential it is.
    pub potential_of: CompactString,
    /// Its part of speech.
    pub pos: Pos,
    /// The subdivision of that.
    pub subpos: SubPos,
    /// Its conjugation type.
    pub conjugation: Conjugation,
    /// The form of `irregular`.
    pub form: Form,
    /// Where it comes from.
    pub origin: Origin,
    /// Its noun categories.
    pub categories: Categories,
    /// Its cost in JUMAN's own model.
    pub prior: i16,
    /// Its row in the networks, commonest first; 0 for a rare word.
    pub id: u16,
    /// The cluster of words that stand in like contexts; 0 for none.
    pub cluster: u16,
    /// How often a lemma in kana has this sense, out of 255.
    pub share: u8,
    /// The number of binary digits in the count of its lemma in raw text.
    pub frequency: u8,
}

/// A headword in a model file.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Row {
    text: u32,
    categories: u32,
    prior: i16,
    id: u16,
    cluster: u16,
    share: u8,
    /// How many of the following rows are further senses of the same lemma and tags.
    pub further_senses: u8,
    frequency: u8,
    tags: [u8; 5],
    /// The start and end of each field in the text, which the fields share.
    fields: [[u8; 2]; 7],
}

impl Headword {
    /// The form that the lemma is in.
    pub fn dictionary_form(&self) -> Form {
        if self.conjugation == Conjugation::None { Form::None } else { Form::基本形 }
    }

    /// Whether the two differ in sense alone.
    pub fn is_homograph_of(&self, other: &Headword) -> bool {
        self.spelling_key() == other.spelling_key()
    }

    /// What orders headwords so that homographs are neighbours.
    pub fn spelling_key(&self) -> (&str, &str, [u8; 4]) {
        let tags = [self.pos as u8, self.subpos as u8, self.conjugation as u8, self.form as u8];
        (&self.lemma, &self.irregular, tags)
    }

    /// Each form with its surface.
    pub fn surfaces(&self, endings: &Endings) -> Vec<(Form, CompactString)> {
        if !self.irregular.is_empty() {
            return vec![(self.form, self.irregular.clone())];
        }
        if self.conjugation == Conjugation::None {
            return vec![(Form::None, self.lemma.clone())];
        }
        let spelled = |form| endings.respell(&self.lemma, self.conjugation, Form::基本形, form);
        let forms = endings.of(self.conjugation).iter().map(|ending| ending.form);
        forms.filter_map(|form| Some((form, spelled(form).filter(|surface| !surface.is_empty())?))).collect()
    }

    /// Its reading in a form.
    pub fn reading_in(&self, form: Form, endings: &Endings) -> CompactString {
        let from = if self.irregular.is_empty() { self.dictionary_form() } else { form };
        endings.reread(&self.reading, self.conjugation, from, form).unwrap_or_else(|| self.reading.clone())
    }

    /// Whether the lemma has no kanji, and so may be any of its homophones.
    pub fn is_kana(&self) -> bool {
        self.lemma.chars().all(|character| matches!(Script::of(character), Script::Hiragana | Script::Katakana))
    }

    /// The number that stands for a spelling in the counts from raw text.
    pub fn key_of(spelling: &str, pos: Pos) -> u32 {
        hash(spelling) as u32 ^ pos as u32
    }

    /// The same for its sense.
    pub fn key(&self) -> u32 {
        Headword::key_of(&self.standard, self.pos)
    }

    /// Appends its text to `texts`; `None` if that is over 255 bytes.
    pub(super) fn store(&self, texts: &mut String) -> Option<Row> {
        let mut text = String::new();
        let fields = [
            &self.lemma,
            &self.reading,
            &self.irregular,
            &self.standard,
            &self.representative,
            &self.representative_reading,
            &self.potential_of,
        ];
        let fields = fields.map(|field| {
            let start = text.find(field.as_str()).unwrap_or_else(|| {
                text.push_str(field);
                text.len() - field.len()
            });
            [start as u8, (start + field.len()) as u8]
        });
        u8::try_from(text.len()).ok()?;
        let row = Row {
            text: texts.len().try_into().ok()?,
            categories: self.categories.0,
            prior: self.prior,
            id: self.id,
            cluster: self.cluster,
            share: self.share,
            further_senses: 0,
            frequency: self.frequency,
            tags: [self.pos as u8, self.subpos as u8, self.conjugation as u8, self.form as u8, self.origin as u8],

            fields,
        };
        texts.push_str(&text);
        Some(row)
    }
}

impl Row {
    pub fn load(&self, texts: &[u8]) -> Headword {
        let length = self.fields.iter().fold(0, |length, &[_, end]| end.max(length));
        let text = texts.get(self.text as usize..).and_then(|rest| rest.get(..length.into()));
        let text = text.and_then(|text| str::from_utf8(text).ok()).unwrap_or_default();
        let [lemma, reading, irregular, standard, representative, representative_reading, potential_of] =
            self.fields.map(|[start, end]| text.get(start.into()..end.into()).unwrap_or_default().into());
        let [pos, subpos, conjugation, form, origin] = self.tags;
        Headword {
            lemma,
            reading,
            irregular,
            standard,
            representative,
            representative_reading,
            potential_of,
            pos: Pos::from_repr(pos).unwrap_or_default(),
            subpos: SubPos::from_repr(subpos).unwrap_or_default(),
            conjugation: Conjugation::from_repr(conjugation).unwrap_or_default(),
            form: Form::from_repr(form).unwrap_or_default(),
            origin: Origin::from_repr(origin).unwrap_or_default(),
            frequency: self.frequency,
            categories: Categories(self.categories),
            prior: self.prior,
            id: self.id,
            cluster: self.cluster,
            share: self.share,
        }
    }
}
