//! An entry, whose fields are decoded when they are read.

use pyo3::{
    IntoPyObjectExt, intern,
    prelude::*,
    types::{PyDict, PyIterator},
};
use tsugi_api::{
    export::as_printed,
    lookup::{Hit, Match},
    store::{EntryRef, Event},
};

use crate::{error::Result, reader::Reader};

/// The fields that every record has.
const FIELDS: [&str; 12] = [
    "first",
    "second",
    "shared",
    "probability",
    "participants",
    "classes",
    "relation",
    "relations",
    "count",
    "documents",
    "score",
    "examples",
];

/// Where an entry is in its file, and how a query found it.
pub struct Found {
    pub number: u64,
    /// Nothing for an exact match.
    pub near: Option<Box<(Match, String)>>,
}

impl From<&Hit<'_>> for Found {
    fn from(hit: &Hit) -> Found {
        let near = (hit.how != Match::Exact).then(|| Box::new((hit.how, hit.matched.to_string())));
        Found { number: hit.entry.number, near }
    }
}

enum Source {
    Stored { reader: Py<Reader>, found: Found, examples: usize },
    Record(Py<PyDict>),
}

/// Two successive events and who takes part in both. The fields of the record are its attributes, and also its keys.
#[pyclass(frozen, mapping, module = "tsugi")]
pub struct Entry(Source);

type Object<'py> = Bound<'py, PyAny>;

impl Entry {
    pub fn stored(reader: &Bound<Reader>, found: Found, examples: Option<usize>) -> Entry {
        let examples = examples.unwrap_or(usize::MAX);
        Entry(Source::Stored { reader: reader.clone().unbind(), found, examples })
    }

    #[inline]
    fn field<'py, T: IntoPyObject<'py>>(
        &self,
        py: Python<'py>,
        name: &str,
        read: impl FnOnce(&EntryRef, &Found, usize) -> Result<T>,
    ) -> Result<Object<'py>> {
        Ok(match &self.0 {
            Source::Stored { reader, found, examples } => {
                read(&reader.get().stored(found.number)?, found, *examples)?.into_bound_py_any(py)?
            }
            Source::Record(record) => record.bind(py).get_item(name)?.into_bound_py_any(py)?,
        })
    }
}

/// What `Display` gives, at a third of its cost.
fn text(event: Event) -> String {
    let mut text = String::with_capacity(64);
    for (case, noun) in &event.arguments {
        text.extend([noun, case.particle()]);
    }
    text + &event.predicate
}

fn named_nouns<'py>(
    py: Python<'py>,
    key: &Object<'py>,
    name: String,
    nouns: Vec<String>,
) -> Result<Bound<'py, PyDict>> {
    let item = PyDict::new(py);
    item.set_item(key, name)?;
    item.set_item(intern!(py, "nouns"), nouns)?;
    Ok(item)
}

#[pymethods]
impl Entry {
    #[new]
    fn new(record: Py<PyDict>) -> Entry {
        Entry(Source::Record(record))
    }

