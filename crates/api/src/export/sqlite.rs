//! SQLite: tables of entries, frames and metadata, with JSON in the columns that are lists.

use std::path::Path;

use anyhow::Result;
use rusqlite::{Connection, params};
use serde_json::to_string as json;
use tsugi_store::{FrameRef, Meta};

use super::{Selection, as_printed};

/// There is no journal, since the caller renames the file only once it is whole.
const TABLES: &str = "
    PRAGMA journal_mode = OFF;
    PRAGMA synchronous = OFF;
    BEGIN;
    CREATE TABLE entries (first TEXT NOT NULL, second TEXT NOT NULL, shared TEXT NOT NULL, probability REAL NOT NULL,
        participants TEXT NOT NULL, classes TEXT NOT NULL, relation TEXT, relations TEXT, count INTEGER,
        documents INTEGER, score REAL, examples TEXT NOT NULL, example_records TEXT);
    CREATE TABLE frames (word TEXT NOT NULL, id TEXT NOT NULL, count INTEGER NOT NULL, slots TEXT NOT NULL);
    CREATE TABLE meta (key TEXT PRIMARY KEY, value);";

const INDEXES: &str = "
    CREATE INDEX entries_after ON entries (first, score DESC);
    CREATE INDEX entries_before ON entries (second, score DESC);
    CREATE INDEX frames_of ON frames (word);
    COMMIT;";

pub fn write(selection: &Selection, meta: &Meta, path: &Path) -> Result<u64> {
    // An absolute path is never taken for a `file:` URI.
    let database = Connection::open(std::path::absolute(path)?)?;
    database.execute_batch(TABLES)?;
    let written = write_entries(selection, &database)?;
    if !selection.options.no_frames {
        write_frames(selection, &database)?;
    }
    let origin = serde_json::json!({
        "release": meta.release, "models": meta.models, "options": meta.options, "corpus_digest": meta.corpus_digest,
        "sentences": meta.sentences, "documents": meta.documents,
    });
    database.execute("INSERT INTO meta SELECT key, value FROM json_each(?)", [origin.to_string()])?;
    database.execute_batch(INDEXES)?;
    database.close().map_err(|(_, error)| error)?;
    Ok(written)
}

fn write_entries(selection: &Selection, database: &Connection) -> Result<u64> {
    let mut insert = database.prepare("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    selection.for_each(|entry| {
        let entry = entry.to_entry(selection.examples)?;
        let relation = entry.relations.commonest().map(<&str>::from);
        let (texts, records): (Vec<_>, Vec<_>) =
            entry.examples.iter().map(|example| (&example.text, example.record.as_ref())).unzip();
        insert.execute(params![
            entry.first.to_string(),
            entry.second.to_string(),
            entry.shared.to_string(),
            as_printed(entry.probability),
            json(&entry.participants)?,
            json(&entry.classes)?,
            relation,
            relation.map(|_| json(&entry.relations)).transpose()?,
            entry.count.map(i64::try_from).transpose()?,
            entry.documents.map(i64::try_from).transpose()?,
            entry.score.map(as_printed),
            json(&texts)?,
            records.iter().any(Option::is_some).then(|| json(&records)).transpose()?,
        ])?;
        Ok(())
    })
}

fn write_frames(selection: &Selection, database: &Connection) -> Result<()> {
    let mut insert = database.prepare("INSERT INTO frames VALUES (?, ?, ?, ?)")?;
    for word in selection.kb.all_frames() {
        let (word, frames) = word?;
        selection.progress.advance(0)?;
        for frame in frames.iter().map(FrameRef::to_frame) {
            let frame = frame?;
            insert.execute(params![word, frame.id, i64::try_from(frame.count)?, json(&frame.slots)?])?;
        }
    }
    Ok(())
}
