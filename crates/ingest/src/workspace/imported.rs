//! Case frames that were made elsewhere: one compressed record for each word.

use std::cmp::Reverse;

use anyhow::Result;
use tsugi_core::{Frame, hash};

use super::Workspace;

fn unpack(record: &[u8]) -> Result<Vec<Frame>> {
    Ok(postcard::from_bytes(&zstd::decode_all(record)?)?)
}

impl Workspace {
    /// Adds frames to those of a word, until [`Workspace::flush`] in memory only.
    ///
    /// Of two with one id the commoner stays, so neither the order of imports nor their repetition has any effect.
    pub fn import_frames(&self, word: &str, mut frames: Vec<Frame>) -> Result<()> {
        let known = self.frames.get(word)?;
        frames.extend(known.as_deref().map(unpack).transpose()?.into_iter().flatten());
        frames.sort_by_cached_key(|f| (f.id.clone(), Reverse(f.count), postcard::to_stdvec(f).ok()));
        frames.dedup_by(|a, b| a.id == b.id);
        frames.sort_by_key(|frame| (Reverse(frame.count), frame.id.len()));
        let record = zstd::encode_all(&postcard::to_stdvec(&frames)?[..], 3)?;
        if known.as_deref() != Some(&record) {
            self.frames.insert(word, record)?;
        }
        Ok(())
    }

    /// The imported frames, in the byte order of their words.
    pub fn imported_frames(&self) -> impl Iterator<Item = Result<(String, Vec<Frame>)>> + use<> {
        self.frames.iter().map(|row| {
            let (word, record) = row?;
            Ok((String::from_utf8(word.to_vec())?, unpack(&record)?))
        })
    }

    /// A number that differs whenever the imported frames do, if there are any.
    pub fn imported_stamp(&self) -> Result<Option<u64>> {
        self.frames.iter().try_fold(None, |stamp: Option<u64>, row| {
            let (word, record) = row?;
            Ok(Some(hash([stamp.unwrap_or(0), hash(word), hash(record)].map(u64::to_le_bytes).as_flattened())))
        })
    }
}
