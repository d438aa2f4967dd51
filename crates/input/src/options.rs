use std::{path::Path, str::FromStr};

use strum::{Display, EnumString, VariantNames};

/// How inputs are read. The default goes by each file's extension, and stops at the first bad record.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The format, whatever the extensions say.
    pub from: Option<Format>,
    /// The encoding of files that have no byte-order mark, if it is not UTF-8.
    pub encoding: Option<Encoding>,
    /// The field that holds a record's text, if it is not `text`.
    pub text_field: Option<String>,
    /// The field that names a record.
    pub id_field: Option<String>,
    /// Whether bad records are skipped and counted.
    pub skip_bad: bool,
}

/// What a file holds.
///
/// ```
/// use tsugi_input::Format;
/// assert_eq!("JSONL.gz".parse(), Ok(Format::Jsonl));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    /// Prose. Wrapping at a fixed width and Aozora Bunko's markup are undone where they are found.
    Text,
    /// Prose exactly as it stands.
    Lines,
    /// Prose in which only an empty line or an indent ends a paragraph.
    Wrapped,
    /// Prose with Aozora Bunko's markup.
    Aozora,
    /// One JSON object a line.
    Jsonl,
    /// A table with commas or semicolons.
    Csv,
    /// A table with tabs.
    Tsv,
    /// An Excel workbook.
    Xlsx,
    /// Apache Parquet.
    Parquet,
    /// Common Crawl's extracted text.
    Wet,
    /// Sentences analysed in KNP's format.
    Knp,
    /// Sentences analysed in CoNLL-U.
    Conllu,
}

impl Format {
    /// The format that a file's extension gives. An unknown one, or none, means text.
    pub(crate) fn of(path: &Path) -> Format {
        Format::named(&extension(path)).unwrap_or(Format::Text)
    }

    fn named(name: &str) -> Option<Format> {
        Some(match name {
            "text" | "txt" => Format::Text,
            "lines" => Format::Lines,
            "wrapped" => Format::Wrapped,
            "aozora" => Format::Aozora,
            "jsonl" | "ndjson" | "json" => Format::Jsonl,
            "csv" => Format::Csv,
            "tsv" | "tab" => Format::Tsv,
            "xlsx" | "xlsm" => Format::Xlsx,
            "parquet" => Format::Parquet,
            "wet" => Format::Wet,
            "knp" => Format::Knp,
            "conllu" | "conll" => Format::Conllu,
            _ => return None,
        })
    }

    pub(crate) fn is_prose(self) -> bool {
        matches!(self, Format::Text | Format::Lines | Format::Wrapped | Format::Aozora)
    }
}

/// The extension before that of any compression, in lower case.
fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Compression::strip(&name).0.rsplit_once('.').map_or("", |(_, last)| last).to_ascii_lowercase()
}

/// Why a file with this extension cannot be read. As text it would give nonsense, or a misleading error.
pub(crate) fn refusal(path: &Path) -> Option<String> {
    let extension = extension(path);
    let advice = match &*extension {
        "zip" | "tar" | "tgz" | "7z" | "rar" | "lzh" | "bz2" | "lz4" => "unpack it first",
        "xls" | "xlsb" | "ods" | "numbers" => "save it as .xlsx or CSV",
        "doc" | "docx" | "odt" | "rtf" | "pdf" | "epub" | "pptx" => "save it as plain text",
        "warc" => "use the crawl's WET files",
        "jpg" | "jpeg" | "png" | "gif" | "tsugi" | "model" => "it holds no text",
        _ => return None,
    };
    Some(format!("a .{extension} file is not read: {advice}"))
}

impl FromStr for Format {
    type Err = String;

    /// A compression may follow or stand alone, as in a file name. The stream's first bytes say the same.
    fn from_str(name: &str) -> Result<Format, String> {
        let name = name.trim_start_matches('.').to_ascii_lowercase();
        let format = Format::named(Compression::strip(&name).0);
        format
            .or(name.parse::<Compression>().ok().map(|_| Format::Text))
            .ok_or_else(|| format!("the formats are {}", Format::VARIANTS.join(", ")))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(ascii_case_insensitive)]
pub(crate) enum Compression {
    #[strum(serialize = "gz", serialize = "gzip")]
    Gzip,
    #[strum(serialize = "zst", serialize = "zstd")]
    Zstd,
    Xz,
}

impl Compression {
    /// A file name without the extension of its compression, and that compression.
    pub fn strip(name: &str) -> (&str, Option<Compression>) {
        let split = name.rsplit_once('.');
        split.and_then(|(stem, last)| Some((stem, Some(last.parse().ok()?)))).unwrap_or((name, None))
    }
}

/// A character encoding, by any of its usual names.
///
/// ```
/// use tsugi_input::Encoding;
/// assert_eq!("cp932".parse::<Encoding>(), "Shift_JIS".parse());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl Encoding {
    /// The standard name, which parses to the same encoding.
    pub fn name(self) -> &'static str {
        self.0.name()
    }
}

impl FromStr for Encoding {
    type Err = String;

    fn from_str(name: &str) -> Result<Encoding, String> {
        // The Encoding Standard's labels lack the spellings of Windows, Python and iconv.
        let label = match name.to_ascii_lowercase().replace(['-', '_'], "").as_str() {
            "cp932" | "shiftjis" => "shift_jis",
            "eucjp" | "ujis" => "euc-jp",
            "iso2022jp" | "jis" => "iso-2022-jp",
            "utf8" | "utf8sig" => "utf-8",
            "utf16" | "utf16le" => "utf-16le",
            "utf16be" => "utf-16be",
            _ => name,
        };
        let known = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        known.map(Encoding).ok_or_else(|| {
            "the usual encodings are utf-8, shift_jis, euc-jp, iso-2022-jp, utf-16le and utf-16be".to_owned()
        })
    }
}
