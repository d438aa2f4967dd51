use std::{
    collections::BTreeMap,
    fmt,
    path::Path,
    sync::{Arc, OnceLock},
};

use tsugi_core::{Configuration, Frame, normalize};

use crate::{
    Bytes, Entries, EntryRef, FrameRef, Meta, Result, Table,
    layout::{
        container::{Archives, Container},
        cursor::Cursor,
        map::Map,
        name,
        postings::{Index, Postings},
        record::{Details, RECORDS_PER_BLOCK, RecordBlock},
        sentences::Sentences,
        words::{WordBlock, Words},
    },
};

/// An open knowledge base. Clones share it, and so can threads.
///
/// Events are given as they print, in dictionary form: `切手を貼る`, `雨が降らない`, `〈飲み物〉を注ぐ`. Width and
/// Unicode form make no difference.
///
/// ```
/// let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
/// let entry = kb.pair("切手を貼る", "ﾎﾟｽﾄに入れる")?.unwrap();
/// assert_eq!(entry.shared.to_string(), "g-g n-w");
/// # Ok::<(), tsugi_store::Error>(())
/// ```
#[derive(Clone)]
pub struct KnowledgeBase(Arc<Sections>);

struct Sections {
    container: Container,
    meta: OnceLock<Meta>,
    entries: Archives<RecordBlock>,
    entry_words: Archives<WordBlock>,
    sentences: Sentences,
    /// One for each [`Index`].
    indexes: Vec<Map>,
    frames: Map,
    frame_words: Archives<WordBlock>,
    tables: BTreeMap<String, Arc<Map>>,
}

impl KnowledgeBase {
    /// Maps a file. Replacing it by renaming, as tsugi does, has no effect on those who have it open. Once it has been
    /// overwritten in place, their queries fail.
    ///
    /// ```
    /// assert!(tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi").is_ok());
    /// ```
    pub fn open(path: impl AsRef<Path>) -> Result<KnowledgeBase> {
        KnowledgeBase::new(Bytes::open(path.as_ref())?)
    }

    /// Reads a file's contents in place, at any alignment.
    ///
    /// ```
    /// use tsugi_store::{Bytes, KnowledgeBase};
    /// static FILE: &[u8] = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/format-1.tsugi"));
    /// assert!(KnowledgeBase::new(Bytes::from_static("the embedded file", FILE)).is_ok());
    /// ```
    pub fn new(bytes: Bytes) -> Result<KnowledgeBase> {
        let container = Container::new(bytes)?;
        let maps = container.names().filter_map(|section| section.strip_suffix(name::KEYS));
        let tables = maps.filter_map(|map| {
            let table = map.strip_prefix(name::TABLE)?.to_owned();
            Some(Map::open(&container, map).map(|map| (table, Arc::new(map))))
        });
        Ok(KnowledgeBase(Arc::new(Sections {
            meta: OnceLock::new(),
            entries: Archives::open(&container, name::ENTRIES)?,
            entry_words: Archives::open(&container, name::ENTRY_WORDS)?,
            sentences: Sentences { section: container.section(name::SENTENCES)?, digest: container.digest },
            indexes: Index::NAMES.iter().map(|index| Map::open(&container, index)).collect::<Result<_>>()?,
            frames: Map::open(&container, name::FRAMES)?,
            frame_words: Archives::open(&container, name::FRAME_WORDS)?,
            tables: tables.collect::<Result<_>>()?,
            container,
        })))
    }

