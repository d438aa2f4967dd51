//! Candidates for the words that the lexicon lacks.

use std::ops::Range;

use strum::VariantArray;

use super::{Chars, Script};
use crate::{Pos, SubPos};

/// What is known of an unknown word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// The script that it starts in.
    pub script: Script,
    /// Its length, up to [`Shape::LONGEST`].
    pub length: usize,
    /// Whether it starts a run of its script.
    pub opens: bool,
    /// Whether it ends one.
    pub closes: bool,
}

/// The entries of each shape: they are the first of a lexicon.
const SLOTS: usize = 5;

impl Shape {
    /// Longer words share the shape of this length.
    pub const LONGEST: usize = 8;

    /// The number of entries for unknown words.
    pub const ENTRIES: usize = Script::VARIANTS.len() * Shape::LONGEST * 4 * SLOTS;

    /// Every shape with each of its tags, in the order of their entries. Some entries are never used.
    pub fn entries() -> impl Iterator<Item = (Shape, (Pos, SubPos))> {
        (0..Shape::ENTRIES).map(|entry| {
            let index = entry / SLOTS;
            let shape = Shape {
                script: Script::VARIANTS[index / 4 / Shape::LONGEST],
                length: index / 4 % Shape::LONGEST + 1,
                opens: index & 2 != 0,
                closes: index & 1 != 0,
            };
            (shape, *shape.tags().get(entry % SLOTS).unwrap_or(&shape.tags()[0]))
        })
    }

    #[inline]
    fn range(self) -> Range<usize> {
        let index = (self.script as usize * Shape::LONGEST + self.length - 1) * 4;
        let first = (index + usize::from(self.opens) * 2 + usize::from(self.closes)) * SLOTS;
        first..first + self.tags().len()
    }

    #[inline]
    fn tags(self) -> &'static [(Pos, SubPos)] {
        const NOUNS: [(Pos, SubPos); SLOTS] = [
            (Pos::名詞, SubPos::普通名詞),
            (Pos::名詞, SubPos::人名),
            (Pos::名詞, SubPos::地名),
            (Pos::名詞, SubPos::サ変名詞),
            (Pos::名詞, SubPos::組織名),
        ];
        match self.script {
            Script::Kanji if self.closes && self.length == 2 => &NOUNS[..4],
            Script::Kanji => &NOUNS[..3],
            Script::Hiragana => &NOUNS[..2],
            Script::Katakana if self.opens && self.closes => &NOUNS,
            Script::Katakana => &NOUNS[..3],
            Script::Letter => &[NOUNS[0], NOUNS[4], (Pos::特殊, SubPos::記号)],
            Script::Digit | Script::Numeral => &[(Pos::名詞, SubPos::数詞)],
            Script::Space => &[(Pos::特殊, SubPos::空白)],
            Script::Symbol => &[(Pos::特殊, SubPos::記号)],
        }
    }
}

/// Where the runs of like characters in a sentence end.
#[derive(Default)]
pub(super) struct Runs {
    /// Characters of one script, or one symbol repeated.
    plain: Vec<usize>,
    /// Numbers with their separators (1,200万), and letters with digits (MP3).
    mixed: Vec<usize>,
}

impl Runs {
    pub fn find(&mut self, chars: &Chars) {
        let (units, scripts, length) = (&chars.units, &chars.scripts, chars.len());
        for ends in [&mut self.plain, &mut self.mixed] {
            ends.clear();
            ends.resize(length, length);
        }
        let is_number = |at: usize| matches!(scripts.get(at), Some(Script::Digit | Script::Numeral));
        let mut alphanumeric = length;
        for at in (0..length.saturating_sub(1)).rev() {
            let (script, next) = (scripts[at], at + 1);
            let goes_on = match script {
                Script::Symbol => !chars.can_cut(next) || (units[at] == units[next] && units[at] < 0xd800),
                _ => script == scripts[next],
            };
            self.plain[at] = if goes_on { self.plain[next] } else { next };
            if !matches!(scripts[next], Script::Letter | Script::Digit) {
                alphanumeric = next;
            }
            self.mixed[at] = match script {
                Script::Letter => alphanumeric,
                Script::Digit | Script::Numeral if is_number(next) => self.mixed[next],
                Script::Digit | Script::Numeral
                    if matches!(units[next], 0x2c | 0x2e | 0x30fb) && is_number(next + 1) =>
                {
                    self.mixed[next + 1]
                }
                _ => next,
            };
        }
    }

    /// Calls `found` with the end and entries of each candidate. Bit `n` of `known` says that the lexicon has a word
    /// of `n` units here, and then there is no short candidate of that length.
    #[inline(always)]
    pub fn candidates(&self, chars: &Chars, start: usize, known: u32, mut found: impl FnMut(usize, Range<usize>)) {
        let (script, run) = (chars.scripts[start], self.plain[start]);
        let opens = start == 0 || self.plain[start - 1] == start;
        let mut next = start + 1;
        while !chars.can_cut(next) {
            next += 1;
        }
        let up_to = |length: usize| next..(start + length).clamp(next, run) + 1;
        let (short, long) = match script {
            Script::Kanji => (up_to(3), [0, 0]),
            Script::Hiragana => {
                let stands_alone = matches!(chars.scripts.get(run), None | Some(Script::Space))
                    || matches!(chars.units[run], 0x29 | 0x30fb);
                (up_to(1), [if stands_alone && run - start < 12 { run } else { 0 }, 0])
            }
            Script::Katakana => (up_to(6), [run, 0]),
            Script::Letter | Script::Digit | Script::Space => (0..0, [run, self.mixed[start]]),
            Script::Numeral | Script::Symbol => (up_to(1), [run, self.mixed[start]]),
        };
        let short = short.filter(|end| known >> (end - start).min(31) & 1 == 0 || *end > start + 30);
        let mut reached = start;
        for end in short.chain(
            long.into_iter()
                .filter(|&end| end > next || matches!(script, Script::Letter | Script::Digit | Script::Space)),
        ) {
            if end > reached && chars.can_cut(end) {
                reached = end;
                let length = (end - start).min(Shape::LONGEST);
                found(end, Shape { script, length, opens, closes: end >= run }.range());
            }
        }
    }
}
