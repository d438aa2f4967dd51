//! Writes a knowledge base of made-up entries, to measure large files: `synthetic ENTRIES FILE`.

use std::error::Error;

use tsugi_core::hash;
use tsugi_store::{Case, Entry, Event, Meta, Participant, Relations, Writer};

const ENTRIES_PER_EVENT: u64 = 10;
const PREDICATES: u64 = 50;

/// Made-up words, whose byte order is that of their numbers.
fn word(number: u64) -> String {
    let kanji = |index: u64| char::from_u32(0x4e00 + (index % 2000) as u32).unwrap_or('一');
    [kanji(number / 2000), kanji(number)].iter().collect()
}

fn event(number: u64) -> Event {
    let (noun, verb) = (word(number / PREDICATES), word(number % PREDICATES));
    Event { arguments: vec![(Case::Wo, noun.into())], predicate: format!("{verb}する").into() }
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, entries, path] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: synthetic ENTRIES FILE".into());
    };
    let entries: u64 = entries.parse()?;
    let (link, shared) = ("w-w".parse()?, "g-g w-w".parse()?);
    let mut writer = Writer::create(path, 256 << 20)?;
    for number in 0..entries {
        let random = hash(number.to_le_bytes());
        let (count, place) = (3 + random % 50, number % ENTRIES_PER_EVENT);
        writer.add_entry(&Entry {
            first: event(number / ENTRIES_PER_EVENT),
            second: event(random % entries.div_ceil(ENTRIES_PER_EVENT)),
            shared,
            probability: (random % 1000) as f32 / 1000.0,
            participants: vec![Participant { link, nouns: vec![word(random % 5000), word(random % 5001)] }],
            relations: Relations([count, 0, 0, 0]),
            count: Some(count),
            documents: Some(count),
            score: Some(((ENTRIES_PER_EVENT - place) * 100 + random % 100) as f32 / 100.0),
            ..Entry::default()
        })?;
    }
    writer.finish(Meta::default())?;
    Ok(())
}
