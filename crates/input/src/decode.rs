//! Stored bytes to UTF-8.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Decoder, DecoderResult, UTF_8};

use crate::{Encoding, options::Compression};

const BUFFER: usize = 64 << 10;
/// The window of `zstd --long=31`, with which large dumps are published. Only a file that uses it pays for it.
const ZSTD_WINDOW_LOG: u32 = if usize::BITS == 64 { 31 } else { 30 };

type Stream = Box<dyn BufRead + Send>;

/// The first bytes of a stream. It stops at a line end, so that someone who is typing gets an answer.
fn head(stream: &mut impl BufRead, length: u64) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    stream.take(length).read_until(b'\n', &mut head)?;
    Ok(head)
}

/// Every member of a compressed stream, or a plain one as it is. A pipe has no name, so its first bytes decide.
pub fn decompressed(stored: impl Read + Send + 'static, named: Option<Compression>) -> io::Result<Stream> {
    let mut stored = BufReader::with_capacity(BUFFER, stored);
    let head = head(&mut stored, 6)?;
    let compression = match head[..] {
        [0x1f, 0x8b, ..] => Some(Compression::Gzip),
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Compression::Zstd),
        [0xfd, b'7', b'z', b'X', b'Z', 0] => Some(Compression::Xz),
        _ => named,
    };
    let stored = Cursor::new(head).chain(stored);
    let archive: Box<dyn Read + Send> = match compression {
        None => return Ok(Box::new(stored)),
        Some(Compression::Gzip) => Box::new(flate2::bufread::MultiGzDecoder::new(stored)),
        Some(Compression::Xz) => Box::new(liblzma::bufread::XzDecoder::new_multi_decoder(stored)),
        Some(Compression::Zstd) => {
            let mut decoder = zstd::Decoder::with_buffer(stored)?;
            decoder.window_log_max(ZSTD_WINDOW_LOG)?;
            Box::new(decoder)
        }
    };
    Ok(Box::new(BufReader::with_capacity(BUFFER, Archive(archive))))
}

/// Says in users' words what the decompressors' errors mean. Their `UnexpectedEof` must not reach a parser,
/// which might take it for the end of the file.
struct Archive(Box<dyn Read + Send>);

impl Read for Archive {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| match error.raw_os_error() {
            Some(_) => error,
            None => io::Error::other(format!("the archive is truncated or damaged ({error})")),
        })
    }
}

/// The stream as UTF-8, without its byte-order mark. The mark outranks the named encoding.
pub fn text(mut bytes: Stream, named: Option<Encoding>) -> io::Result<Stream> {
    let mut head = head(&mut bytes, 3)?;
    let unmarked = (named.map_or(UTF_8, |encoding| encoding.0), 0);
    let (encoding, mark) = encoding_rs::Encoding::for_bom(&head).unwrap_or(unmarked);
    let bytes = Cursor::new(head.split_off(mark)).chain(bytes);
    if encoding == UTF_8 {
        return Ok(Box::new(bytes));
    }
    let decoder = Some(encoding.new_decoder_without_bom_handling());
    Ok(Box::new(BufReader::with_capacity(BUFFER, Transcoder { bytes, decoder })))
}

/// Turns what it cannot decode into a byte that UTF-8 never holds, so that the fault is found with its line.
/// U+FFFD would pass for text.
struct Transcoder<R> {
    bytes: R,
    /// `None` after the end.
    decoder: Option<Decoder>,
}

impl<R: BufRead> Read for Transcoder<R> {
    /// The `BufReader` around it never asks for less than [`BUFFER`].
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let room = buffer.len() - 1;
        while let Some(decoder) = &mut self.decoder {
            let bytes = self.bytes.fill_buf()?;
            let last = bytes.is_empty();
            let (result, read, mut written) =
                decoder.decode_to_utf8_without_replacement(bytes, &mut buffer[..room], last);
            self.bytes.consume(read);
            match result {
                DecoderResult::Malformed(..) => {
                    buffer[written] = 0xff;
                    written += 1;
                }
                DecoderResult::InputEmpty if last => self.decoder = None,
                DecoderResult::InputEmpty | DecoderResult::OutputFull => {}
            }
            if written > 0 {
                return Ok(written);
            }
        }
        Ok(0)
    }
}
