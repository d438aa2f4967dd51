//! Pair lists.

mod columns;
mod id;

use anyhow::{Result, bail};
use tsugi_core::{Relation, normalize};

use self::columns::Field;
pub use self::id::Id;
use crate::{
    Format, Line, MAX_SUPPORT, Source,
    records::{self, Stream, json, json::Object, listed, quoted, table},
};

const REQUIRED: [&str; 2] = ["first", "second"];

/// One pair of a pair list. Its text has no padding, and is otherwise as the list has it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ListedPair {
    /// The list's id, or else the line number.
    pub id: Id,
    /// The earlier event or sentence. It is never empty.
    pub first: String,
    /// The later one. It is never empty.
    pub second: String,
    /// Sentences that hold both. None is empty.
    pub support: Vec<String>,
    /// The label, unparsed, if the list has one. It is empty where nothing is shared, also for `φ`.
    pub shared: Option<String>,
    /// How often the pair was seen.
    pub count: Option<u64>,
    /// How the second follows from the first.
    pub relation: Option<Relation>,
    /// The line where the pair starts.
    pub line: u64,
}

/// The pairs of a list, in its order.
///
/// ```
/// use tsugi_input::{Options, Source};
/// let list = Source::from_bytes("list.csv", "Second;First\n寝る;薬を飲む\n", &Options::default());
/// let pair = list.pairs()?.next().unwrap()?;
/// assert_eq!((pair.id.json(), &*pair.first, &*pair.second), ("2", "薬を飲む", "寝る"));
/// # Ok::<(), anyhow::Error>(())
/// ```
pub struct Pairs(Option<Stream<ListedPair>>);

impl Pairs {
    pub(crate) fn new(source: &Source) -> Result<Pairs> {
        let pairs = match source.format() {
            Format::Jsonl | Format::Parquet => from_objects(source, records::objects(source, &[])?),
            Format::Csv | Format::Tsv | Format::Xlsx => from_tables(source, None)?,
            format if format.is_prose() => from_unnamed(source)?,
            format => {
                bail!("{}: a pair list is JSON Lines, TSV, CSV, xlsx or Parquet, and this is {format}", source.name())
            }
        };
        Ok(Pairs(Some(pairs)))
    }
}

impl Iterator for Pairs {
    type Item = Result<ListedPair>;

    fn next(&mut self) -> Option<Result<ListedPair>> {
        let pair = self.0.as_mut()?.next();
        self.0.take_if(|_| !matches!(pair, Some(Ok(_))));
        pair
    }
}

/// A pipe or a `.txt` file does not say what it holds, but no event starts with a brace.
fn from_unnamed(source: &Source) -> Result<Stream<ListedPair>> {
    let mut lines = source.lines()?;
    let first = lines.find(|line| !line.as_ref().is_ok_and(Line::is_blank)).transpose()?;
    let is_json = first.as_ref().is_some_and(|line| line.text.trim_start().starts_with('{'));
    let lines = Box::new(first.map(Ok).into_iter().chain(lines));
    if is_json { Ok(from_objects(source, lines)) } else { from_tables(source, Some(lines)) }
}

fn from_tables(source: &Source, lines: Option<Stream<Line>>) -> Result<Stream<ListedPair>> {
    let tables = table::tables(source, lines, &REQUIRED)?.into_iter();
    let streams = tables.map(|table| columns::pairs(source, table)).collect::<Result<Vec<_>>>()?;
    Ok(Box::new(streams.into_iter().flatten()))
}

fn from_objects(source: &Source, lines: Stream<Line>) -> Stream<ListedPair> {
    let pair = |line: Line| (!line.is_blank()).then(|| from_object(&line)).transpose();
    records::convert(source, lines, |line| line.number, pair)
}

fn from_object(line: &Line) -> Result<ListedPair, String> {
    let object = Object::parse(&line.text)?;
    let mut pair = ListedPair::at(line.number);
    for (name, value) in &object.0 {
        match Field::named(&name.0) {
            None => {}
            Some(_) if value.get() == "null" => {}
            Some(Field::Id) => pair.id = Id((*value).to_owned()),
            Some(field @ Field::Count) => pair.set(field, &json::plain(value).unwrap_or_default())?,
            Some(field @ Field::Support) => {
                json::strings(value, &name.0)?.iter().try_for_each(|text| pair.set(field, text))?;
            }
            Some(field @ Field::Shared) => pair.set(field, &json::strings(value, &name.0)?.join(" "))?,
            Some(field) => match &json::strings(value, &name.0)?[..] {
                [text] => pair.set(field, text)?,
                _ => return Err(format!("{} must be one string", name.0)),
            },
        }
    }
    pair.complete().map_err(|cause| format!("{cause}; the fields are {}", listed(object.names())))
}

impl ListedPair {
    fn at(line: u64) -> ListedPair {
        ListedPair { id: line.into(), line, ..ListedPair::default() }
    }

    fn set(&mut self, field: Field, text: &str) -> Result<(), String> {
        let text = text.trim();
        match field {
            Field::Shared => {
                let label = normalize(text).to_ascii_lowercase();
                let none = matches!(&*label, "φ" | "Φ" | "∅" | "ø");
                self.shared = Some(if none { String::new() } else { label });
            }
            _ if text.is_empty() => {}
            Field::Id => self.id = text.into(),
            Field::First => text.clone_into(&mut self.first),
            Field::Second => text.clone_into(&mut self.second),
            Field::Support if self.support.len() == MAX_SUPPORT => {
                return Err(format!("the pair has more than the limit of {MAX_SUPPORT} support sentences"));
            }
            Field::Support => self.support.push(text.to_owned()),
            // How R, pandas and databases write a missing value.
            Field::Count | Field::Relation
                if ["na", "n/a", "nan", "null"].iter().any(|none| text.eq_ignore_ascii_case(none)) => {}
            Field::Count => {
                let cause = || format!("count must be a whole number, as in 1200, and is {}", quoted(text));
                self.count = Some(count(&normalize(text)).ok_or_else(cause)?);
            }
            Field::Relation => {
                let cause =
                    |_| format!("relation must be sequence, cause, condition or purpose, and is {}", quoted(text));
                self.relation = Some(normalize(text).parse().map_err(cause)?);
            }
        }
        Ok(())
    }

    fn complete(self) -> Result<ListedPair, String> {
        match (self.first.is_empty(), self.second.is_empty()) {
            (true, _) => Err("the pair has no first event".to_owned()),
            (_, true) => Err("the pair has no second event".to_owned()),
            _ => Ok(self),
        }
    }
}

/// A whole number, also as `12.0`, `1,200` or `1e+05`. `1.200` and `1.000` could be either, and are refused.
fn count(text: &str) -> Option<u64> {
    if text.contains(['e', 'E']) {
        let number: f64 = text.parse().ok()?;
        return (number.fract() == 0.0 && (0.0..1e15).contains(&number)).then_some(number as u64);
    }
    let whole = text.strip_suffix(".0").or(text.strip_suffix(".00")).unwrap_or(text);
    let mut groups = whole.split([',', ' ']);
    let first: u64 = groups.next()?.parse().ok()?;
    groups.try_fold(first, |number, group| {
        let digits = group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
        number.checked_mul(1000)?.checked_add(group.parse().ok().filter(|_| digits)?)
    })
}
