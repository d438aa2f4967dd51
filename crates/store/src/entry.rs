use std::fmt;

use tsugi_core::{Configuration, Entry, Event, Example, NounClass, Participant, Relations};

use crate::{
    KnowledgeBase, Result,
    layout::{cursor::Cursor, postings::Postings, record::Details, words::Words},
};

/// An entry in the file. Its numbers are at hand, and its words and sentences are decoded only when they are read.
///
/// ```
/// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
/// let entry = kb.entry(0)?.unwrap();
/// assert_eq!((entry.count, entry.score), (Some(5), Some(6.5)));
/// # Ok::<(), tsugi_store::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct EntryRef<'a> {
    /// The entry's place in the file, which [`KnowledgeBase::entry`] takes.
    pub number: u64,
    /// The shared arguments.
    pub shared: Configuration,
    /// The probability that `shared` is right.
    pub probability: f32,
    /// The support for each relation.
    pub relations: Relations,
    /// The number of distinct support sentences.
    pub count: Option<u64>,
    /// The number of distinct documents that hold one.
    pub documents: Option<u64>,
    /// How strongly the second event follows the first.
    pub score: Option<f32>,
    pub(crate) kb: &'a KnowledgeBase,
    pub(crate) details: Details<'a>,
}

impl<'a> EntryRef<'a> {
    /// The earlier event.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert_eq!(kb.entry(0)?.unwrap().first()?.to_string(), "〈飲み物〉を注ぐ");
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn first(&self) -> Result<Event> {
        self.kb.checked(self.event(self.details.first))
    }

    /// The later event.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert_eq!(kb.entry(0)?.unwrap().second()?.predicate, "飲む");
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn second(&self) -> Result<Event> {
        self.kb.checked(self.event(self.details.second))
    }

    /// The typical nouns of each link.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert_eq!(kb.entry(1)?.unwrap().participants()?[0].nouns, ["手紙", "封筒"]);
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn participants(&self) -> Result<Vec<Participant>> {
        let participants = Words::participants(self.details.participants).map(|participant| {
            let (link, nouns) = participant?;
            Some(Participant { link, nouns: self.nouns(nouns)? })
        });
        self.kb.checked(participants.collect())
    }

    /// The typical nouns of each class that the events name.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert_eq!(kb.entry(0)?.unwrap().classes()?[0].nouns, ["茶", "酒"]);
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn classes(&self) -> Result<Vec<NounClass>> {
        let classes = self.kb.entry_words().classes(self.details.classes).map(|class| {
            let (class, nouns) = class?;
            Some(NounClass { class: class.to_owned(), nouns: self.nouns(nouns)? })
        });
        self.kb.checked(classes.collect())
    }

    /// Up to `limit` support sentences.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert_eq!(kb.entry(1)?.unwrap().examples(1)?[0].text, "封筒に切手を貼ってポストに入れた。");
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    #[inline]
    pub fn examples(&self, limit: usize) -> Result<Vec<Example>> {
        match self.details.examples {
            Some(address) if limit > 0 => self.kb.checked(self.kb.sentences().read(address, limit)),
            _ => Ok(Vec::new()),
        }
    }

    /// The whole entry, with up to `examples` support sentences.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert_eq!(kb.entry(1)?.unwrap().to_entry(usize::MAX)?.examples.len(), 2);
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn to_entry(&self, examples: usize) -> Result<Entry> {
        Ok(Entry {
            first: self.first()?,
            second: self.second()?,
            shared: self.shared,
            probability: self.probability,
            participants: self.participants()?,
            classes: self.classes()?,
            relations: self.relations,
            count: self.count,
            documents: self.documents,
            score: self.score,
            examples: self.examples(examples)?,
        })
    }

    fn event(&self, event: Cursor<'a>) -> Option<Event> {
        let (predicate, arguments) = self.kb.entry_words().event(event)?;
        let arguments = arguments.map(|argument| argument.map(|(case, noun)| (case, noun.into())));
        Some(Event { arguments: arguments.collect::<Option<_>>()?, predicate: predicate.into() })
    }

    fn nouns(&self, nouns: Cursor<'a>) -> Option<Vec<String>> {
        self.kb.entry_words().list(nouns).map(|noun| noun.map(str::to_owned)).collect()
    }
}

impl fmt::Debug for EntryRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_entry(0).fmt(f)
    }
}

/// The entries that a query found, by descending score and then count. Those with no score come last. Each is read
/// when it is reached, so taking the first few of a long list is cheap.
///
/// ```
/// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
/// let best = kb.after("切手を貼る")?.next().unwrap()?;
/// assert_eq!(best.second()?.to_string(), "ポストに入れる");
/// # Ok::<(), tsugi_store::Error>(())
/// ```
#[derive(Clone)]
pub struct Entries<'a> {
    pub(crate) kb: &'a KnowledgeBase,
    pub(crate) postings: Postings<'a>,
}

impl<'a> Entries<'a> {
    /// Whether no entry is left.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert!(kb.after("空を飛ぶ")?.is_empty());
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn is_empty(&self) -> bool {
        self.postings.is_empty()
    }

    /// The entries' numbers, without reading the entries: the cheap way to count them.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert_eq!(kb.after("切手を貼る")?.numbers().count(), 2);
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn numbers(self) -> impl Iterator<Item = Result<u64>> + use<'a> {
        self.postings.map(move |number| self.kb.checked(number))
    }
}

impl<'a> Iterator for Entries<'a> {
    type Item = Result<EntryRef<'a>>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let number = self.postings.next()?;
        Some(self.kb.checked(number.and_then(|number| self.kb.read_entry(number))))
    }
}
