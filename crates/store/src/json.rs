//! The one JSON form of an entry.

use serde::Serialize;
use tsugi_core::{Configuration, Entry, Example, Link};

use crate::{
    EntryRef, Result,
    layout::{
        cursor::Cursor,
        record::Details,
        words::{Words, spell_out},
    },
};

/// Appends one line of JSON Lines to a buffer: an entry's record, with any other fields before or after it. A line
/// that is dropped before its [`end`](Self::end) leaves the buffer as it was.
///
/// ```
/// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
/// let mut out = Vec::new();
/// tsugi_store::JsonLine::new(&mut out).field("id", "p1").stored(&kb.entry(1)?.unwrap(), 0)?.end();
/// assert!(out.starts_with(r#"{"id":"p1","first":"切手を貼る","second":"ポストに入れる","#.as_bytes()));
/// # Ok::<(), tsugi_store::Error>(())
/// ```
#[must_use = "a line is kept only by `end`"]
pub struct JsonLine<'a> {
    out: &'a mut Vec<u8>,
    /// The length of the buffer without the unfinished line.
    start: usize,
}

impl<'a> JsonLine<'a> {
    /// Starts a line.
    ///
    /// ```
    /// let mut out = Vec::new();
    /// tsugi_store::JsonLine::new(&mut out).end();
    /// assert_eq!(out, b"{}\n");
    /// ```
    #[inline]
    pub fn new(out: &'a mut Vec<u8>) -> JsonLine<'a> {
        let start = out.len();
        out.push(b'{');
        JsonLine { out, start }
    }

    /// Adds a field.
    ///
    /// # Panics
    /// If the value has no JSON form, as a map whose keys are lists has none.
    ///
    /// ```
    /// let mut out = Vec::new();
    /// tsugi_store::JsonLine::new(&mut out).field("id", 7).field("matched", ["薬"]).end();
    /// assert_eq!(out, "{\"id\":7,\"matched\":[\"薬\"]}\n".as_bytes());
    /// ```
    #[inline]
    pub fn field(mut self, name: &str, value: impl Serialize) -> JsonLine<'a> {
        self.string(name);
        self.raw(":");
        self.value(value);
        self.raw(",");
        self
    }

