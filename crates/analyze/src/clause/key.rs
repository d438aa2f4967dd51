//! Tables of grammar words, hashed when the program is compiled so that a test is a few integer comparisons.

/// The FNV-1a hash of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key(u64);

impl Key {
    const EMPTY: Key = Key(0xcbf2_9ce4_8422_2325);

    pub fn of(word: &str) -> Key {
        Key::EMPTY.followed_by(word)
    }

    /// The key of this word and the next one written together.
    pub fn followed_by(self, word: &str) -> Key {
        word.bytes().fold(self, Key::add)
    }

    /// Tests one bit of `filter` first, so that a long list costs little for a word that it lacks.
    #[inline]
    pub fn is_among(self, keys: &[u64], filter: &[u64; 8]) -> bool {
        let (word, bit) = self.filter_place();
        (keys.len() <= 4 || filter[word] & bit != 0) && keys.contains(&self.0)
    }

    const fn filter_place(self) -> (usize, u64) {
        ((self.0 >> 20) as usize % 8, 1 << ((self.0 >> 24) % 64))
    }

    const fn add(self, byte: u8) -> Key {
        Key((self.0 ^ byte as u64).wrapping_mul(0x100_0000_01b3))
    }
}

pub(crate) const fn count(list: &str) -> usize {
    let (mut at, mut words) = (0, 1);
    while at < list.len() {
        words += (list.as_bytes()[at] == b' ') as usize;
        at += 1;
    }
    words
}

pub(crate) const fn keys<const N: usize>(list: &str) -> [u64; N] {
    let mut keys = [Key::EMPTY.0; N];
    let (mut at, mut word) = (0, 0);
    while at < list.len() {
        match list.as_bytes()[at] {
            b' ' => word += 1,
            byte => keys[word] = Key(keys[word]).add(byte).0,
        }
        at += 1;
    }
    keys
}

pub(crate) const fn filter(keys: &[u64]) -> [u64; 8] {
    let (mut filter, mut at) = ([0; 8], 0);
    while at < keys.len() {
        let (word, bit) = Key(keys[at]).filter_place();
        filter[word] |= bit;
        at += 1;
    }
    filter
}

/// Whether a key, or a token's lemma, is one of the words in a list with one space between them.
macro_rules! is {
    ($word:expr, $list:expr) => {{
        use $crate::clause::key;
        const KEYS: [u64; key::count($list)] = key::keys($list);
        key::Key::is_among($word.into(), &KEYS, &const { key::filter(&KEYS) })
    }};
}
pub(crate) use is;

impl From<&str> for Key {
    fn from(word: &str) -> Key {
        Key::of(word)
    }
}
