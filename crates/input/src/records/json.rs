//! JSON objects whose values are parsed only when they are wanted.

use std::{borrow::Cow, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{Error, MapAccess, Visitor},
};
use serde_json::value::RawValue;

use super::{quoted, same_name};
use crate::MAX_COLUMNS;

/// The fields of an object, in order. Skipping a value needs no recursion, so no nesting can exhaust the stack.
pub struct Object<'a>(pub Vec<(Name<'a>, &'a RawValue)>);

#[derive(Deserialize)]
pub struct Name<'a>(#[serde(borrow)] pub Cow<'a, str>);

impl<'a> Object<'a> {
    pub fn parse(line: &'a str) -> Result<Object<'a>, String> {
        serde_json::from_str(line).map_err(|error| match line.trim() {
            array if array.starts_with('[') => {
                "this is a JSON array, and JSON Lines has one object a line; jq -c '.[]' converts it".to_owned()
            }
            "{" => "JSON Lines has each object on one line; jq -c . converts this".to_owned(),
            _ => format!("not a JSON object: {}", described(&error)),
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| &*name.0)
    }

    /// A field by its name, exactly or nearly, or by a path such as `meta.url`.
    pub fn find(&self, name: &str) -> Option<&'a RawValue> {
        let exact = self.names().position(|known| known == name);
        match exact.or_else(|| self.names().position(|known| same_name(known, name))) {
            Some(index) => Some(self.0[index].1),
            None => {
                let (outer, inner) = name.split_once('.')?;
                Object::parse(self.find(outer)?.get()).ok()?.find(inner)
            }
        }
    }
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Object(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Object<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_str<E: Error>(self, _: &str) -> Result<Self, E> {
        Err(E::custom("found a string"))
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(field) = map.next_entry()? {
            if self.0.len() == MAX_COLUMNS {
                return Err(Error::custom(format!("more than the limit of {MAX_COLUMNS} fields")));
            }
            self.0.push(field);
        }
        Ok(self)
    }
}

/// serde_json's message, without the line 1 that it sees in every record.
fn described(error: &serde_json::Error) -> String {
    error.to_string().replace("at line 1 column", "at byte")
}

/// A string, the strings of an array, or none for null.
pub fn strings(value: &RawValue, name: &str) -> Result<Vec<String>, String> {
    let json = value.get();
    let strings = match json.as_bytes()[0] {
        b'n' => Ok(Vec::new()),
        b'"' => serde_json::from_str(json).map(|text| vec![text]),
        b'[' => serde_json::from_str::<Vec<Option<String>>>(json).map(|texts| texts.into_iter().flatten().collect()),
        _ => return Err(format!("{name} must be text, and is {}", quoted(json))),
    };
    strings.map_err(|error| format!("{name} must be text: {}", described(&error)))
}

/// A value as a table would hold it: a string's characters, nothing for null, and anything else as its JSON.
pub fn plain(value: &RawValue) -> Option<String> {
    serde_json::from_str(value.get()).unwrap_or_else(|_| Some(value.get().to_owned()))
}
