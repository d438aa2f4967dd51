//! Variable-length numbers (LEB128), and byte strings that start with their length.

/// The bytes that are still to be read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    #[inline(always)]
    pub fn number(&mut self) -> Option<u64> {
        let mut number = 0;
        for group in 0..10 {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << (7 * group);
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }

    #[inline]
    pub fn take(&mut self, length: u64) -> Option<&'a [u8]> {
        self.0.split_off(..usize::try_from(length).ok()?)
    }

    #[inline]
    pub fn part(&mut self) -> Option<Cursor<'a>> {
        let length = self.number()?;
        self.take(length).map(Cursor)
    }

    pub fn text(&mut self) -> Option<&'a str> {
        str::from_utf8(self.part()?.0).ok()
    }

    /// Decodes items until the bytes run out, or until one fails, which gives a last `None`.
    #[inline]
    pub fn items<T>(mut self, mut decode: impl FnMut(&mut Self) -> Option<T>) -> impl Iterator<Item = Option<T>> {
        std::iter::from_fn(move || {
            let item = (!self.is_empty()).then(|| decode(&mut self))?;
            if item.is_none() {
                self = Cursor::default();
            }
            Some(item)
        })
    }
}

pub fn put_number(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

/// Writes what `fill` writes, with its length in front.
pub fn put_part(out: &mut Vec<u8>, fill: impl FnOnce(&mut Vec<u8>)) {
    let start = out.len();
    fill(out);
    let end = out.len();
    put_number(out, (end - start) as u64);
    let prefix = out.len() - end;
    out[start..].rotate_right(prefix);
}
