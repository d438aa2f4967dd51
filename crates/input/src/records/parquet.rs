//! Parquet rows as JSON objects, so that fields mean the same in both formats.

use std::{
    fs::File,
    panic::{self, AssertUnwindSafe},
    sync::Arc,
};

use anyhow::{Context, Result, anyhow, ensure};
use parquet::{
    file::reader::{FileReader, SerializedFileReader},
    record::{Field, Row, reader::RowIter},
    schema::types::Type,
};
use serde_json::Value;

use super::{Stream, same_name, stream};
use crate::{Line, MAX_RECORD, Source, lines::too_long};

/// Rows decoded at a time. Each is a whole document, so the library's thousand would take too much memory.
const BATCH: i64 = 64;
/// Fewer are decoded where that many would be over this size.
const BATCH_BYTES: i64 = 8 << 20;

/// Only the wanted columns are decoded. If one is absent all are, so that the error can list them.
pub fn objects(source: &Source, wanted: &[&str]) -> Result<Stream<Line>> {
    let (Some(path), Some(size)) = (source.path(), source.size()) else {
        return Err(anyhow!("{}: Parquet is read from its end, so it must be a file", source.name()));
    };
    source.restart();
    let (mut rows, count) = guarded(source, || {
        let reader = SerializedFileReader::new(File::open(path)?)?;
        let metadata = reader.metadata().file_metadata();
        let (schema, count) = (metadata.schema(), metadata.num_rows().max(1) as u64);
        let holds =
            |column: &Type, name: &str| same_name(column.name(), name) || name.split('.').next() == Some(column.name());
        let mut columns: Vec<Arc<Type>> = schema.get_fields().to_vec();
        if !wanted.is_empty() && wanted.iter().all(|name| columns.iter().any(|column| holds(column, name))) {
            columns.retain(|column| wanted.iter().any(|name| holds(column, name)));
        }
        ensure!(!columns.is_empty(), "it has no columns");
        let projection = Type::group_type_builder(schema.name()).with_fields(columns).build()?;
        let groups = reader.metadata().row_groups().iter();
        let row_bytes = groups.map(|group| group.total_byte_size() / group.num_rows().max(1)).fold(1, i64::max);
        let batch = (BATCH_BYTES / row_bytes).clamp(1, BATCH) as usize;
        let rows = RowIter::from_file_into(Box::new(reader)).project(Some(projection))?;
        Ok((rows.with_batch_size(batch), count))
    })?;
    let (source, mut number) = (source.clone(), 0);
    Ok(stream(move || {
        while let Some(row) = guarded(&source, || Ok(rows.next().transpose()?))? {
            number += 1;
            source.set_consumed((u128::from(size) * u128::from(number.min(count)) / u128::from(count)) as u64);
            match object(&row).map(|object| object.to_string()) {
                Some(text) if text.len() <= MAX_RECORD => return Ok(Some(Line { number, text })),
                Some(_) => source.reject(number, too_long("row"))?,
                None => source.reject(number, "a binary column is not valid UTF-8")?,
            }
        }
        Ok(None)
    }))
}

/// The library panics on some damaged files and unsupported types.
fn guarded<T>(source: &Source, read: impl FnOnce() -> Result<T>) -> Result<T> {
    let result = panic::catch_unwind(AssertUnwindSafe(read));
    let result = result.unwrap_or_else(|_| Err(anyhow!("it is damaged, or has a column of an unknown type")));
    result.with_context(|| format!("cannot read {} as Parquet", source.name()))
}

fn object(row: &Row) -> Option<Value> {
    row.get_column_iter().map(|(name, field)| Some((name.clone(), value(field)?))).collect()
}

fn value(field: &Field) -> Option<Value> {
    Some(match field {
        Field::Null => Value::Null,
        Field::Str(text) => text.as_str().into(),
        Field::Bytes(bytes) => bytes.as_utf8().ok()?.into(),
        Field::Group(row) => object(row)?,
        Field::ListInternal(list) => list.elements().iter().map(value).collect::<Option<_>>()?,
        // Numbers and truth values print as JSON, and dates do not.
        other => {
            let text = other.to_string();
            serde_json::from_str(&text).unwrap_or(Value::String(text))
        }
    })
}
