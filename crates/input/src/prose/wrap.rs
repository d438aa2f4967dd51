//! Finds and undoes wrapping at a fixed width.
//!
//! Wrapped prose has lines that stop in mid-sentence at one margin, and full stops elsewhere. Chat, headings and
//! recipes also stop without a full stop, but at any length, and verse keeps one length but has no full stops.

use crate::Line;

/// Lines narrower than this are not taken for wrapped prose.
const NARROWEST: usize = 16;
const WIDEST: usize = 400;
/// How far short of the margin a line may stop because punctuation may not start the next one.
const SLACK: usize = 4;

const STOPS: [char; 6] = ['。', '．', '！', '？', '｡', '!'];

/// What a wrapping tool counts. Either way a kanji is two units.
#[derive(Clone, Copy)]
enum Measure {
    Characters,
    Columns,
}

impl Measure {
    fn of(self, text: &str) -> usize {
        let narrow = |c: &char| c.is_ascii() || ('｡'..='ﾟ').contains(c);
        let characters = 2 * text.chars().count();
        match self {
            Measure::Characters => characters,
            Measure::Columns => characters - text.chars().filter(narrow).count(),
        }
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

impl Margin {
    /// The margin at which these lines were wrapped, if at least `least` of them show one.
    fn find(lines: &[Line], least: usize) -> Option<Margin> {
        // Most text is ruled out here, unmeasured: too few of its open lines are about as long as its longest.
        let longest = lines.iter().map(|line| line.text.len()).max()?;
        let long = |text: &str| text.len() * 3 >= longest.min(WIDEST);
        if open_lines(lines).filter(|(line, _)| long(line)).count() < least {
            return None;
        }
        let margins = [Measure::Columns, Measure::Characters].into_iter();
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
        let width = (NARROWEST..WIDEST).max_by_key(|&width| counts[width])?;
        let exact = counts[width] + counts[width - 1];
        if exact < least || exact * 3 < open {
            return None;
        }
        let margin = Margin { measure, width };
        // Addresses and other Latin text are often left unbroken.
        let wider =
            lines.iter().filter(|line| margin.is_passed(&line.text) && !line.text.is_ascii());
        let full = || open_lines(lines).filter(|(line, _)| margin.is_reached(line));
        let inner_stops = full().filter(|(line, _)| has_inner_stop(line)).count();
        let finished =
            full().filter(|(_, next)| next.trim_end().ends_with(['。', '．', '｡'])).count();
        // Lines of one length with a full stop at the end of some may be chance, unless there are many.
        let is_prose = inner_stops * 10 >= exact || exact >= least + 2 && finished * 10 >= exact;
        (is_prose && wider.count() * 20 <= exact).then_some((margin, exact))
    }

    fn is_passed(self, text: &str) -> bool {
        self.measure.of(text) > self.width + SLACK
    }

    fn is_reached(self, text: &str) -> bool {
        self.measure.of(text).abs_diff(self.width) <= SLACK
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
        (!is_closed(line) && (room <= SLACK || moved)).then(|| space_between(line, next))
    }
}

fn starts_paragraph(line: &str, next: &str) -> bool {
    is_closed(line) && next.starts_with(['　', '\t'])
        || line.ends_with('」') && next.starts_with('「')
}

fn space_between(line: &str, next: &str) -> &'static str {
    let latin = |c: char| c.is_ascii_graphic();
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
        let kept =
            self.margin.filter(|margin| !lines.iter().any(|line| margin.is_passed(&line.text)));
        self.margin = Margin::find(lines, 2).or(kept);
        let mut joints = Vec::with_capacity(lines.len());
        for document in lines.split_inclusive(Line::is_blank) {
            // One wrapped document may stand among others, and then needs stronger evidence.
            let margin = self.margin.or_else(|| Margin::find(document, 5));
            joints.push(None);
            joints.extend(document.array_windows().map(|[line, next]| {
                margin.filter(|_| !next.is_blank())?.joint(&line.text, &next.text)
            }));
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
