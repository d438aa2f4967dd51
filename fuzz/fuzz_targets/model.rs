//! A damaged model file is refused. With its checksum made right again, its table of sections is still checked.

#![no_main]

use tsugi_store::{
    Bytes,
    model::{Model, ModelWriter},
};
use xxhash_rust::xxh3::xxh3_64;

libfuzzer_sys::fuzz_target!(|damage: (u16, Vec<(u8, u8)>)| {
    let mut writer = ModelWriter::new("parser", 1);
    writer.add("weights", &[1.5_f32, -2.0]);
    writer.add("starts", &[0_u64, 1, 2]);
    let sound = writer.finish();
    let (length, edits) = damage;
    let mut file = sound.clone();
    for (at, bits) in edits {
        file[usize::from(at) % sound.len()] ^= bits;
    }
    file.truncate(length.into());
    assert_eq!(Model::new(Bytes::copy_of("input", &file)).is_ok(), file == sound);

    let Some((front, rest)) = file.split_at_mut_checked(16) else { return };
    front[8..].copy_from_slice(&xxh3_64(rest).to_le_bytes());
    let Ok(model) = Model::new(Bytes::copy_of("input", &file)) else { return };
    assert!(model.require("parser", 1).is_err() || model.kind() == "parser");
    assert!(model.section::<f32>("weights").map_or(0, |weights| 4 * weights.len()) <= file.len());
    assert!(model.section::<u64>("starts").map_or(0, |starts| 8 * starts.len()) <= file.len());
});
