//! What the corpus says about each word, for scoring events that were never seen together.
//!
//! Documents are cut into windows of a few sentences, and a sample of fixed size is drawn from them. From it each word
//! gets a vector that is close for words of the same scenes, a polarity, and counts of which related words it comes
//! before. [`Words`] reads the result. The [`Prior`] adds what pair lists teach.

mod corpus;
mod order;
mod polarity;
mod prior;
mod sample;
mod terms;
mod text;
mod vectors;
mod window;
mod word;

use anyhow::Result;
use tsugi_flow::{Output, Sides, Stage, Stream, Values};

pub(crate) use self::word::LoadedWords;
use self::{corpus::Corpus, word::Facts};
pub use self::{
    prior::{Cues, Prior},
    terms::Terms,
    text::Text,
    word::{Word, Words},
};
pub(crate) use self::{sample::open as open_sample, window::spread};
use crate::{
    plan::{Context, TABLES},
    record::stage,
};

/// Windows of text by shard, each starting with its priority.
pub const WINDOWS: Stream = Stream("windows");
/// The sample of each shard, all under one key.
pub const WINDOW_SAMPLE: Stream = Stream("window-sample");

pub(crate) fn open_words(_context: &Context, _sides: &dyn Sides) -> Result<Box<dyn Stage>> {
    Ok(stage(learn))
}

fn learn(_key: &[u8], shards: &mut dyn Values, output: &mut dyn Output) -> Result<()> {
    let mut corpus = Corpus::read(shards)?;
    let windows = std::mem::take(&mut corpus.windows);
    let (vectors, (polarities, (earliness, partners))) = rayon::join(
        || vectors::learn(&windows, corpus.words.len()),
        || (polarity::learn(&corpus, &windows), order::learn(&corpus)),
    );
    let mut value = Vec::new();
    for (id, (name, count)) in corpus.words.iter().enumerate() {
        let facts = Facts {
            id: id as u16,
            count: *count,
            share: *count as f32 / corpus.sentences as f32,
            polarity: polarities[id],
            earliness: earliness[id],
        };
        value.clear();
        word::write(&facts, &vectors[id], partners.of(id, &vectors), &mut value);
        output.emit(TABLES, format!("{}\0{name}", word::TABLE).as_bytes(), &value)?;
    }
    Ok(())
}
