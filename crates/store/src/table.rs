use std::sync::Arc;

use crate::{KnowledgeBase, Result, layout::map::Map};

/// A named table of byte strings in a knowledge base, such as the counts that `score` backs off to. It keeps the file
/// open, and clones share it.
///
/// ```
/// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
/// let table = kb.table("readings");
/// assert_eq!(table.get("切手")?, Some("きって".as_bytes()));
/// # Ok::<(), tsugi_store::Error>(())
/// ```
#[derive(Clone)]
pub struct Table {
    pub(crate) kb: KnowledgeBase,
    pub(crate) map: Option<Arc<Map>>,
}

impl Table {
    /// The value of a key.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert_eq!(kb.table("readings").get("no such key")?, None);
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn get(&self, key: impl AsRef<[u8]>) -> Result<Option<&[u8]>> {
        let Some(map) = &self.map else { return Ok(None) };
        let address = map.address(key.as_ref()).ok_or_else(|| self.kb.container().damaged())?;
        address.map(|address| map.value(address).ok_or_else(|| self.kb.container().damaged())).transpose()
    }

    /// The keys that start with a prefix and their values, in byte order. The empty prefix gives all.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert_eq!(kb.table("readings").prefixed("切").count(), 1);
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn prefixed(&self, prefix: impl AsRef<[u8]>) -> impl Iterator<Item = Result<(Vec<u8>, &[u8])>> {
        self.map.iter().flat_map(move |map| {
            map.prefixed(prefix.as_ref()).map(move |row| {
                row.and_then(|(key, address)| Some((key, map.value(address)?)))
                    .ok_or_else(|| self.kb.container().damaged())
            })
        })
    }

    /// The number of keys.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert_eq!(kb.table("readings").len(), 2);
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn len(&self) -> u64 {
        self.map.as_ref().map_or(0, |map| map.len())
    }

    /// Whether the table has no keys, as one that the file lacks has none.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert!(kb.table("no such table").is_empty());
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}
