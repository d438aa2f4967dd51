//! KNP lines to sentences.

use std::mem;

use compact_str::CompactString;
use tsugi_core::normalize;

use super::{ESCAPES, rel};
use crate::{
    Attachment, BasePhrase, Bunsetsu, Dependency, Sentence, Word,
    format::{MOST_WORDS, SyntaxError},
};

/// Collects lines into sentences. After an error it skips the rest of that sentence, so reading can go on.
///
/// A sentence in Juman++'s format has words and no phrases. Tags outside the tag set read as the default tag.
pub struct Reader {
    file: String,
    sentence: Sentence,
    last_line: u64,
    skipping: bool,
}

impl Reader {
    /// A reader whose errors name this file.
    pub fn new(file: &str) -> Reader {
        Reader { file: file.into(), sentence: Sentence::default(), last_line: 0, skipping: false }
    }

    /// Takes a line without its line break, and gives the sentence that it ends.
    pub fn push(&mut self, number: u64, line: &str) -> Result<Option<Sentence>, SyntaxError> {
        self.last_line = number;
        // A byte-order mark starts a file, so inside a sentence the same character is part of a word.
        let line =
            line.strip_prefix('\u{feff}').filter(|rest| !self.is_open() && !rest.starts_with(' ')).unwrap_or(line);
        if line.trim_ascii_end() == "EOS" {
            let sentence = mem::take(&mut self.sentence);
            if mem::take(&mut self.skipping) || sentence.words.is_empty() {
                return Ok(None);
            }
            return complete(sentence).map(Some).map_err(|cause| self.error(cause));
        }
        if !self.skipping
            && let Err(cause) = read_line(line, &mut self.sentence)
        {
            self.skipping = true;
            return Err(self.error(cause));
        }
        Ok(None)
    }

    /// Checks that the file did not end inside a sentence.
    pub fn finish(&self) -> Result<(), SyntaxError> {
        if !self.is_open() {
            return Ok(());
        }
        Err(self.error("the last sentence has no EOS: the file may be cut short".into()))
    }

    /// Whether part of a sentence has been taken.
    fn is_open(&self) -> bool {
        !self.skipping && !(self.sentence.words.is_empty() && self.sentence.bunsetsu.is_empty())
    }

    fn error(&self, cause: String) -> SyntaxError {
        SyntaxError { file: self.file.clone(), line: self.last_line, cause }
    }
}

fn read_line(line: &str, sentence: &mut Sentence) -> Result<(), String> {
    let (words, phrases) = (sentence.words.len(), sentence.phrases.len());
    if words.max(phrases).max(sentence.bunsetsu.len()) > MOST_WORDS {
        return Err(format!("a sentence has more than {MOST_WORDS} words: is EOS missing?"));
    }
    if let Some((head, _)) = line.strip_prefix("* ").and_then(read_head) {
        sentence.bunsetsu.push(Bunsetsu { phrases: phrases..phrases, head });
    } else if let Some((head, features)) = line.strip_prefix("+ ").and_then(read_head) {
        let bunsetsu = sentence.bunsetsu.last_mut().ok_or("a base phrase (+) comes before any bunsetsu (*)")?;
        bunsetsu.phrases.end += 1;
        sentence.phrases.push(BasePhrase { words: words..words, head, rels: rel::read(features)? });
    } else if let Some(columns) = Columns::split(line) {
        // A parser that knows only bunsetsu writes no base phrases.
        if let Some(bunsetsu) = sentence.bunsetsu.last_mut().filter(|last| last.phrases.is_empty()) {
            bunsetsu.phrases.end += 1;
            sentence.phrases.push(BasePhrase { words: words..words, head: bunsetsu.head, rels: Vec::new() });
        }
        if let Some(phrase) = sentence.phrases.last_mut() {
            phrase.words.end += 1;
        }
        sentence.words.push(columns.word(&mut sentence.text));
    } else if let Some(comment) = line.strip_prefix("# S-ID:") {
        if words > 0 {
            return Err("a sentence starts before the EOS of the last one".into());
        }
        sentence.id = comment.split_ascii_whitespace().next().unwrap_or_default().into();
    } else if words == 0 && matches!(line.as_bytes(), [key] if key.is_ascii_lowercase()) {
        // A stray keystroke between sentences holds nothing that could be lost.
    } else if !(line.starts_with('#') || line.starts_with("@ ") || line.starts_with(";;") || line.trim().is_empty()) {
        return Err("expected KNP: a word with 11 columns, `* 1D`, `+ 1D`, a comment or EOS".into());
    }
    Ok(())
}

