//! Sentences to CoNLL-U.

use tsugi_core::Case;

use crate::{BasePhrase, Conjugation, Dependency, Form, Pos, Sentence, SubPos, Word, format::push_number};

/// Appends a sentence and the empty line after it.
///
/// Each base phrase's content word depends on that of its head, and its other words depend on it. Relations are
/// named by rule from particles and parts of speech. Spaces are no words here: the text and `MISC` keep them.
pub fn write(sentence: &Sentence, starts_document: bool, out: &mut String) {
    let is_visible = |word: &Word| !sentence.surface(word).trim().is_empty();
    let numbers: Vec<usize> = sentence
        .words
        .iter()
        .scan(0, |count, word| {
            *count += usize::from(is_visible(word));
            Some(*count)
        })
        .collect();
    let cores: Vec<Option<usize>> = sentence.phrases.iter().map(|phrase| core(sentence, phrase, is_visible)).collect();
    let Some(root) = cores.iter().flatten().next_back().copied() else { return };
    if starts_document {
        out.push_str("# newdoc\n");
    }
    out.extend(["# sent_id = ", &sentence.id, "\n# text = ", sentence.text.trim(), "\n"]);
    for bunsetsu in &sentence.bunsetsu {
        let mut label = "B";
        for index in bunsetsu.phrases.clone() {
            let (phrase, Some(core)) = (&sentence.phrases[index], cores[index]) else { continue };
            let governor =
                phrase.head.filter(|head| head.index > index).and_then(|head| cores[head.index]).unwrap_or(root);
            for at in phrase.words.clone().filter(|&at| is_visible(&sentence.words[at])) {
                let word = &sentence.words[at];
                let (head, relation) = if at == root {
                    (0, "root")
                } else if at == core {
                    (numbers[governor], outer_relation(sentence, phrase, core, governor))
                } else {
                    (numbers[core], inner_relation(word, at < core, &sentence.words[core]))
                };
                push_number(out, numbers[at]);
                write_word(sentence.surface(word), word, out);
                push_number(out, head);
                out.extend(["\t", relation, "\t_\tBunsetuBILabel=", std::mem::replace(&mut label, "I")]);
                write_spaces(&sentence.text[word.bytes.end..], out);
            }
        }
    }
    out.push('\n');
}

/// The first content word of a base phrase, or else its first word.
fn core(sentence: &Sentence, phrase: &BasePhrase, is_visible: impl Fn(&Word) -> bool) -> Option<usize> {
    let is_content = |at: &usize| {
        !matches!(
            sentence.words[*at].pos,
            Pos::特殊 | Pos::助詞 | Pos::助動詞 | Pos::判定詞 | Pos::接頭辞 | Pos::接尾辞
        )
    };
    let mut visible = phrase.words.clone().filter(|&at| is_visible(&sentence.words[at]));
    visible.clone().find(is_content).or_else(|| visible.next())
}

/// The columns from FORM to FEATS, with a tab on each side.
fn write_word(surface: &str, word: &Word, out: &mut String) {
    let lemma = if word.lemma.is_empty() { surface } else { &word.lemma };
    for column in [surface, lemma] {
        out.push('\t');
        out.extend(column.split_whitespace());
    }
    out.extend(["\t", universal(word), "\t", word.pos.into()]);
    if word.subpos != SubPos::None {
        out.extend(["-", word.subpos.into()]);
    }
    if word.conjugation != Conjugation::None {
        out.extend(["-", word.conjugation.into(), "-", word.form.into()]);
    }
    out.push_str("\t_\t");
}

fn write_spaces(rest: &str, out: &mut String) {
    match &rest[..rest.len() - rest.trim_start().len()] {
        "" => out.push_str("|SpaceAfter=No"),
        " " => {}
        spaces => {
            out.push_str("|SpacesAfter=");
            for space in spaces.chars() {
                match space {
                    ' ' => out.push_str("\\s"),
                    '\t' => out.push_str("\\t"),
                    other => out.push_str(&format!("\\u{:04X}", u32::from(other))),
                }
            }
        }
    }
    out.push('\n');
}

