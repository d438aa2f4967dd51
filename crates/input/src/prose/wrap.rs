//! Finds and undoes wrapping at a fixed width.
//!
//! Wrapped prose has lines that stop in mid-sentence at one margin, and full stops elsewhere. Chat, headings and
//! recipes also stop without a full stop, but at any length, and verse keeps one length but has no full stops.

use std::ops::RangeInclusive;

use crate::Line;

/// Lines narrower than this are not taken for wrapped prose.
const NARROWEST: usize = 16;
const WIDEST: usize = 400;
/// How far short of the margin a line may stop because punctuation may not start the next one.
const SLACK: usize = 4;

const STOPS: [char; 6] = ['。', '．', '！', '？', '｡', '!'];

/// What may not start a line, and so may hang past the margin.
const HANGING: &str = "、。，．」』）！？ーっゃゅょッャュョァィゥェォ ";

/// What a wrapping tool counts. A character is two units, so that the limits suit all three.
#[derive(Clone, Copy)]
enum Measure {
    Characters,
    Columns,
    Bytes,
}

impl Measure {
    fn of(self, text: &str) -> usize {
        let wide = |c: char| !c.is_ascii() && !('｡'..='ﾟ').contains(&c);
        match self {
            Measure::Characters => 2 * text.chars().count(),
            Measure::Columns => text.chars().map(|c| 1 + usize::from(wide(c))).sum(),
            Measure::Bytes => text.len(),
        }
    }

    /// The widths of a line that has no room for another kanji.
    fn full(self, width: usize) -> RangeInclusive<usize> {
        width + 1 - self.of("字")..=width
    }
}

#[derive(Clone, Copy)]
struct Margin {
    measure: Measure,
    width: usize,
}

/// Whether a line ends where a sentence can.
pub fn is_closed(text: &str) -> bool {
    text.trim_end().ends_with(|c| STOPS.contains(&c) || "?.」』".contains(c))
}

/// The lines that stop in mid-sentence, each with the line after it.
fn open_lines(lines: &[Line]) -> impl Iterator<Item = (&str, &str)> {
    let pairs = lines.array_windows().filter(|[line, next]| !line.is_blank() && !next.is_blank());
    pairs.map(|[line, next]| (&*line.text, &*next.text)).filter(|(line, _)| !is_closed(line))
}

fn has_inner_stop(text: &str) -> bool {
    text.trim_end_matches(|c: char| !c.is_alphanumeric()).contains(['。', '．', '｡'])
}

/// Whether a break falls where no writer would put one: before a particle or an ending, or after を.
fn splits_phrase(line: &str, next: &str) -> bool {
    line.ends_with(['を', 'っ', '「', '（'])
        || next.starts_with(|c| HANGING.contains(c) && c != ' ' || "をんるれりらろがのにてへ".contains(c))
}

impl Margin {
    /// The margin at which these lines were wrapped, if at least `least` of them show one.
    fn find(lines: &[Line], least: usize) -> Option<Margin> {
        // Most text is ruled out here, unmeasured: too few of its open lines are about as long as its longest.
        let mut open: Vec<usize> = open_lines(lines).map(|(line, _)| line.len()).collect();
        open.retain(|&length| length >= NARROWEST);
        if open.len() < least {
            return None;
        }
        let mut lengths: Vec<usize> = lines.iter().map(|line| line.text.len()).collect();
        let (_, &mut longest, _) = lengths.select_nth_unstable_by(open.len() / 10, |a, b| b.cmp(a));
        if open.iter().filter(|&length| length * 4 >= longest * 3).count() < least {
            return None;
        }
        let margins = [Measure::Bytes, Measure::Columns, Measure::Characters].into_iter();
        let shown = margins.filter_map(|measure| Margin::shown(lines, measure, least));
        shown.max_by_key(|&(_, exact)| exact).map(|(margin, _)| margin)
    }

