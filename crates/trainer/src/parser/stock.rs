//! What a parser is trained on top of: the lexicon and the counts from raw text.

use std::{cmp::Reverse, collections::BTreeMap};

use anyhow::Result;
use compact_str::CompactString;
use foldhash::{HashMap, HashSet};
use tsugi_analyze::{
    Form, Pos, Sentence, SubPos, Word,
    analyzer::{
        KIND, Script, VERSION, WORDS,
        lexicon::{Endings, Headword, Lexicon, Origin},
        preferences::Preferences,
    },
};
use tsugi_core::normalize;
use tsugi_store::model::Model;

use super::prior::Prior;

/// A lexicon that can be changed. Homographs are neighbours, the commonest first.
pub struct Stock {
    pub headwords: Vec<Headword>,
    pub endings: Endings,
    pub prior: Prior,
    pub preferences: Vec<[u32; 8]>,
}

/// How a treebank uses a headword.
#[derive(Default)]
pub struct Usage {
    /// The occurrences of each form.
    pub forms: Vec<(Form, usize)>,
    /// The one document that it occurs in, if there is no other.
    pub only_document: Option<usize>,
}

impl Stock {
    pub fn new(mut headwords: Vec<Headword>, endings: Endings, prior: Prior) -> Stock {
        headwords.sort_by(|a, b| (a.spelling_key(), a.origin, a.prior).cmp(&(b.spelling_key(), b.origin, b.prior)));
        // What was derived or gathered adds nothing to an edited word.
        headwords.dedup_by(|later, kept| {
            let repeats = (&later.standard, &later.reading) == (&kept.standard, &kept.reading);
            later.is_homograph_of(kept) && (repeats || later.origin != kept.origin)
        });
        Stock { headwords, endings, prior, preferences: Vec::new() }
    }

    pub fn from_model(model: &Model) -> Result<Stock> {
        model.require(KIND, VERSION)?;
        let lexicon = Lexicon::new(model)?;
        Ok(Stock {
            headwords: lexicon.headwords().filter(|word| word.origin != Origin::Unknown).collect(),
            endings: lexicon.endings().clone(),
            prior: Prior::from_model(model)?,
            preferences: Preferences::new(model)?.buckets().to_vec(),
        })
    }

    /// Forgets what raw text has told.
    pub fn forget_text(&mut self) {
        self.preferences.clear();
        for word in &mut self.headwords {
            (word.share, word.cluster, word.frequency) = (0, 0, 0);
        }
    }

    /// Adds the words of a treebank, puts the readings that it prefers first, and gives the use of each headword.
    pub fn add_treebank(&mut self, sentences: &[(usize, &Sentence)]) -> HashMap<usize, Usage> {
        let mut seen: BTreeMap<_, (Headword, Usage, HashMap<CompactString, usize>)> = BTreeMap::new();
        for &(document, sentence) in sentences {
            for word in &sentence.words {
                let headword = self.headword_of(word, &normalize(sentence.surface(word)));
                let (lemma, irregular, tags) = headword.spelling_key();
                let key = (CompactString::from(lemma), CompactString::from(irregular), tags);
                let reading = headword.reading.clone();
                let first =
                    || (headword, Usage { forms: Vec::new(), only_document: Some(document) }, HashMap::default());
                let (_, usage, readings) = seen.entry(key).or_insert_with(first);
                usage.only_document = usage.only_document.filter(|&only| only == document);
                match usage.forms.iter_mut().find(|(form, _)| *form == word.form) {
                    Some((_, count)) => *count += 1,
                    None => usage.forms.push((word.form, 1)),
                }
                *readings.entry(reading).or_default() += 1;
            }
        }
        let lacking = seen.values().filter(|(word, ..)| self.homographs(word).is_empty());
        let added: Vec<Headword> = lacking.filter_map(|(word, usage, _)| self.adopt(word, usage)).collect();
        self.headwords.extend(added);
        self.headwords.sort_by(|a, b| a.spelling_key().cmp(&b.spelling_key()));
        let mut usages = HashMap::default();
        for (word, usage, readings) in seen.into_values() {
            let senses = self.homographs(&word);
            if !senses.is_empty() {
                self.headwords[senses.clone()].sort_by_key(|sense| Reverse(readings.get(&sense.reading)));
                usages.insert(senses.start, usage);
            }
        }
        usages
    }

    /// The lemma of a word as spelled in hiragana, if the lexicon has that.
    pub fn lemma_in_kana(&self, word: &Word) -> Option<CompactString> {
        let Word { pos, subpos, conjugation, .. } = *word;
        let mut kana = Headword { pos, subpos, conjugation, ..Headword::default() };
        kana.lemma = self.endings.respell(&word.reading, conjugation, word.form, kana.dictionary_form())?;
        (kana.is_kana() && !self.homographs(&kana).is_empty()).then_some(kana.lemma)
    }

