//! The models and the starter knowledge base of kb/, embedded.

#[repr(C, align(64))]
struct Aligned<Bytes: ?Sized>(Bytes);

macro_rules! aligned {
    ($path:literal) => {{
        static FILE: &Aligned<[u8]> = &Aligned(*include_bytes!($path));
        &FILE.0
    }};
}

static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// The unpacked contents of `kb/{name}.zst`, at a multiple of 64 bytes.
pub fn file(name: &str) -> Option<&'static [u8]> {
    FILES.iter().find(|(known, _)| *known == name).map(|(_, bytes)| *bytes)
}
