//! The private layout of a sealed file, which `docs/format.md` gives to the byte.
//!
//! Decoding returns `None` for anything that fails a check, and the public types turn that into an error.

pub mod container;
pub mod cursor;
pub mod map;
pub mod postings;
pub mod record;
pub mod sentences;
pub mod words;

/// The names of sections. A map is the three sections `NAME/heads`, `NAME/keys` and `NAME/values`.
pub mod name {
    pub const META: &str = "meta";
    pub const ENTRIES: &str = "entries";
    pub const ENTRY_WORDS: &str = "entries/words";
    pub const SENTENCES: &str = "sentences";
    pub const FRAMES: &str = "frames";
    pub const FRAME_WORDS: &str = "frames/words";
    /// What the name of a table's map starts with.
    pub const TABLE: &str = "table/";
    pub const HEADS: &str = "/heads";
    pub const KEYS: &str = "/keys";
    pub const VALUES: &str = "/values";
}
