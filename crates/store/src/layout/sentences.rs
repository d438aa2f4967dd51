//! Support sentences, in zstd blocks that are unpacked only when examples are asked for.

use std::cell::RefCell;

use tsugi_core::Example;
use zstd::zstd_safe::{DCtx, get_frame_content_size};

use super::{container::Section, cursor::Cursor};

/// An entry's sentences start within this many bytes of the start of their unpacked block, and may run past them.
pub const SENTENCE_BLOCK: u64 = 32 << 10;
/// The most that the sentences of one entry take.
pub const MAX_EXAMPLE_BYTES: u64 = 64 << 20;

/// The block that this thread read last: neighbouring entries share one.
#[derive(Default)]
struct Unpacked {
    /// The file's digest and the block's number.
    source: Option<(u64, u64)>,
    bytes: Vec<u8>,
    context: DCtx<'static>,
}

thread_local!(static UNPACKED: RefCell<Unpacked> = RefCell::default());

pub struct Sentences {
    pub section: Section,
    pub digest: u64,
}

impl Sentences {
    /// The first `limit` sentences at an address.
    pub fn read(&self, address: u64, limit: usize) -> Option<Vec<Example>> {
        let number = address / SENTENCE_BLOCK;
        let packed = self.section.block(usize::try_from(number).ok()?)?;
        UNPACKED.with_borrow_mut(|unpacked| {
            if unpacked.source != Some((self.digest, number)) {
                unpacked.source = None;
                let size = get_frame_content_size(packed).ok()??;
                unpacked.bytes.clear();
                unpacked.bytes.reserve(size.min(SENTENCE_BLOCK + MAX_EXAMPLE_BYTES) as usize);
                unpacked.context.decompress(&mut unpacked.bytes, packed).ok()?;
                unpacked.source = Some((self.digest, number));
            }
            let examples = Cursor(unpacked.bytes.get((address % SENTENCE_BLOCK) as usize..)?).part()?;
            examples.items(read_example).take(limit).collect()
        })
    }
}

fn read_example(rest: &mut Cursor) -> Option<Example> {
    let text = rest.text()?.to_owned();
    let record = if rest.byte()? == 1 { Some(rest.text()?.to_owned()) } else { None };
    Some(Example { text, record })
}
