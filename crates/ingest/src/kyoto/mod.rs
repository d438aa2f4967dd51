//! Reads Kyoto University's case frame XML, one entry at a time. Unknown elements and attributes are ignored.

mod words;

use std::{
    collections::VecDeque,
    io::{self, BufRead, Read},
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use quick_xml::{
    XmlVersion,
    escape::resolve_predefined_entity,
    events::{BytesStart, Event},
};
use tsugi_core::{Frame, NounCount, Slot};

/// A slot lists this many of its commonest nouns. Its count still includes the rest.
pub const NOUNS_PER_SLOT: usize = 1000;

/// No tag or text of a frame file comes near this, and a longer one would be held in memory whole.
const LONGEST_TOKEN: usize = 1 << 20;

/// The entries of a frame file, as words with their frames. A word comes again if its headword repeats.
///
/// ```
/// let xml = r#"<caseframedata><entry headword="呼ぶ/よぶ+れる/れる" predtype="動">
///   <caseframe id="呼ぶ/よぶ+れる/れる:動1" frequency="3"><argument case="ガ格" frequency="3">
///     <component frequency="3">医者/いしゃ</component></argument></caseframe></entry></caseframedata>"#;
/// let (word, frames) = tsugi_ingest::kyoto::Reader::new("frames.xml", xml.as_bytes()).next().unwrap()?;
/// assert_eq!((word.as_str(), frames[0].slots[0].nouns[0].noun.as_str()), ("呼ばれる", "医者"));
/// # anyhow::Ok(())
/// ```
pub struct Reader<R> {
    name: String,
    xml: quick_xml::Reader<Counted<R>>,
    buffer: Vec<u8>,
    open: Vec<Element>,
    entry: Entry,
    ready: VecDeque<(String, Vec<Frame>)>,
    has_entries: bool,
    finished: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Element {
    Entry,
    Frame,
    Slot,
    Noun,
    Unknown,
}

/// The entry being read.
#[derive(Default)]
struct Entry {
    headword: String,
    kind: String,
    frames: Vec<Frame>,
    frame: Frame,
    slot: Slot,
    noun: String,
    noun_count: u64,
}

impl<R: BufRead> Reader<R> {
    /// Reads decompressed UTF-8. Errors call the file `name`.
    pub fn new(name: &str, input: R) -> Reader<R> {
        let mut xml = quick_xml::Reader::from_reader(Counted { input, line: 1, token: 0 });
        xml.config_mut().expand_empty_elements = true;
        Reader {
            name: name.to_owned(),
            xml,
            buffer: Vec::new(),
            open: Vec::new(),
            entry: Entry::default(),
            ready: VecDeque::new(),
            has_entries: false,
            finished: false,
        }
    }

    fn step(&mut self) -> Result<()> {
        self.buffer.clear();
        self.xml.get_mut().token = 0;
        let inside = self.open.last().copied();
        match self.xml.read_event_into(&mut self.buffer).map_err(|error| anyhow!("{error}"))? {
            Event::Start(tag) => {
                ensure!(self.open.len() < 256, "elements nest more than 256 deep");
                let parent = self.open.iter().copied().rfind(|&open| open != Element::Unknown);
                self.open.push(self.entry.start(&tag, parent)?);
            }
            Event::End(_) => match self.open.pop() {
                Some(Element::Entry) => {
                    self.has_entries = true;
                    self.ready.extend(self.entry.finish());
                }
                Some(Element::Frame) => self.entry.end_frame(),
                Some(Element::Slot) => self.entry.end_slot(),
                Some(Element::Noun) => self.entry.end_noun(),
                Some(Element::Unknown) | None => {}
            },
            Event::Text(text) if inside == Some(Element::Noun) => self.entry.noun.push_str(&text),
            Event::CData(text) if inside == Some(Element::Noun) => self.entry.noun.push_str(&text),
            Event::GeneralRef(name) if inside == Some(Element::Noun) => {
                match (name.resolve_char_ref()?, resolve_predefined_entity(&name)) {
                    (Some(character), _) => self.entry.noun.push(character),
                    (None, Some(text)) => self.entry.noun.push_str(text),
                    (None, None) => bail!("unknown entity &{};", &*name),
                }
            }
            Event::Eof => {
                ensure!(self.open.is_empty(), "the file ends inside an element: it is cut short");
                ensure!(self.has_entries, "no <entry> element: this is not Kyoto case frame XML");
                self.finished = true;
            }
            _ => {}
        }
        Ok(())
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<(String, Vec<Frame>)>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && !self.finished {
            if let Err(error) = self.step() {
                self.finished = true;
                return Some(Err(error.context(format!("{}:{}", self.name, self.xml.get_ref().line))));
            }
        }
        self.ready.pop_front().map(Ok)
    }
}

impl Entry {
    fn start(&mut self, tag: &BytesStart, parent: Option<Element>) -> Result<Element> {
        Ok(match (tag.name().0, parent) {
            ("entry", None) => {
                self.headword = attribute(tag, "headword")?.context("<entry> has no headword")?;
                self.kind = attribute(tag, "predtype")?.unwrap_or_default();
                Element::Entry
            }
            ("caseframe", Some(Element::Entry)) => {
                let numbered = || format!("{}:{}{}", self.headword, self.kind, self.frames.len() + 1);
                self.frame.id = attribute(tag, "id")?.unwrap_or_else(numbered);
                self.frame.count = frequency(tag)?.unwrap_or(0);
                Element::Frame
            }
            ("argument", Some(Element::Frame)) => {
                let case = attribute(tag, "case")?.context("<argument> has no case")?;
                self.slot.case = words::case(&case);
                self.slot.count = frequency(tag)?.unwrap_or(0);
                Element::Slot
            }
            ("component", Some(Element::Slot)) => {
                self.noun.clear();
                self.noun_count = frequency(tag)?.unwrap_or(1);
                Element::Noun
            }
            _ => Element::Unknown,
        })
    }

    fn end_noun(&mut self) {
        let noun = words::noun(self.noun.trim());
        if !noun.is_empty() && self.noun_count > 0 {
            self.slot.nouns.push(NounCount { noun, count: self.noun_count });
        }
    }

    fn end_slot(&mut self) {
        let mut slot = std::mem::take(&mut self.slot);
        let listed = slot.nouns.iter().fold(0, |sum: u64, noun| sum.saturating_add(noun.count));
        slot.count = slot.count.max(listed);
        // Nouns that differ only in their readings have become one.
        slot.nouns.sort_unstable_by(|a, b| a.noun.cmp(&b.noun));
        slot.nouns.dedup_by(|later, earlier| {
            let same = later.noun == earlier.noun;
            if same {
                earlier.count = earlier.count.saturating_add(later.count);
            }
            same
        });
        slot.nouns.sort_by_key(|noun| std::cmp::Reverse(noun.count));
        slot.nouns.truncate(NOUNS_PER_SLOT);
        slot.nouns.shrink_to_fit();
        self.frame.slots.push(slot);
    }

    fn end_frame(&mut self) {
        let mut frame = std::mem::take(&mut self.frame);
        if frame.count == 0 {
            frame.count = frame.slots.iter().map(|slot| slot.count).max().unwrap_or(0);
        }
        self.frames.push(frame);
    }

    fn finish(&mut self) -> impl Iterator<Item = (String, Vec<Frame>)> {
        let frames = std::mem::take(&mut self.frames);
        let words = frames.first().map_or_default(|frame| {
            let in_id = frame.id.rsplit(':').next().unwrap_or_default();
            words::headwords(&self.headword, if self.kind.is_empty() { in_id } else { &self.kind })
        });
        let copies = std::iter::repeat_n(frames, words.len());
        words.into_iter().zip(copies)
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Result<Option<String>> {
    let Some(attribute) = tag.try_get_attribute(name)? else { return Ok(None) };
    Ok(Some(attribute.normalized_value(XmlVersion::Explicit1_0)?.into_owned()))
}

/// A count. Some files weight their examples, and so have fractions.
fn frequency(tag: &BytesStart) -> Result<Option<u64>> {
    let Some(attribute) = tag.try_get_attribute("frequency")? else { return Ok(None) };
    match attribute.value.trim().parse::<f64>() {
        Ok(count) if count.is_finite() && count >= 0.0 => Ok(Some(count.ceil() as u64)),
        _ => bail!("the frequency {:?} is not a count", attribute.value),
    }
}

/// Counts the lines read, and the bytes of the current token.
struct Counted<R> {
    input: R,
    line: u64,
    token: usize,
}

impl<R: BufRead> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

impl<R: BufRead> BufRead for Counted<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.token > LONGEST_TOKEN {
            return Err(io::Error::other("a tag or text is longer than 1 MiB"));
        }
        self.input.fill_buf()
    }

    fn consume(&mut self, length: usize) {
        if length > 0
            && let Ok(bytes) = self.input.fill_buf()
        {
            self.line += bytes[..length].iter().filter(|&&byte| byte == b'\n').count() as u64;
        }
        self.token += length;
        self.input.consume(length);
    }
}

#[cfg(test)]
mod tests {
    use tsugi_core::Case;

    use super::*;

    fn read(xml: &str) -> Result<Vec<(String, Vec<Frame>)>> {
        Reader::new("f.xml", xml.as_bytes()).collect()
    }

    const FILE: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<caseframedata><note>ignored</note>
<entry headword="貼る/はる?張る/はる" predtype="動" extra="1">
<caseframe id="貼る/はる:動1" frequency="20"><feature/>
<argument case="ヲ格" frequency="19"><component frequency="3">紙/かみ</component>
<component frequency="9"> 切手/きって </component><component frequency="2">紙/し</component>
<component frequency="1">&lt;数量&gt;+枚/まい</component></argument>
<argument case="外の関係"><component><![CDATA[<補文>]]></component></argument>
</caseframe></entry>
<entry headword="コーチ/こーち"><caseframe id="コーチ/こーち:名1"><argument case="所属格" frequency="4"/></caseframe></entry>
</caseframedata>"#;

    #[test]
    fn reads_frames_under_each_alternative() {
        let entries = read(FILE).unwrap();
        let words: Vec<_> = entries.iter().map(|(word, _)| word.as_str()).collect();
        assert_eq!(words, ["貼る", "張る", "コーチ"]);
        let frame = &entries[0].1[0];
        assert_eq!((frame.id.as_str(), frame.count), ("貼る/はる:動1", 20));
        let nouns = &frame.slot(Case::Wo).unwrap().nouns;
        let nouns: Vec<_> = nouns.iter().map(|noun| (noun.noun.as_str(), noun.count)).collect();
        assert_eq!(nouns, [("切手", 9), ("紙", 5), ("〈数量〉", 1)]);
        assert_eq!(frame.slots[1].nouns[0].noun, "〈補文〉");
        let nominal = &entries[2].1[0];
        assert!(nominal.is_nominal());
        assert_eq!((nominal.count, nominal.slots[0].case.as_str()), (4, "所属"));
    }

    #[test]
    fn errors_name_the_line() {
        let error = |xml: &str| format!("{:#}", read(xml).unwrap_err());
        assert!(error(&FILE.replace("\"9\"", "\"many\"")).starts_with("f.xml:6: the frequency"));
        assert!(error(&FILE.replace("</caseframe></entry>\n<e", "</entry>\n<e")).starts_with("f.xml:9:"));
        assert!(error("<html></html>").contains("not Kyoto case frame XML"));
    }

    #[test]
    fn a_file_cut_anywhere_is_an_error() {
        assert!(FILE.char_indices().all(|(end, _)| read(&FILE[..end]).is_err()));
    }
}
