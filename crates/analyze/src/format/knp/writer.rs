//! Sentences to KNP.

use super::{ESCAPES, ids, rel};
use crate::{Attachment, Conjugation, Sentence, Word, format::push_number};

/// Appends a sentence, up to and including its `EOS` line.
pub fn write(sentence: &Sentence, out: &mut String) {
    if !sentence.id.is_empty() {
        out.extend(["# S-ID:", &sentence.id, "\n"]);
    }
    for bunsetsu in &sentence.bunsetsu {
        write_head("* ", bunsetsu.head, out);
        out.push('\n');
        for phrase in &sentence.phrases[bunsetsu.phrases.clone()] {
            write_head("+ ", phrase.head, out);
            if !phrase.rels.is_empty() {
                out.push(' ');
                phrase.rels.iter().for_each(|tag| rel::write(tag, out));
            }
            out.push('\n');
            for word in sentence.words_of(phrase) {
                write_word(sentence.surface(word), word, out);
            }
        }
    }
    out.push_str("EOS\n");
}

fn write_head(mark: &str, head: Option<Attachment>, out: &mut String) {
    out.push_str(mark);
    match head {
        Some(head) => {
            push_number(out, head.index);
            out.push(['D', 'P', 'I', 'A'][head.dependency as usize]);
        }
        None => out.push_str("-1D"),
    }
}

fn write_word(surface: &str, word: &Word, out: &mut String) {
    let is_plain = |field: &str| !field.is_empty() && field.bytes().all(|byte| byte > b' ' && byte != b'\\');
    if !is_plain(surface) {
        return write_awkward_word(surface, word, out);
    }
    out.push_str(surface);
    for field in [&word.reading, &word.lemma] {
        out.push(' ');
        out.push_str(if field == surface || !is_plain(field) { surface } else { field });
    }
    write_tags(word, out);
    write_semantics(word, out);
}

/// Readers know an escape only as a whole column, so each space, tab and backslash gets a line of its own.
fn write_awkward_word(mut surface: &str, word: &Word, out: &mut String) {
    while !surface.is_empty() {
        let (piece, rest) = surface.split_at(surface.find([' ', '\t', '\\']).unwrap_or(surface.len()).max(1));
        let piece = ESCAPES.iter().find(|(plain, _)| *plain == piece).map_or(piece, |(_, escape)| escape);
        out.extend([piece, " ", piece, " ", piece]);
        write_tags(word, out);
        out.push_str(" NIL\n");
        surface = rest;
    }
}

fn write_tags(word: &Word, out: &mut String) {
    out.push_str(ids::pos_columns(word.pos, word.subpos));
    if word.conjugation == Conjugation::None {
        return out.push_str("* 0 * 0");
    }
    out.push_str(word.conjugation.into());
    out.push(' ');
    push_number(out, word.conjugation as u8);
    out.push(' ');
    out.push_str(word.form.into());
    out.push(' ');
    push_number(out, ids::form_number(word.conjugation, word.form));
}

fn write_semantics(word: &Word, out: &mut String) {
    let fits = |value: &str| !value.is_empty() && value.bytes().all(|byte| byte > b'"');
    if !fits(&word.representative_reading) || !fits(&word.representative) {
        return out.push_str(" NIL\n");
    }
    out.push_str(" \"代表表記:");
    out.push_str(&word.representative);
    out.push('/');
    out.push_str(&word.representative_reading);
    if fits(&word.potential_of) {
        out.push_str(" 可能動詞:");
        out.push_str(&word.potential_of);
        out.push('/');
        out.push_str(&crate::clause::inflect::plain_of_potential(&word.representative_reading));
    }
    if word.categories.0 != 0 {
        for (n, category) in word.categories.iter().enumerate() {
            out.push_str(if n == 0 { " カテゴリ:" } else { ";" });
            out.push_str(category.into());
        }
    }
    out.push_str("\"\n");
}