    #[getter]
    fn first<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        self.field(py, "first", |entry, _, _| Ok(text(entry.first()?)))
    }

    #[getter]
    fn second<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        self.field(py, "second", |entry, _, _| Ok(text(entry.second()?)))
    }

    #[getter]
    fn shared<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        self.field(py, "shared", |entry, _, _| Ok(entry.shared.to_string()))
    }

    #[getter]
    fn probability<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        self.field(py, "probability", |entry, _, _| Ok(as_printed(entry.probability)))
    }

    #[getter]
    fn participants<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        self.field(py, "participants", |entry, _, _| {
            let participants = entry.participants()?.into_iter();
            participants
                .map(|one| named_nouns(py, intern!(py, "link"), one.link.to_string(), one.nouns))
                .collect::<Result<Vec<_>>>()
        })
    }

    #[getter]
    fn classes<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        self.field(py, "classes", |entry, _, _| {
            let classes = entry.classes()?.into_iter();
            classes.map(|one| named_nouns(py, intern!(py, "class"), one.class, one.nouns)).collect::<Result<Vec<_>>>()
        })
    }

    #[getter]
    fn relation<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        self.field(py, "relation", |entry, _, _| Ok(entry.relations.commonest().map(<&str>::from)))
    }

    #[getter]
    fn relations<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        self.field(py, "relations", |entry, _, _| {
            let counts = PyDict::new(py);
            entry.relations.iter().try_for_each(|(relation, count)| counts.set_item(<&str>::from(relation), count))?;
            Ok((!counts.is_empty()).then_some(counts))
        })
    }

    #[getter]
    fn count<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        self.field(py, "count", |entry, _, _| Ok(entry.count))
    }

    #[getter]
    fn documents<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        self.field(py, "documents", |entry, _, _| Ok(entry.documents))
    }

    #[getter]
    fn score<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        self.field(py, "score", |entry, _, _| Ok(entry.score.map(as_printed)))
    }

    #[getter]
    fn examples<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        self.field(py, "examples", |entry, _, limit| {
            Ok(entry.examples(limit)?.into_iter().map(|example| example.text).collect::<Vec<_>>())
        })
    }

    #[getter]
    fn example_records<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        self.field(py, "example_records", |entry, _, limit| {
            let records: Vec<_> = entry.examples(limit)?.into_iter().map(|example| example.record).collect();
            Ok(records.iter().any(Option::is_some).then_some(records))
        })
    }

    #[getter]
    fn id<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        self.field(py, "id", |_, _, _| Ok(None::<&str>))
    }

    #[getter]
    fn r#match<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        self.field(py, "match", |_, found, _| {
            let how = found.near.as_ref().map(|near| serde_json::to_value(near.0)).transpose()?;
            Ok(how.and_then(|how| how.as_str().map(str::to_owned)))
        })
    }

    #[getter]
    fn matched<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        self.field(py, "matched", |_, found, _| Ok(found.near.as_ref().map(|near| near.1.clone())))
    }

    fn __getitem__<'py>(this: &Bound<'py, Self>, key: &Object<'py>) -> PyResult<Object<'py>> {
        match key.extract::<&str>() {
            Ok(name) if FIELDS.contains(&name) => this.getattr(name),
            _ => Entry::to_dict(this)?.as_any().get_item(key),
        }
    }

    fn __contains__(this: &Bound<Self>, key: &Object) -> PyResult<bool> {
        Entry::to_dict(this)?.contains(key)
    }

    fn __iter__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyIterator>> {
        Entry::to_dict(this)?.try_iter()
    }

    fn __len__(this: &Bound<Self>) -> PyResult<usize> {
        Ok(Entry::to_dict(this)?.len())
    }

    fn keys<'py>(this: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        Entry::to_dict(this)?.call_method0("keys")
    }

    fn values<'py>(this: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        Entry::to_dict(this)?.call_method0("values")
    }

    fn items<'py>(this: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        Entry::to_dict(this)?.call_method0("items")
    }

    #[pyo3(signature = (key, default=None, /))]
    fn get<'py>(
        this: &Bound<'py, Self>,
        key: &Object<'py>,
        default: Option<Object<'py>>,
    ) -> PyResult<Option<Object<'py>>> {
        Ok(Entry::to_dict(this)?.get_item(key)?.or(default))
    }

    /// A dict declines to compare itself with an entry, so Python then asks the other entry.
    fn __eq__(this: &Bound<Self>, other: &Object) -> PyResult<bool> {
        Entry::to_dict(this)?.eq(other)
    }

    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        let fields = ["first", "second", "shared", "count", "score"]
            .map(|name| Ok(format!("{name}={}", this.getattr(name)?.repr()?)));
        Ok(format!("Entry({})", fields.into_iter().collect::<PyResult<Vec<_>>>()?.join(", ")))
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        (this.get_type(), (Entry::to_dict(this)?,)).into_bound_py_any(this.py())
    }

    /// The record that `tsugi lookup --json` prints.
    fn to_dict<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyDict>> {
        if let Source::Record(record) = &this.get().0 {
            return record.bind(this.py()).copy();
        }
        let record = PyDict::new(this.py());
        for name in FIELDS.into_iter().chain(["example_records", "match", "matched"]) {
            let value = this.getattr(name)?;
            if !value.is_none() || FIELDS.contains(&name) {
                record.set_item(name, value)?;
            }
        }
        Ok(record)
    }
}