    /// The commonest width of open lines, if it is a margin, and how many have it exactly.
    fn shown(lines: &[Line], measure: Measure, least: usize) -> Option<(Margin, usize)> {
        let mut counts = [0; WIDEST + 1];
        let mut open = 0;
        for (line, _) in open_lines(lines) {
            counts[measure.of(line).min(WIDEST)] += 1;
            open += 1;
        }
        let at = |width: usize| counts[measure.full(width)].iter().sum::<usize>();
        let width = (NARROWEST..WIDEST).max_by_key(|&width| (at(width), counts[width]))?;
        let (margin, exact) = (Margin { measure, width }, at(width));
        let just_short: usize = counts[width - SLACK - 8..width - SLACK].iter().sum();
        if exact < least || exact < 2 * just_short {
            return None;
        }
        // Addresses and other Latin text are often left unbroken.
        let wider = lines.iter().filter(|line| margin.is_passed(&line.text) && !line.text.is_ascii());
        let full = || open_lines(lines).filter(|(line, _)| measure.full(width).contains(&measure.of(line)));
        let inner_stops = full().filter(|(line, _)| has_inner_stop(line)).count();
        let splits = full().filter(|(line, next)| splits_phrase(line, next)).count();
        let is_prose = match exact {
            ..4 => exact == open && splits + inner_stops >= 2 && (splits > 0 || exact > 2),
            4..10 => exact * 2 >= open && splits + inner_stops >= 2 && splits + exact / open > 0,
            10.. => splits * 12 >= exact || inner_stops * 4 >= exact,
        };
        (is_prose && wider.count() * 20 <= exact).then_some((margin, exact))
    }

    /// Whether more than hanging punctuation stands beyond the margin.
    fn is_passed(self, text: &str) -> bool {
        self.measure.of(text.trim_end_matches(|c| HANGING.contains(c))) > self.width
    }

    /// What the line break between two lines replaced, if wrapping put it there.
    fn joint(self, line: &str, next: &str) -> Option<&'static str> {
        if starts_paragraph(line, next) || self.is_passed(line) {
            return None;
        }
        let room = self.width.saturating_sub(self.measure.of(line));
        let first = &next[..next.ceil_char_boundary(1)];
        if room < self.measure.of(first) {
            return Some("");
        }
        // Tools that keep words whole move a Latin word down, or all that comes before the next space.
        let latin = next.find(|c: char| !c.is_ascii_graphic()).unwrap_or(next.len());
        let word = &next[..if latin > 0 { latin } else { next.find(' ').unwrap_or(0) }];
        let moved = !word.is_empty() && self.measure.of(word) >= room;
        (!is_closed(line) && (room <= SLACK || moved || line.ends_with('-') && latin > 0))
            .then(|| space_between(line, next))
    }
}

fn starts_paragraph(line: &str, next: &str) -> bool {
    is_closed(line) && next.starts_with(['　', '\t'])
        || line.ends_with('」') && !next.starts_with(|c| HANGING.contains(c) || ('ぁ'..='ん').contains(&c))
}

fn space_between(line: &str, next: &str) -> &'static str {
    let latin = |c: char| c.is_ascii_graphic() && c != '-';
    if line.ends_with(latin) && next.starts_with(latin) { " " } else { "" }
}

/// Remembers the margin, since the last lines of a file may be too few to show it.
#[derive(Default)]
pub struct Unwrapper {
    margin: Option<Margin>,
}

impl Unwrapper {
    /// Joins the lines that were wrapped, and says whether there were any.
    pub fn unwrap(&mut self, lines: &mut Vec<Line>) -> bool {
        let kept = self.margin.filter(|margin| !lines.iter().any(|line| margin.is_passed(&line.text)));
        self.margin = Margin::find(lines, 2).or(kept);
        let mut joints = Vec::with_capacity(lines.len());
        for document in lines.split_inclusive(Line::is_blank) {
            // One wrapped document may stand among others, and then needs stronger evidence.
            let margin = self.margin.or_else(|| Margin::find(document, 5));
            joints.push(None);
            joints.extend(
                document
                    .array_windows()
                    .map(|[line, next]| margin.filter(|_| !next.is_blank())?.joint(&line.text, &next.text)),
            );
        }
        join(lines, joints)
    }
}

/// Joins all lines of each paragraph, whatever their width.
pub fn join_paragraphs(lines: &mut Vec<Line>) {
    let joints = lines.array_windows().map(|[line, next]| {
        let apart = line.is_blank() || next.is_blank() || next.text.starts_with(['　', '\t']);
        (!apart).then(|| space_between(&line.text, &next.text))
    });
    let joints = std::iter::once(None).chain(joints).collect();
    join(lines, joints);
}

/// Appends each line that has a joint to the one before it, and says whether any had.
fn join(lines: &mut Vec<Line>, joints: Vec<Option<&str>>) -> bool {
    let mut joints = joints.into_iter().skip(1);
    let before = lines.len();
    lines.dedup_by(|next, line| {
        let joint = joints.next().flatten();
        joint.map(|joint| line.text.extend([joint, &next.text])).is_some()
    });
    lines.len() < before
}
