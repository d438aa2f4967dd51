//! GraphML: events are nodes, named by their text, and entries are directed edges.

use std::{io::Write, path::Path};

use anyhow::Result;
use tsugi_core::Relation;
use tsugi_flow::Sorter;

use super::{SORT_MEMORY, Selection, classes_text, participants_text};

const TEXT_KEYS: [&str; 5] = ["shared", "participants", "classes", "relation", "examples"];

pub fn write(selection: &Selection, scratch: &Path, out: &mut dyn Write) -> Result<u64> {
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
    writeln!(out, r#"<key id="label" for="node" attr.name="label" attr.type="string"/>"#)?;
    let keys = (TEXT_KEYS.map(|key| (key, "string")).into_iter())
        .chain(["probability", "score"].map(|key| (key, "double")))
        .chain(["count", "documents"].into_iter().chain(Relation::ALL.map(Into::into)).map(|key| (key, "long")));
    for (key, kind) in keys {
        writeln!(out, r#"<key id="{key}" for="edge" attr.name="{key}" attr.type="{kind}"/>"#)?;
    }
    writeln!(out, r#"<graph edgedefault="directed">"#)?;
    write_nodes(selection, scratch, out)?;

    let written = selection.for_each(|entry| {
        let entry = entry.to_entry(selection.examples)?;
        let [source, target] = [&entry.first, &entry.second].map(|event| escaped(&event.to_string()));
        write!(out, r#"<edge source="{source}" target="{target}">"#)?;
        let examples: Vec<&str> = entry.examples.iter().map(|example| example.text.as_str()).collect();
        let relation = entry.relations.commonest().map_or("", Into::into).to_owned();
        let texts =
            [entry.shared.to_string(), participants_text(&entry), classes_text(&entry), relation, examples.join("\n")];
        let mut data = |key: &str, value: &dyn std::fmt::Display| write!(out, r#"<data key="{key}">{value}</data>"#);
        for (key, text) in TEXT_KEYS.into_iter().zip(texts).filter(|(_, text)| !text.is_empty()) {
            data(key, &escaped(&text))?;
        }
        data("probability", &entry.probability)?;
        entry.score.map_or(Ok(()), |score| data("score", &score))?;
        entry.count.map_or(Ok(()), |count| data("count", &count))?;
        entry.documents.map_or(Ok(()), |documents| data("documents", &documents))?;
        entry.relations.iter().try_for_each(|(relation, count)| data(relation.into(), &count))?;
        Ok(writeln!(out, "</edge>")?)
    })?;
    writeln!(out, "</graph>\n</graphml>")?;
    Ok(written)
}

fn write_nodes(selection: &Selection, scratch: &Path, out: &mut dyn Write) -> Result<()> {
    let mut sorter = Sorter::new(scratch, SORT_MEMORY);
    selection.prepare(|entry| {
        for event in [entry.first()?, entry.second()?] {
            sorter.push(escaped(&event.to_string()).as_bytes(), &[])?;
        }
        Ok(())
    })?;
    let (mut events, mut last) = (sorter.finish()?, None::<String>);
    while let Some((event, _)) = events.next()? {
        let event = str::from_utf8(event)?;
        if last.as_deref() != Some(event) {
            writeln!(out, r#"<node id="{event}"><data key="label">{event}</data></node>"#)?;
            last = Some(event.to_owned());
        }
    }
    Ok(())
}

/// Text for an attribute or an element. XML has no way to write most control characters.
fn escaped(text: &str) -> String {
    let is_forbidden = |c| matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    let text = quick_xml::escape::escape(text).replace(is_forbidden, "\u{fffd}");
    text.replace('\t', "&#9;").replace('\n', "&#10;").replace('\r', "&#13;")
}
