//! Parquet: the entry record, with its lists as nested columns.

use std::{io::Write, sync::Arc};

use anyhow::{Context, Result};
use parquet::{
    basic::Compression,
    column::writer::ColumnWriter,
    data_type::ByteArray,
    file::{properties::WriterProperties, writer::SerializedFileWriter},
    schema::parser::parse_message_type,
};
use tsugi_core::Entry;

use super::{Selection, as_printed};

const SCHEMA: &str = "message entry {
    required binary first (STRING);
    required binary second (STRING);
    required binary shared (STRING);
    required double probability;
    required group participants (LIST) { repeated group list { required group element {
        required binary link (STRING);
        required group nouns (LIST) { repeated group list { required binary element (STRING); } }
    } } }
    required group classes (LIST) { repeated group list { required group element {
        required binary class (STRING);
        required group nouns (LIST) { repeated group list { required binary element (STRING); } }
    } } }
    optional binary relation (STRING);
    optional group relations {
        required int64 sequence; required int64 cause; required int64 condition; required int64 purpose;
    }
    optional int64 count;
    optional int64 documents;
    optional double score;
    required group examples (LIST) { repeated group list { required binary element (STRING); } }
    required group example_records (LIST) { repeated group list { optional binary element (STRING); } }
}";
const LEAVES: usize = 18;
/// A row group ends at this many values, which bounds memory.
const GROUP_VALUES: usize = 1 << 19;

/// The values of one leaf of the schema, in the list of its type, and where each stands in its row.
#[derive(Default)]
struct Column {
    texts: Vec<ByteArray>,
    integers: Vec<i64>,
    doubles: Vec<f64>,
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
}

impl Column {
    fn levels(&mut self, definition: i16, repetition: i16) {
        self.definitions.push(definition);
        self.repetitions.push(repetition);
    }

    fn text(&mut self, text: Option<&str>) {
        self.levels(text.is_some().into(), 0);
        self.texts.extend(text.map(ByteArray::from));
    }

    fn integer(&mut self, integer: Option<u64>) -> Result<()> {
        self.levels(integer.is_some().into(), 0);
        self.integers.extend(integer.map(i64::try_from).transpose()?);
        Ok(())
    }

    fn double(&mut self, double: Option<f32>) {
        self.levels(double.is_some().into(), 0);
        self.doubles.extend(double.map(as_printed));
    }

    /// Adds a list that starts at a repetition level. Its items are defined at `present`, and a null one just below.
    fn list<'a>(&mut self, items: impl Iterator<Item = Option<&'a str>>, depth: i16, start: i16, present: i16) {
        let mut repetition = start;
        for item in items {
            self.levels(present - i16::from(item.is_none()), repetition);
            self.texts.extend(item.map(ByteArray::from));
            repetition = depth;
        }
        if repetition != depth {
            self.levels(depth - 1, start);
        }
    }

    fn lists<'a>(&mut self, lists: impl ExactSizeIterator<Item = &'a Vec<String>>) {
        if lists.len() == 0 {
            self.levels(0, 0);
        }
        for (n, list) in lists.enumerate() {
            self.list(list.iter().map(|item| Some(item.as_str())), 2, (n > 0).into(), 2);
        }
    }
}

pub fn write(selection: &Selection, out: &mut (dyn Write + Send)) -> Result<u64> {
    let properties = WriterProperties::builder().set_compression(Compression::ZSTD(Default::default())).build();
    let mut file = SerializedFileWriter::new(out, Arc::new(parse_message_type(SCHEMA)?), Arc::new(properties))?;
    let mut columns: [Column; LEAVES] = Default::default();
    let written = selection.for_each(|entry| {
        add_row(&mut columns, &entry.to_entry(selection.examples)?)?;
        if columns.iter().map(|column| column.definitions.len()).sum::<usize>() >= GROUP_VALUES {
            write_group(&mut file, std::mem::take(&mut columns))?;
        }
        Ok(())
    })?;
    if !columns[0].texts.is_empty() {
        write_group(&mut file, columns)?;
    }
    file.close()?;
    Ok(written)
}

fn add_row(columns: &mut [Column; LEAVES], entry: &Entry) -> Result<()> {
    let [first, second, shared, probability, links, participants, classes, members, relation, rest @ ..] = columns;
    let [relations @ .., count, documents, score, examples, records] = rest;
    first.text(Some(&entry.first.to_string()));
    second.text(Some(&entry.second.to_string()));
    shared.text(Some(&entry.shared.to_string()));
    probability.double(Some(entry.probability));
    let link_names: Vec<_> = entry.participants.iter().map(|participant| participant.link.to_string()).collect();
    links.list(link_names.iter().map(|link| Some(link.as_str())), 1, 0, 1);
    participants.lists(entry.participants.iter().map(|participant| &participant.nouns));
    classes.list(entry.classes.iter().map(|class| Some(class.class.as_str())), 1, 0, 1);
    members.lists(entry.classes.iter().map(|class| &class.nouns));
    let commonest = entry.relations.commonest();
    relation.text(commonest.map(Into::into));
    for (column, support) in relations.iter_mut().zip(entry.relations.0) {
        column.integer(commonest.and(Some(support)))?;
    }
    count.integer(entry.count)?;
    documents.integer(entry.documents)?;
    score.double(entry.score);
    examples.list(entry.examples.iter().map(|example| Some(example.text.as_str())), 1, 0, 1);
    records.list(entry.examples.iter().map(|example| example.record.as_deref()), 1, 0, 2);
    Ok(())
}

fn write_group(file: &mut SerializedFileWriter<impl Write + Send>, columns: [Column; LEAVES]) -> Result<()> {
    let mut group = file.next_row_group()?;
    for Column { texts, integers, doubles, definitions, repetitions } in columns {
        let mut writer = group.next_column()?.context("the schema has too few columns")?;
        let (definitions, repetitions) = (Some(&definitions[..]), Some(&repetitions[..]));
        match writer.untyped() {
            ColumnWriter::ByteArrayColumnWriter(column) => column.write_batch(&texts, definitions, repetitions),
            ColumnWriter::Int64ColumnWriter(column) => column.write_batch(&integers, definitions, repetitions),
            ColumnWriter::DoubleColumnWriter(column) => column.write_batch(&doubles, definitions, repetitions),
            _ => unreachable!("the schema has only these types"),
        }?;
        writer.close()?;
    }
    group.close()?;
    Ok(())
}
