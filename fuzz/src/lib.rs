//! What several fuzz targets share.

use std::{fs::File, sync::LazyLock};

use tsugi_analyze::analyzer::Analyzer;
use tsugi_input::{Options, Source};
use tsugi_store::{Bytes, model::Model};

/// The built-in analyser.
pub static ANALYZER: LazyLock<Analyzer> = LazyLock::new(|| {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../kb/parser.model.zst");
    let bytes = zstd::decode_all(File::open(path).unwrap()).unwrap();
    Analyzer::new(&Model::new(Bytes::copy_of(path, &bytes)).unwrap()).unwrap()
});

/// The rest of the input as a file. Its first byte picks one of the formats, and its second the options.
pub fn source(data: &[u8], formats: &[&str]) -> Option<Source> {
    let [format, flags, bytes @ ..] = data else { return None };
    let encoding = ["utf-8", "shift_jis", "euc-jp", "utf-16be"][usize::from(flags >> 2 & 3)];
    let options = Options {
        from: formats[usize::from(format & 15) % formats.len()].parse().ok(),
        encoding: encoding.parse().ok(),
        skip_bad: flags & 1 == 1,
        id_field: (flags & 2 == 2).then(|| "meta.id".to_owned()),
        text_field: None,
    };
    Some(Source::from_bytes("input", bytes, &options))
}
