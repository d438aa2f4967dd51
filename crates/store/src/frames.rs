use tsugi_core::{Case, Frame, NounCount, Slot};

use crate::{KnowledgeBase, Result, layout::cursor::Cursor};

/// A case frame in the file. Its slots and nouns are decoded only when they are read.
///
/// ```
/// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
/// let frames = kb.frame_refs("貼る")?;
/// assert_eq!((&*frames[0].id(), frames[0].count, frames[0].is_nominal), ("貼る:動1", 12, false));
/// # Ok::<(), tsugi_store::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct FrameRef<'a> {
    /// The number of examples.
    pub count: u64,
    /// Whether this is the frame of a noun and not of a predicate.
    pub is_nominal: bool,
    kb: &'a KnowledgeBase,
    /// The id in two parts: up to its last colon, and from there.
    id: [&'a str; 2],
    slots: Cursor<'a>,
}

impl<'a> FrameRef<'a> {
    pub(crate) fn read(kb: &'a KnowledgeBase, rest: &mut Cursor<'a>) -> Option<FrameRef<'a>> {
        let id = [kb.frame_word(rest)?, kb.frame_word(rest)?];
        Some(FrameRef { kb, id, is_nominal: rest.byte()? == 1, count: rest.number()?, slots: rest.part()? })
    }

    /// The word, its type and a number.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert_eq!(kb.frame_refs("貼る")?[1].id(), "貼る:動2");
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn id(&self) -> String {
        self.id.concat()
    }

    /// The case slots.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert_eq!(kb.frame_refs("貼る")?[0].slots().count(), 2);
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn slots(&self) -> impl Iterator<Item = Result<SlotRef<'a>>> + use<'a> {
        let kb = self.kb;
        let slots = self.slots.items(move |rest| {
            Some(SlotRef { kb, case: kb.frame_word(rest)?, count: rest.number()?, nouns: rest.part()? })
        });
        slots.map(move |slot| kb.checked(slot))
    }

    /// The slot of a case.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert!(kb.frame_refs("貼る")?[0].slot(tsugi_store::Case::Wo)?.is_some());
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn slot(&self, case: Case) -> Result<Option<SlotRef<'a>>> {
        self.slots().find(|slot| slot.as_ref().map_or(true, |slot| slot.case == case.name())).transpose()
    }

    /// The whole frame.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert_eq!(kb.frame_refs("貼る")?[0].to_frame()?.slots[0].nouns[0].noun, "切手");
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn to_frame(&self) -> Result<Frame> {
        let slots = self.slots().map(|slot| {
            let slot = slot?;
            let nouns = slot.nouns().map(|noun| noun.map(|(noun, count)| NounCount { noun: noun.into(), count }));
            Ok(Slot { case: slot.case.into(), count: slot.count, nouns: nouns.collect::<Result<_>>()? })
        });
        Ok(Frame { id: self.id(), count: self.count, slots: slots.collect::<Result<_>>()? })
    }
}

/// A case slot in the file.
///
/// ```
/// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
/// let slot = kb.frame_refs("貼る")?[0].slots().next().unwrap()?;
/// assert_eq!((slot.case, slot.count), ("ヲ", 12));
/// # Ok::<(), tsugi_store::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct SlotRef<'a> {
    /// A [`Case::name`], or another name in a nominal or imported frame.
    pub case: &'a str,
    /// The number of examples that fill the slot, nouns too rare to list included.
    pub count: u64,
    kb: &'a KnowledgeBase,
    nouns: Cursor<'a>,
}

impl<'a> SlotRef<'a> {
    /// The nouns and their counts, commonest first.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// let slot = kb.frame_refs("貼る")?[0].slots().next().unwrap()?;
    /// assert_eq!(slot.nouns().next().transpose()?, Some(("切手", 9)));
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    #[inline]
    pub fn nouns(&self) -> impl Iterator<Item = Result<(&'a str, u64)>> + use<'a> {
        let kb = self.kb;
        self.nouns.items(move |rest| Some((kb.frame_word(rest)?, rest.number()?))).map(move |noun| kb.checked(noun))
    }
}
