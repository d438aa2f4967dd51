//! Aozora Bunko's markup: 漢字《ruby》, ｜ where a ruby's base starts, ［＃notes］, a legend and a colophon.

use crate::Line;

const LEGEND: &str = "【テキスト中に現れる記号について】";
const CREDIT: &str = "青空文庫作成ファイル：";
/// An excerpt with neither is known by this many rubies close together.
const RUBIES: usize = 5;
/// The title, the author and the legend's first rule fit in this many lines.
const HEADER_LINES: u64 = 20;
/// A legend or colophon that has not ended after this many lines was none, and the text goes on.
const APPARATUS_LINES: u64 = 200;

pub fn is_marked(lines: &[Line]) -> bool {
    lines.iter().any(|line| line.text.starts_with(LEGEND) || line.text.starts_with(CREDIT))
}

/// Removes markup where there is much ruby, and says whether there was. A crawl may quote a work among other pages,
/// so only the lines that have some are touched.
pub fn strip_excerpts(lines: &mut [Line]) -> bool {
    let is_excerpt = lines.iter().map(|line| rubies(&line.text)).sum::<usize>() >= RUBIES;
    for line in lines.iter_mut().filter(|line| is_excerpt && rubies(&line.text) > 0) {
        line.text = strip(&line.text);
    }
    is_excerpt
}

/// How often hiragana in 《》 follow a kanji.
fn rubies(text: &str) -> usize {
    let is_ruby = |&(start, open): &(usize, &str)| {
        let reading = text[start + open.len()..].trim_start_matches(|c| matches!(c, 'ぁ'..='ゖ'));
        text[..start].ends_with(|c| matches!(c, '一'..='\u{9fff}')) && reading.starts_with('》')
    };
    text.match_indices('《').filter(is_ruby).count()
}

fn is_rule(text: &str) -> bool {
    text.starts_with("----------")
}

#[derive(Default)]
pub struct Aozora {
    part: Part,
    /// The line where that part began.
    since: u64,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    #[default]
    Body,
    Legend,
    Colophon,
}

impl Aozora {
    pub fn clean(&mut self, lines: &mut Vec<Line>) {
        let mut header = lines.iter().take_while(|line| line.number <= HEADER_LINES);
        lines.drain(..header.position(|line| line.text.starts_with(LEGEND)).unwrap_or(0));
        lines.retain_mut(|line| {
            if !self.is_body(line) {
                // Works in one file stay separate documents.
                line.text.clear();
                return line.number == self.since && self.part == Part::Colophon;
            }
            // A line of notes alone must not become an empty line, which would end the document.
            let was_blank = line.is_blank();
            line.text = strip(&line.text);
            was_blank || !line.is_blank()
        });
    }

    fn is_body(&mut self, line: &Line) -> bool {
        let text = line.text.as_str();
        let part = match self.part {
            _ if text.starts_with(LEGEND) => Part::Legend,
            Part::Body if text.starts_with("底本：") || text.starts_with("［＃本文終わり］") => {
                Part::Colophon
            }
            Part::Body => return !is_rule(text),
            Part::Legend if is_rule(text) => Part::Body,
            Part::Colophon if text.starts_with("このファイルは、インターネットの図書館") => {
                Part::Body
            }
            _ if line.number > self.since + APPARATUS_LINES => Part::Body,
            _ => return false,
        };
        (self.part, self.since) = (part, line.number);
        false
    }
}

/// The line without ruby and notes. Markup that is never closed is text.
fn strip(line: &str) -> String {
    let mut text = String::with_capacity(line.len());
    let mut rest = line;
    while let Some(start) = rest.find(['《', '｜', '［']) {
        text.push_str(&rest[..start]);
        rest = &rest[start..];
        let length = if rest.starts_with('《') {
            rest.find('》').map(|end| end + '》'.len_utf8())
        } else if rest.starts_with("［＃") {
            note_length(rest)
        } else {
            text.extend(rest.starts_with('［').then_some('［'));
            Some('［'.len_utf8())
        };
        let Some(length) = length else { break };
        if rest.starts_with("［＃") && text.ends_with('※') {
            text.pop();
            text.push(described_character(&rest[..length]));
        }
        rest = &rest[length..];
    }
    text + rest
}

/// Notes nest, where one quotes a character that another describes.
fn note_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    text.match_indices(['［', '］']).find_map(|(at, bracket)| {
        depth += if bracket == "［" { 1 } else { -1 };
        (depth == 0).then_some(at + bracket.len())
    })
}

/// The character for ※［＃…］: the code point if the note gives one, and else the printers' mark for a missing type.
fn described_character(note: &str) -> char {
    let digits = note.split_once("U+").and_then(|(_, code)| code.split(|c: char| !c.is_ascii_hexdigit()).next());
    let code = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
    code.and_then(char::from_u32).filter(|c| !c.is_control()).unwrap_or('〓')
}
