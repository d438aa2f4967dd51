//! Unpacks `kb/*.zst`, which are compressed in git only, and lists them for `include_bytes!`.

use std::{env, fmt::Write, fs, io, path::Path};

fn main() -> io::Result<()> {
    let kb = Path::new("../../kb");
    println!("cargo::rerun-if-changed={}", kb.display());
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    let mut arms = String::new();
    for entry in fs::read_dir(kb)? {
        let packed = entry?.path();
        let Some(name) = packed.file_name().and_then(|name| name.to_str()?.strip_suffix(".zst")) else {
            continue;
        };
        let unpacked = Path::new(&out).join(name);
        zstd::stream::copy_decode(fs::File::open(&packed)?, fs::File::create(&unpacked)?)?;
        writeln!(arms, "({name:?}, aligned!({unpacked:?})),").expect("a string takes any text");
    }
    assert!(!arms.is_empty(), "kb/ has no models: run scripts/regenerate.sh");
    fs::write(Path::new(&out).join("files.rs"), format!("&[{arms}]"))
}