    /// Adds the fields of an entry in a file, with up to `examples` support sentences.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// let mut out = Vec::new();
    /// tsugi_store::JsonLine::new(&mut out).stored(&kb.entry(1)?.unwrap(), 1)?.end();
    /// assert!(String::from_utf8_lossy(&out).contains(r#""examples":["封筒に切手を貼ってポストに入れた。"]"#));
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn stored(mut self, entry: &EntryRef, examples: usize) -> Result<JsonLine<'a>> {
        let written = self.record(entry.kb.entry_words(), &entry.details, entry.shared, entry.probability, entry.score);
        entry.kb.checked(written)?;
        self.examples(&entry.examples(examples)?);
        Ok(self)
    }

    /// Adds the fields of an entry in memory, with up to `examples` support sentences.
    ///
    /// ```
    /// let mut out = Vec::new();
    /// tsugi_store::JsonLine::new(&mut out).entry(&tsugi_store::Entry::default(), 0).end();
    /// assert!(String::from_utf8_lossy(&out).contains(r#""count":null"#));
    /// ```
    pub fn entry(mut self, entry: &Entry, examples: usize) -> JsonLine<'a> {
        let mut stored = Vec::with_capacity(256);
        Details::write(&mut stored, entry, None, spell_out);
        Details::read(Cursor(&stored))
            .and_then(|details| self.record(Words(None), &details, entry.shared, entry.probability, entry.score))
            .expect("details that were just written can be read");
        self.examples(&entry.examples[..examples.min(entry.examples.len())]);
        self
    }

    /// Closes the object and the line.
    ///
    /// ```
    /// let mut out = Vec::new();
    /// drop(tsugi_store::JsonLine::new(&mut out).field("lost", true));
    /// tsugi_store::JsonLine::new(&mut out).field("kept", true).end();
    /// assert_eq!(out, b"{\"kept\":true}\n");
    /// ```
    #[inline]
    pub fn end(mut self) {
        self.close("}\n");
        self.start = self.out.len();
    }

    fn record<'w>(
        &mut self,
        words: Words<'w>,
        details: &Details<'w>,
        shared: Configuration,
        probability: f32,
        score: Option<f32>,
    ) -> Option<()> {
        self.raw(r#""first":""#);
        self.event(words, details.first)?;
        self.raw(r#"","second":""#);
        self.event(words, details.second)?;
        self.raw(r#"","shared":""#);
        for link in shared.links() {
            self.link(link);
            self.raw(" ");
        }
        self.out.pop_if(|last| *last == b' ');
        self.raw(r#"","probability":"#);
        self.value(probability);
        self.raw(r#","participants":["#);
        for participant in Words::participants(details.participants) {
            let (link, nouns) = participant?;
            self.raw(r#"{"link":""#);
            self.link(link);
            self.raw("\"");
            self.nouns(words, nouns)?;
        }
        self.close(r#"],"classes":["#);
        for class in words.classes(details.classes) {
            let (class, nouns) = class?;
            self.raw(r#"{"class":"#);
            self.string(class);
            self.nouns(words, nouns)?;
        }
        self.close(r#"],"relation":"#);
        if let Some(commonest) = details.relations.commonest() {
            self.string(commonest.into());
            self.raw(r#","relations":{"#);
            for (relation, count) in details.relations.iter() {
                self.string(relation.into());
                self.raw(":");
                self.value(count);
                self.raw(",");
            }
            self.close("}");
        } else {
            self.raw(r#"null,"relations":null"#);
        }
        self.raw(r#","count":"#);
        self.value(details.count);
        self.raw(r#","documents":"#);
        self.value(details.documents);
        self.raw(r#","score":"#);
        self.value(score);
        Some(())
    }

    fn examples(&mut self, examples: &[Example]) {
        self.raw(r#","examples":["#);
        for example in examples {
            self.value(&example.text);
            self.raw(",");
        }
        self.close("],");
        if examples.iter().any(|example| example.record.is_some()) {
            self.raw(r#""example_records":"#);
            self.value(examples.iter().map(|example| &example.record).collect::<Vec<_>>());
            self.raw(",");
        }
    }

    fn event<'w>(&mut self, words: Words<'w>, event: Cursor<'w>) -> Option<()> {
        let (predicate, arguments) = words.event(event)?;
        for argument in arguments {
            let (case, noun) = argument?;
            self.escaped(noun);
            self.raw(case.particle());
        }
        self.escaped(predicate);
        Some(())
    }

    /// Writes the last field of a participant or class, and closes it.
    fn nouns<'w>(&mut self, words: Words<'w>, nouns: Cursor<'w>) -> Option<()> {
        self.raw(r#","nouns":["#);
        for noun in words.list(nouns) {
            self.string(noun?);
            self.raw(",");
        }
        self.close("]},");
        Some(())
    }

    fn link(&mut self, link: Link) {
        // `Display` would cost as much as the rest of the record.
        const LETTERS: &[u8; 4] = b"gwnd";
        self.out.extend_from_slice(&[LETTERS[link.index() / 4], b'-', LETTERS[link.index() % 4]]);
    }

    #[inline(always)]
    fn raw(&mut self, json: &str) {
        self.out.extend_from_slice(json.as_bytes());
    }

    /// Ends a list or object, each of whose items was written with a comma after it.
    #[inline(always)]
    fn close(&mut self, json: &str) {
        self.out.pop_if(|last| *last == b',');
        self.raw(json);
    }

    #[inline]
    fn value(&mut self, value: impl Serialize) {
        serde_json::to_writer(&mut *self.out, &value).expect("the value has a JSON form");
    }

    #[inline]
    fn string(&mut self, text: &str) {
        self.raw("\"");
        self.escaped(text);
        self.raw("\"");
    }

    /// Writes the inside of a string.
    #[inline]
    fn escaped(&mut self, text: &str) {
        if text.bytes().all(|byte| byte >= b' ' && byte != b'"' && byte != b'\\') {
            self.raw(text);
        } else {
            let opening_quote = self.out.len();
            self.value(text);
            self.out.pop();
            self.out.remove(opening_quote);
        }
    }
}

impl Drop for JsonLine<'_> {
    #[inline]
    fn drop(&mut self) {
        self.out.truncate(self.start);
    }
}