fn universal(word: &Word) -> &'static str {
    use SubPos::*;
    match (word.pos, word.subpos) {
        (_, 記号) => "SYM",
        (Pos::特殊, _) => "PUNCT",
        (_, 固有名詞 | 地名 | 人名 | 組織名) => "PROPN",
        (_, 数詞) => "NUM",
        (_, 名詞形態指示詞) => "PRON",
        (Pos::連体詞, _) | (_, 連体詞形態指示詞) => "DET",
        (Pos::副詞 | Pos::指示詞, _) => "ADV",
        (Pos::動詞, _) => "VERB",
        (Pos::形容詞, _) => "ADJ",
        (Pos::判定詞 | Pos::助動詞, _) | (_, 動詞性接尾辞 | 形容詞性述語接尾辞) => "AUX",
        (_, 終助詞 | 形容詞性名詞接尾辞 | 名詞性述語接尾辞) => "PART",
        (_, 接続助詞) if !matches!(&*word.lemma, "の" | "と" | "や") => "SCONJ",
        (Pos::助詞, _) => "ADP",
        (Pos::接続詞, _) => "CCONJ",
        (Pos::感動詞, _) => "INTJ",
        (Pos::名詞 | Pos::接頭辞 | Pos::接尾辞 | Pos::未定義語, _) => "NOUN",
    }
}

/// The relation of a word to the content word of its own base phrase.
fn inner_relation(word: &Word, precedes: bool, core: &Word) -> &'static str {
    match word.pos {
        Pos::特殊 if word.subpos != SubPos::記号 => "punct",
        Pos::特殊 => "dep",
        _ if precedes => "compound",
        Pos::判定詞 => "cop",
        Pos::助詞 if core.form == Form::None && word.subpos != SubPos::終助詞 => "case",
        Pos::助詞 => "mark",
        _ if word.subpos == SubPos::形式名詞 => "mark",
        _ if word.form != Form::None => "aux",
        _ => "compound",
    }
}

/// The relation of a base phrase to the one that it modifies.
fn outer_relation(sentence: &Sentence, phrase: &BasePhrase, core: usize, governor: usize) -> &'static str {
    let rest = &sentence.words[core..phrase.words.end];
    let is_predicate = |words: &[Word]| words.iter().any(|word| !matches!(word.form, Form::None | Form::語幹));
    let modifies_predicate = is_predicate(&sentence.words[governor..sentence.words.len().min(governor + 2)]);
    let mut particles = rest.iter().filter(|word| word.pos == Pos::助詞).map(|word| &*word.lemma);
    let case = particles.clone().find_map(Case::from_particle);
    match universal(&rest[0]) {
        "PUNCT" => "punct",
        "DET" => "det",
        "CCONJ" => "cc",
        "INTJ" => "discourse",
        "ADV" => "advmod",
        _ if phrase.head.is_some_and(|head| head.dependency == Dependency::Apposition) => "nmod",
        _ if case == Some(Case::Ga) && modifies_predicate && !is_predicate(rest) => "nsubj",
        _ if case == Some(Case::Wo) => "obj",
        _ if is_predicate(rest) && case == Some(Case::Ga) => "csubj",
        _ if is_predicate(rest) && modifies_predicate => "advcl",
        _ if is_predicate(rest) => "acl",
        _ if case.is_none() && particles.clone().any(|particle| matches!(particle, "は" | "も")) => "nsubj",
        _ if modifies_predicate && particles.next_back() != Some("の") => "obl",
        "NUM" if rest.len() == 1 => "nummod",
        _ if rest.iter().all(|word| !matches!(word.pos, Pos::助詞 | Pos::特殊)) => "compound",
        _ => "nmod",
    }
}
