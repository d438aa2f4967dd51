//! The KNP format, as Kyoto University's treebanks, KNP and KWJA write it.
//!
//! ```
//! use tsugi_analyze::format::knp;
//! let text = "# S-ID:a-1\n* -1D\n+ -1D\n走る はしる 走る 動詞 2 * 0 子音動詞ラ行 10 基本形 2 NIL\nEOS\n";
//! let sentences = knp::read("example.knp", text)?;
//! let mut written = String::new();
//! knp::write(&sentences[0], &mut written);
//! assert_eq!(written, text);
//! # Ok::<(), tsugi_analyze::format::SyntaxError>(())
//! ```

mod ids;
mod reader;
mod rel;
mod writer;

pub use reader::Reader;
pub use writer::write;

use crate::{Sentence, format::SyntaxError};

/// How Juman++ spells the two characters that would break a word's line.
const ESCAPES: [(&str, &str); 2] = [(" ", "\\␣"), ("\t", "\\t")];

/// Reads a whole treebank. Sentences that have words but no phrases are left out.
pub fn read(file: &str, text: &str) -> Result<Vec<Sentence>, SyntaxError> {
    let mut reader = Reader::new(file);
    let mut sentences = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        sentences.extend(reader.push(number, line)?.filter(|read| !read.phrases.is_empty()));
    }
    reader.finish()?;
    Ok(sentences)
}

/// The id of the document that holds a sentence, which is empty for a plain sentence number.
///
/// ```
/// use tsugi_analyze::format::knp::document_id;
/// assert_eq!(document_id("w201106-0000000001-2"), "w201106-0000000001");
/// assert_eq!(document_id("wiki00000001-00-01"), "wiki00000001");
/// assert_eq!(document_id("2027-01-05-3"), "2027-01-05");
/// ```
pub fn document_id(sentence_id: &str) -> &str {
    let numbered = |prefix, digits| {
        let number = sentence_id.strip_prefix(prefix).and_then(|rest: &str| rest.split('-').next());
        number.is_some_and(|n| n.len() == digits && n.bytes().all(|byte| byte.is_ascii_digit()))
    };
    // The two treebanks add one more number to a sentence that had parentheses taken out.
    let mut hyphens = sentence_id.match_indices('-').map(|(at, _)| at);
    let end = if numbered("wiki", 8) {
        hyphens.next()
    } else if numbered("w", 6) {
        hyphens.take(2).last()
    } else {
        hyphens.next_back()
    };
    &sentence_id[..end.unwrap_or(0)]
}

/// The runs of sentences that make one document each.
pub fn documents(sentences: &[Sentence]) -> impl Iterator<Item = &[Sentence]> {
    sentences.chunk_by(|a, b| document_id(&a.id) == document_id(&b.id))
}
