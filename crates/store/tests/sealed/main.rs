//! The sealed file, through its public interface.

mod damage;
mod fixture;
mod round_trip;

use std::path::{Path, PathBuf};

use tsugi_store::{Case, Entry, Event, Frame, KnowledgeBase, Meta, Writer, entry_key};

fn event(arguments: &[(&str, Case)], predicate: &str) -> Event {
    Event {
        arguments: arguments.iter().map(|&(noun, case)| (case, noun.into())).collect(),
        predicate: predicate.into(),
    }
}

/// What a file holds.
#[derive(Clone, Debug, Default)]
struct Content {
    entries: Vec<Entry>,
    frames: Vec<(String, Vec<Frame>)>,
    readings: Vec<(Vec<u8>, Vec<u8>)>,
    meta: Meta,
}

impl Content {
    fn write(&mut self, folder: &Path, memory: usize) -> PathBuf {
        let path = folder.join("test.tsugi");
        self.entries.sort_by_cached_key(entry_key);
        let mut writer = Writer::create(&path, memory).unwrap();
        self.entries.iter().for_each(|entry| writer.add_entry(entry).unwrap());
        self.frames.iter().for_each(|(word, frames)| writer.add_frames(word, frames).unwrap());
        self.readings.iter().for_each(|(key, value)| writer.add_row("readings", key, value).unwrap());
        writer.finish(self.meta.clone()).unwrap();
        path
    }

    fn seal(&mut self) -> KnowledgeBase {
        let folder = tempfile::tempdir().unwrap();
        let bytes = std::fs::read(self.write(folder.path(), 1 << 20)).unwrap();
        KnowledgeBase::new(tsugi_store::Bytes::copy_of("a test", &bytes)).unwrap()
    }
}