    /// What follows an event. An entry about a class is also found by each member that it lists.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert_eq!(kb.after("茶を注ぐ")?.next().unwrap()?.first()?.to_string(), "〈飲み物〉を注ぐ");
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn after(&self, event: &str) -> Result<Entries<'_>> {
        self.find(Index::First, event)
    }

    /// What precedes an event.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert_eq!(kb.before("ポストに入れる")?.next().unwrap()?.first()?.to_string(), "切手を貼る");
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn before(&self, event: &str) -> Result<Entries<'_>> {
        self.find(Index::Second, event)
    }

    /// The entries whose first event has this predicate, with any arguments or none.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert_eq!(kb.after_predicate("貼る")?.count(), 2);
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn after_predicate(&self, predicate: &str) -> Result<Entries<'_>> {
        self.find(Index::FirstPredicate, predicate)
    }

    /// The entries whose second event has this predicate, with any arguments or none.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert_eq!(kb.before_predicate("入れる")?.count(), 1);
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn before_predicate(&self, predicate: &str) -> Result<Entries<'_>> {
        self.find(Index::SecondPredicate, predicate)
    }

    /// The entries in which a noun or class is an argument, a member of a class or a participant.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert_eq!(kb.with_noun("封筒")?.count(), 1);
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn with_noun(&self, noun: &str) -> Result<Entries<'_>> {
        self.find(Index::Noun, noun)
    }

    /// The entry of exactly these two events, or else the best whose classes list their nouns.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert!(kb.pair("酒を注ぐ", "飲む")?.is_some() && kb.pair("飲む", "酒を注ぐ")?.is_none());
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn pair(&self, first: &str, second: &str) -> Result<Option<EntryRef<'_>>> {
        let after = self.after(first)?;
        if after.is_empty() {
            return Ok(None);
        }
        let common = self.checked(intersection(after.postings, self.before(second)?.postings))?;
        let mut best = None;
        for number in common {
            let entry = self.checked(self.read_entry(number))?;
            let is = |event: tsugi_core::Event, text| normalize(&event.to_string()) == normalize(text);
            if is(entry.first()?, first) && is(entry.second()?, second) {
                return Ok(Some(entry));
            }
            best.get_or_insert(entry);
        }
        Ok(best)
    }

    /// Every entry, by its first event and then by descending score.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert_eq!(kb.entries().count() as u64, kb.len());
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn entries(&self) -> impl Iterator<Item = Result<EntryRef<'_>>> {
        (0..self.len()).map(|number| self.checked(self.read_entry(number)))
    }

    /// The entry at a place in [`KnowledgeBase::entries`].
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert!(kb.entry(0)?.is_some() && kb.entry(kb.len())?.is_none());
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn entry(&self, number: u64) -> Result<Option<EntryRef<'_>>> {
        (number < self.len()).then(|| self.checked(self.read_entry(number))).transpose()
    }

    /// The number of entries.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert_eq!(kb.len(), 4);
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn len(&self) -> u64 {
        self.0.entries.items()
    }

    /// Whether there are no entries. There may still be frames.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert!(!kb.is_empty());
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The events that start with a prefix and that [`after`](Self::after) or [`before`](Self::before) finds, in byte
    /// order.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert_eq!(kb.complete("切手").collect::<Result<Vec<_>, _>>()?, ["切手を貼る"]);
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn complete<'a>(&'a self, prefix: &str) -> impl Iterator<Item = Result<String>> + use<'a> {
        let prefix = normalize(prefix);
        let [mut firsts, mut seconds] = [Index::First, Index::Second].map(|index| {
            let keys = self.0.indexes[index as usize].prefixed(prefix.as_bytes());
            keys.map(|key| String::from_utf8(key?.0).ok()).peekable()
        });
        std::iter::from_fn(move || {
            // Damage is `None`, which sorts before any key, so it is never passed over.
            let key = [firsts.peek(), seconds.peek()].into_iter().flatten().min()?.clone();
            firsts.next_if_eq(&key);
            seconds.next_if_eq(&key);
            Some(self.checked(key))
        })
    }

    /// The case frames of a predicate or noun.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert_eq!(kb.frames("貼る")?[0].slots[0].nouns[0].noun, "切手");
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn frames(&self, word: &str) -> Result<Vec<Frame>> {
        self.frame_refs(word)?.iter().map(FrameRef::to_frame).collect()
    }

    /// The case frames of a word, with no noun decoded yet.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert_eq!(kb.frame_refs("貼る")?.iter().map(|frame| frame.count).sum::<u64>(), 15);
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn frame_refs(&self, word: &str) -> Result<Vec<FrameRef<'_>>> {
        match self.checked(self.0.frames.address(normalize(word).as_bytes()))? {
            Some(address) => self.checked(self.frames_at(address)),
            None => Ok(Vec::new()),
        }
    }

    /// Every word that has frames, in byte order, with its frames.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// let (word, frames) = kb.all_frames().next().unwrap()?;
    /// assert!(word == "コーチ" && frames[0].is_nominal);
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn all_frames(&self) -> impl Iterator<Item = Result<(String, Vec<FrameRef<'_>>)>> {
        self.0.frames.prefixed(b"").map(|row| {
            self.checked(
                row.and_then(|(word, address)| Some((String::from_utf8(word).ok()?, self.frames_at(address)?))),
            )
        })
    }

    /// A named table. It is empty if the file has none of that name.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert!(kb.table("readings").get("封筒")?.is_some());
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn table(&self, name: &str) -> Table {
        Table { kb: self.clone(), map: self.0.tables.get(name).cloned() }
    }

    /// How the file was made, and how much it holds.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert_eq!(kb.meta()?.contents.frames, 3);
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn meta(&self) -> Result<&Meta> {
        if let Some(meta) = self.0.meta.get() {
            return Ok(meta);
        }
        let section = self.container().section(name::META)?;
        let meta = self.checked(section.block(0).and_then(|json| serde_json::from_slice(json).ok()))?;
        Ok(self.0.meta.get_or_init(|| meta))
    }

    /// The file's bytes, and its name.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert!(kb.bytes().name().ends_with("format-1.tsugi"));
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn bytes(&self) -> &Bytes {
        &self.container().bytes
    }

    /// A number that differs whenever the contents do.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert_eq!(kb.fingerprint(), kb.clone().fingerprint());
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn fingerprint(&self) -> u64 {
        self.container().digest
    }

    /// Checks every byte of the file against its checksums.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// kb.verify()?;
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn verify(&self) -> Result<()> {
        self.container().verify()?;
        self.meta().map(drop)
    }

    #[inline]
    fn find(&self, index: Index, key: &str) -> Result<Entries<'_>> {
        let postings = self.checked(Postings::of(&self.0.indexes[index as usize], &normalize(key)))?;
        Ok(Entries { kb: self, postings })
    }

    fn frames_at(&self, address: u64) -> Option<Vec<FrameRef<'_>>> {
        Cursor(self.0.frames.value(address)?).items(|rest| FrameRef::read(self, rest)).collect()
    }

    #[inline]
    pub(crate) fn read_entry(&self, number: u64) -> Option<EntryRef<'_>> {
        let block = self.0.entries.get(usize::try_from(number / RECORDS_PER_BLOCK).ok()?)?;
        let record = block.records.get((number % RECORDS_PER_BLOCK) as usize)?;
        let details = Details::read(Cursor(block.details.get(record.details.to_native() as usize..)?))?;
        Some(EntryRef {
            number,
            shared: Configuration(record.shared.to_native()),
            probability: record.probability.to_native(),
            relations: details.relations,
            count: details.count,
            documents: details.documents,
            score: Some(record.score.to_native()).filter(|score| !score.is_nan()),
            kb: self,
            details,
        })
    }

    #[inline]
    pub(crate) fn entry_words(&self) -> Words<'_> {
        Words(Some(&self.0.entry_words))
    }

    #[inline]
    pub(crate) fn frame_word<'a>(&'a self, rest: &mut Cursor<'a>) -> Option<&'a str> {
        Words(Some(&self.0.frame_words)).read(rest)
    }

    pub(crate) fn container(&self) -> &Container {
        &self.0.container
    }

    pub(crate) fn sentences(&self) -> &Sentences {
        &self.0.sentences
    }

    /// Turns a failure to decode into the error for damage.
    #[inline]
    pub(crate) fn checked<T>(&self, decoded: Option<T>) -> Result<T> {
        decoded.ok_or_else(|| self.container().damaged())
    }
}

impl fmt::Debug for KnowledgeBase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "KnowledgeBase({:?}, {} entries)", self.bytes().name(), self.len())
    }
}

/// The entries of both lists, best first.
fn intersection(one: Postings, other: Postings) -> Option<Vec<u64>> {
    let shorter_length = one.clone().zip(other.clone()).count();
    let (shorter, longer) = if one.clone().nth(shorter_length).is_none() { (one, other) } else { (other, one) };
    let mut shorter: Vec<u64> = shorter.collect::<Option<_>>()?;
    if shorter.is_empty() {
        return Some(shorter);
    }
    shorter.sort_unstable();
    longer.filter(|number| number.is_none_or(|number| shorter.binary_search(&number).is_ok())).collect()
}