    fn homographs(&self, word: &Headword) -> std::ops::Range<usize> {
        let start = self.headwords.partition_point(|other| other.spelling_key() < word.spelling_key());
        start..start + self.headwords[start..].iter().take_while(|other| other.is_homograph_of(word)).count()
    }

    fn headword_of(&self, word: &Word, surface: &str) -> Headword {
        let (lemma, reading) = (CompactString::from(normalize(&word.lemma)), normalize(&word.reading));
        let Word { pos, subpos, conjugation, .. } = *word;
        let (standard, representative) = (lemma.clone(), lemma.clone());
        let origin = Origin::Treebank;
        let mut headword =
            Headword { lemma, standard, representative, pos, subpos, conjugation, origin, ..Headword::default() };
        let base = headword.dictionary_form();
        let irregular = Headword {
            irregular: surface.into(),
            form: word.form,
            reading: reading.as_ref().into(),
            ..headword.clone()
        };
        if self.endings.respell(&headword.lemma, conjugation, base, word.form).is_none_or(|spelled| spelled != surface)
            || !self.homographs(&irregular).is_empty()
        {
            return irregular;
        }
        headword.reading =
            self.endings.reread(&reading, conjugation, word.form, base).unwrap_or(headword.lemma.clone());
        headword.representative_reading = headword.reading.clone();
        headword
    }

    /// A treebank's word as the lexicon should hold it, unless it is a number or looks like a slip of the annotator.
    fn adopt(&self, word: &Headword, usage: &Usage) -> Option<Headword> {
        const PRIOR: i16 = 7000;
        const HIRAGANA_PRIOR: i16 = 11000;
        let script = Script::of(word.lemma.chars().next()?);
        let start = self.headwords.partition_point(|other| other.lemma < word.lemma);
        let mut namesakes = self.headwords[start..].iter().take_while(|other| other.lemma == word.lemma).peekable();
        let is_rare = usage.only_document.is_some();
        let is_slip =
            is_rare && (!word.irregular.is_empty() || (script == Script::Hiragana && namesakes.peek().is_some()));
        let is_number = word.subpos == SubPos::数詞 && script == Script::Digit;
        if is_slip || is_number || script == Script::Space || !Lexicon::can_hold(word) {
            return None;
        }
        let is_common = |subpos| matches!(subpos, SubPos::普通名詞 | SubPos::サ変名詞 | SubPos::時相名詞);
        // A new use of a known spelling is rarer than the known ones: 土 for Saturday.
        let rival = namesakes.clone().map(|other| other.prior.saturating_add(2000)).min().unwrap_or(0);
        let same_sense = namesakes.find(|other| {
            other.reading == word.reading
                && is_common(other.subpos)
                && is_common(word.subpos)
                && other.irregular.is_empty()
        });
        let prior = if script == Script::Hiragana { HIRAGANA_PRIOR } else { PRIOR }.max(rival);
        Some(match same_sense.filter(|_| word.irregular.is_empty()) {
            Some(sense) => Headword { subpos: word.subpos, origin: word.origin, prior, ..sense.clone() },
            None => Headword { prior, ..word.clone() },
        })
    }

    /// Numbers the treebank's commonest words for the networks. The spellings of one sense share a number.
    pub fn number_words(&mut self, usages: &HashMap<usize, Usage>) {
        fn name(word: &Headword) -> (CompactString, u8) {
            let is_open = word.has_homophones() && !word.is_usual_sense();
            let keeps_spelling = is_open || matches!(word.pos, Pos::助詞 | Pos::助動詞);
            // Particles are told apart by their kind: と of quotation or of company.
            let tag = if word.pos == Pos::助詞 { 32 + word.subpos as u8 } else { word.pos as u8 };
            (if keeps_spelling { &word.lemma } else { &word.standard }.clone(), tag)
        }
        let mut counts: BTreeMap<_, usize> = BTreeMap::new();
        let mut spread = HashSet::default();
        for (&index, usage) in usages {
            let name = name(&self.headwords[index]);
            *counts.entry(name.clone()).or_default() += usage.forms.iter().map(|(_, count)| count).sum::<usize>();
            if usage.only_document.is_none() {
                spread.insert(name);
            }
        }
        let mut names: Vec<_> = counts.into_iter().filter(|(name, _)| spread.contains(name)).collect();
        names.sort_by_key(|&(_, count)| Reverse(count));
        let ids: HashMap<_, u16> = names.into_iter().map(|(name, _)| name).zip(1..WORDS as u16).collect();
        for word in &mut self.headwords {
            word.id = ids.get(&name(word)).copied().unwrap_or(0);
        }
    }
}
