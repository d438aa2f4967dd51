//! The JUMAN lexicon, from the sources of its MeCab edition.

use std::{collections::BTreeMap, fs, path::Path};

use anyhow::{Context, Result, ensure};
use compact_str::CompactString;
use tsugi_analyze::{
    Form,
    analyzer::lexicon::{Ending, Endings, Headword, Lexicon, Origin},
};
use tsugi_core::{Category, normalize};

use super::{prior::Prior, stock::Stock, variants};

/// A sense with all the forms that the sources list: each with its surface and reading.
struct Listed {
    headword: Headword,
    forms: Vec<(Form, CompactString, CompactString)>,
}

/// Reads the `.csv` files, `left-id.def` and `matrix.def` of a folder.
pub fn read(folder: &Path) -> Result<Stock> {
    let text = |path: &Path| -> Result<String> {
        let bytes = fs::read(path).with_context(|| path.display().to_string())?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    };
    let prior = Prior::from_sources(&text(&folder.join("left-id.def"))?, &text(&folder.join("matrix.def"))?)
        .with_context(|| folder.display().to_string())?;
    let mut files: Vec<_> = fs::read_dir(folder)?.map(|file| Ok(file?.path())).collect::<Result<_>>()?;
    // The parts of set phrases are words that the other files list too.
    files.retain(|file| file.extension().is_some_and(|end| end == "csv") && !file.ends_with("Rengo.csv"));
    files.sort();
    let mut senses: BTreeMap<String, Listed> = BTreeMap::new();
    for file in files {
        // Debian's edition has a few rows that are cut in the middle of a character.
        for (number, line) in (1..).zip(text(&file)?.lines()).filter(|(_, line)| !line.contains('\u{fffd}')) {
            add_row(line, &mut senses).with_context(|| format!("{}:{number}: not a JUMAN entry", file.display()))?;
        }
    }
    let endings = endings(&senses);
    let mut headwords: Vec<Headword> = senses.into_values().flat_map(|listed| headwords(listed, &endings)).collect();
    ensure!(!headwords.is_empty(), "{} holds no JUMAN entries", folder.display());
    headwords.extend(supplement().context("the supplement to the lexicon is malformed")?);
    variants::revise(&mut headwords, &endings);
    headwords.retain(Lexicon::can_hold);
    Ok(Stock::new(headwords, endings, prior))
}

/// Words of chat and of older books that JUMAN lacks (model-written). A row is three tags, a cost and its words,
/// each with its reading and standard spelling if those differ.
fn supplement() -> Option<Vec<Headword>> {
    let mut headwords = Vec::new();
    for line in include_str!("supplement.csv").lines() {
        let [pos, subpos, conjugation, cost, words] = line.split(',').collect::<Vec<_>>()[..] else { return None };
        for word in words.split(' ') {
            let mut spellings =
                word.split('/').chain([word; 2]).map(|spelling| CompactString::from(normalize(spelling)));
            let (lemma, reading, standard) = (spellings.next()?, spellings.next()?, spellings.next()?);
            let (pos, subpos, conjugation) = (pos.parse().ok()?, subpos.parse().ok()?, conjugation.parse().ok()?);
            let word = variants::derived(lemma, standard, reading, cost.parse().ok()?);
            headwords.push(Headword { pos, subpos, conjugation, origin: Origin::Juman, ..word });
        }
    }
    Some(headwords)
}

fn add_row(line: &str, senses: &mut BTreeMap<String, Listed>) -> Option<()> {
    let fields: Vec<&str> = line.splitn(11, ',').collect();
    let [surface, _, _, cost, pos, subpos, conjugation, form, lemma, reading, notes] = fields[..] else {
        return None;
    };
    let normal = |text: &str| CompactString::from(normalize(text));
    let note = |name: &str| notes.split(' ').find_map(|note| note.strip_prefix(name));
    let (standard, standard_reading) = note("代表表記:").and_then(|note| note.split_once('/')).unwrap_or((lemma, ""));
    let key = [lemma, pos, subpos, conjugation, notes, if conjugation == "*" { reading } else { "" }].join(",");
    let headword = Headword {
        lemma: normal(lemma),
        standard: normal(standard),
        representative: normal(standard),
        representative_reading: normal(standard_reading),
        potential_of: note("可能動詞:").and_then(|note| note.split('/').next()).map(normal).unwrap_or_default(),
        pos: pos.parse().ok()?,
        subpos: subpos.parse().ok()?,
        conjugation: conjugation.parse().ok()?,
        origin: if notes.contains("自動獲得") && note("可能動詞:").is_none() {
            Origin::Gathered
        } else {
            Origin::Juman
        },
        categories: note("カテゴリ:").unwrap_or_default().split([';', ':']).flat_map(str::parse::<Category>).collect(),
        prior: cost.parse().ok()?,
        ..Headword::default()
    };
    let listed = senses.entry(key).or_insert(Listed { headword, forms: Vec::new() });
    listed.forms.push((form.parse().ok()?, normal(surface), normal(reading)));
    Some(())
}

/// The endings of each type: what is left of the forms of its most complete word without their common start.
fn endings(senses: &BTreeMap<String, Listed>) -> Endings {
    let mut examples: BTreeMap<u8, &Listed> = BTreeMap::new();
    let is_plain = |listed: &&Listed| listed.forms.iter().filter(|form| form.0 == Form::基本形).count() == 1;
    for listed in senses.values().filter(is_plain) {
        let example = examples.entry(listed.headword.conjugation as u8).or_insert(listed);
        if listed.forms.len() > example.forms.len() {
            *example = listed;
        }
    }
    let endings = examples.into_values().flat_map(|Listed { headword, forms }| {
        let stem = common_start(forms.iter().map(|form| form.1.as_str()));
        let stem_reading = common_start(forms.iter().map(|form| form.2.as_str()));
        forms.iter().map(move |(form, surface, reading)| Ending {
            conjugation: headword.conjugation,
            form: *form,
            surface: surface[stem..].into(),
            reading: reading[stem_reading..].into(),
        })
    });
    endings.collect()
}

fn common_start<'a>(words: impl Iterator<Item = &'a str>) -> usize {
    let shared = |a: &'a str, b: &'a str| {
        &a[..a.floor_char_boundary(a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count())]
    };
    words.reduce(shared).map_or(0, str::len)
}

/// One headword if the table gives the forms, and one more for each form that it does not.
fn headwords(Listed { mut headword, forms }: Listed, endings: &Endings) -> Vec<Headword> {
    let base = forms.iter().find(|form| form.0 == headword.dictionary_form());
    let complete = base.filter(|_| forms.len() * 2 > endings.of(headword.conjugation).len());
    headword.reading = base.map(|base| base.2.clone()).unwrap_or_default();
    if headword.representative_reading.is_empty() {
        headword.representative_reading = headword.reading.clone();
    }
    let regular = if complete.is_some() { headword.surfaces(endings) } else { Vec::new() };
    let irregular =
        forms.iter().filter(|(form, surface, _)| !regular.iter().any(|it| it.0 == *form && it.1 == surface));
    let irregular =
        irregular.cloned().map(|(form, irregular, reading)| Headword { form, irregular, reading, ..headword.clone() });
    irregular.chain(complete.map(|_| headword.clone())).collect()
}
