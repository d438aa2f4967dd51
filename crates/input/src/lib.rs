//! Users' files as documents, pairs and lines.
//!
//! Everything streams: bytes are decompressed, decoded and cut into lines, and the lines become prose or records.
//!
//! ```
//! use tsugi_input::{Options, Source};
//! let source = Source::from_bytes("diary.txt", "雨が降った。\r\n傘を差した。\r\n\r\n晴れた。", &Options::default());
//! let pieces = source.documents()?.collect::<anyhow::Result<Vec<_>>>()?;
//! assert_eq!(pieces[0].text, "雨が降った。\n傘を差した。");
//! assert_eq!((pieces[1].line, pieces[1].offset), (4, 15));
//! # Ok::<(), anyhow::Error>(())
//! ```

mod decode;
mod documents;
mod japanese;
mod lines;
mod options;
mod pairs;
mod prose;
mod records;
mod source;

pub use documents::{Documents, Piece};
pub use japanese::is_japanese;
pub use lines::{Line, Lines};
pub use options::{Encoding, Format, Options};
pub use pairs::{Id, ListedPair, Pairs};
pub use source::{BadRecord, Source, is_litter, notes, sources};

/// The most bytes in one line or record, as UTF-8.
pub const MAX_RECORD: usize = 32 << 20;
/// The most columns in one row of a table.
pub const MAX_COLUMNS: usize = 1 << 17;
/// The most support sentences of one listed pair.
pub const MAX_SUPPORT: usize = 100_000;