/// Reads `2D <features>`.
fn read_head(rest: &str) -> Option<(Option<Attachment>, &str)> {
    let (head, features) = rest.split_once(' ').unwrap_or((rest, ""));
    let (index, letter) = head.split_at_checked(head.len().checked_sub(1)?)?;
    let dependency = match letter {
        "D" => Dependency::Ordinary,
        "P" => Dependency::Parallel,
        "I" => Dependency::Incomplete,
        "A" => Dependency::Apposition,
        _ => return None,
    };
    if index == "-1" {
        return Some((None, features));
    }
    Some((Some(Attachment { index: index.parse().ok()?, dependency, reliable: true }), features))
}

fn complete(mut sentence: Sentence) -> Result<Sentence, String> {
    let Sentence { phrases, bunsetsu, .. } = &mut sentence;
    if phrases.first().is_some_and(|first| first.words.start > 0) {
        return Err("the sentence that ends here has words before its first phrase".into());
    }
    if phrases.iter().any(|p| p.words.is_empty()) || bunsetsu.iter().any(|b| b.phrases.is_empty()) {
        return Err("the sentence that ends here has a phrase with no words".into());
    }
    // The published treebanks have a few dependencies on a phrase itself, or on one past the end.
    let mend =
        |head: &mut Option<Attachment>, own, count| head.take_if(|head| head.index == own || head.index >= count);
    let counts = (phrases.len(), bunsetsu.len());
    for (index, phrase) in phrases.iter_mut().enumerate() {
        mend(&mut phrase.head, index, counts.0);
    }
    for (index, bunsetsu) in bunsetsu.iter_mut().enumerate() {
        mend(&mut bunsetsu.head, index, counts.1);
    }
    Ok(sentence)
}

/// The eleven columns of a word's line, and what follows them.
struct Columns<'a>([&'a str; 11], &'a str);

impl<'a> Columns<'a> {
    fn split(mut line: &'a str) -> Option<Columns<'a>> {
        let mut columns = [""; 11];
        for (n, column) in columns.iter_mut().enumerate() {
            // Older tools write a space as itself, or after a backslash.
            let space = line.strip_prefix("  ").or_else(|| line.strip_prefix("\\  ")).filter(|_| n < 3);
            let end = line.bytes().position(|byte| byte == b' ').unwrap_or(line.len());
            (*column, line) = match space {
                Some(rest) => (" ", rest),
                None => (&line[..end], line.get(end + 1..).unwrap_or("")),
            };
            let is_id = n >= 4 && n % 2 == 0;
            if column.is_empty() || is_id && !column.bytes().all(|byte| byte.is_ascii_digit()) {
                return None;
            }
        }
        Some(Columns(columns, line))
    }

    fn word(&self, text: &mut String) -> Word {
        let Columns([surface, reading, lemma, pos, _, subpos, _, conjugation, _, form, _], rest) = *self;
        let [surface, reading, lemma] = [surface, reading, lemma]
            .map(|column| ESCAPES.iter().find(|(_, escape)| *escape == column).map_or(column, |(plain, _)| plain));
        let start = text.len();
        text.push_str(surface);
        let mut word = Word {
            bytes: start..text.len(),
            reading: reading.into(),
            lemma: lemma.into(),
            representative: normalize(lemma).into(),
            pos: pos.parse().unwrap_or_default(),
            subpos: subpos.parse().unwrap_or_default(),
            conjugation: conjugation.parse().unwrap_or_default(),
            form: form.parse().unwrap_or_default(),
            ..Word::default()
        };
        if let Some((semantics, _)) = rest.strip_prefix('"').and_then(|rest| rest.split_once('"')) {
            read_semantics(semantics, &mut word);
        }
        word
    }
}

fn read_semantics(semantics: &str, word: &mut Word) {
    let spelling = |value: &str| CompactString::from(normalize(value));
    for (key, value) in semantics.split(' ').filter_map(|item| item.split_once(':')) {
        match (key, value.split_once('/')) {
            ("代表表記", Some((written, reading))) if !written.is_empty() => {
                word.representative = spelling(written);
                word.representative_reading = reading.into();
            }
            ("可能動詞", Some((written, _))) => word.potential_of = spelling(written),
            ("カテゴリ", _) => word.categories = value.split(';').filter_map(|name| name.parse().ok()).collect(),
            _ => {}
        }
    }
}
