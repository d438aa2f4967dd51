//! `<rel>` tags.

use compact_str::CompactString;

use crate::{Rel, RelTarget, format::push_number};

/// Other readers find a tag's end by its quotes and brackets, so values cannot hold them as they are.
const ENTITIES: [(char, &str); 4] = [('"', "&quot;"), ('<', "&lt;"), ('>', "&gt;"), ('&', "&amp;")];

/// The tags among the features of a base phrase.
pub(super) fn read(features: &str) -> Result<Vec<Rel>, String> {
    let read_one = |rest| read_tag(rest).ok_or("a <rel> tag needs a type, a target and a numeric id");
    Ok(features.split("<rel ").skip(1).map(read_one).collect::<Result<_, _>>()?)
}

fn read_tag(rest: &str) -> Option<Rel> {
    let (attributes, _) = rest.strip_prefix("type=\"")?.split_once("\"/>")?;
    let (kind, target) = attributes.split_once("\" target=\"")?;
    let (kind, mode) = kind.split_once("\" mode=\"").unwrap_or((kind, ""));
    let (target, phrase) = match target.split_once("\" sid=\"") {
        Some((target, place)) => {
            let (sentence, index) = place.split_once("\" id=\"")?;
            let sentence = unescape(sentence).into();
            (target, Some(RelTarget { sentence, index: index.parse().ok()? }))
        }
        None => (target, None),
    };
    Some(Rel { kind: kind.into(), mode: mode.into(), target: unescape(target), phrase })
}

pub(super) fn write(rel: &Rel, out: &mut String) {
    out.extend(["<rel type=\"", &rel.kind]);
    if !rel.mode.is_empty() {
        out.extend(["\" mode=\"", &rel.mode]);
    }
    out.push_str("\" target=\"");
    escape(&rel.target, out);
    if let Some(phrase) = &rel.phrase {
        out.push_str("\" sid=\"");
        escape(&phrase.sentence, out);
        out.push_str("\" id=\"");
        push_number(out, phrase.index);
    }
    out.push_str("\"/>");
}

fn leading_entity(text: &str) -> Option<(char, &'static str)> {
    ENTITIES.into_iter().find(|(_, entity)| text.starts_with(entity))
}

fn escape(value: &str, out: &mut String) {
    for (at, c) in value.char_indices() {
        match ENTITIES.iter().find(|(plain, _)| *plain == c) {
            Some((_, entity)) if c != '&' || leading_entity(&value[at..]).is_some() => out.push_str(entity),
            _ => out.push(c),
        }
    }
}

fn unescape(mut value: &str) -> CompactString {
    let mut plain = CompactString::default();
    while let Some(at) = value.find('&') {
        let (c, entity) = leading_entity(&value[at..]).unwrap_or(('&', "&"));
        plain.push_str(&value[..at]);
        plain.push(c);
        value = &value[at + entity.len()..];
    }
    plain + value
}
