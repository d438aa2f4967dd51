//! An event as a list writes it, with its analysis.

use std::sync::Arc;

use compact_str::CompactString;
use tsugi_analyze::{Marker, Modality, Predicate};
use tsugi_core::Event;

use super::side::Side;

/// An event that has been analysed and given its frames. It is cheap to clone.
#[derive(Clone)]
pub struct Reading(Arc<Parts>);

struct Parts {
    side: Side,
    event: Event,
    text: CompactString,
    printed: CompactString,
}

impl Reading {
    pub(super) fn new(text: &str, side: Side) -> Reading {
        let event = as_written(text, &side.predicate);
        let [text, printed] = [&event, &side.predicate.event()].map(|event| {
            let arguments = event.arguments.iter().flat_map(|(case, noun)| [noun, case.particle()]);
            arguments.chain([event.predicate.as_str()]).collect()
        });
        Reading(Arc::new(Parts { side, event, text, printed }))
    }

    pub(crate) fn side(&self) -> &Side {
        &self.0.side
    }

    /// Its predicate and arguments. Text with no predicate stands as one that nothing is known of.
    pub fn predicate(&self) -> &Predicate {
        &self.side().predicate
    }

    /// The event in the words that it was given in, with its predicate in dictionary form.
    pub fn event(&self) -> &Event {
        &self.0.event
    }

    /// [`Reading::event`] as text.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The event as mining prints it: in representative forms, with no modifiers.
    pub fn printed(&self) -> &str {
        &self.0.printed
    }

    /// Whether any knowledge base has frames for it.
    pub fn has_frames(&self) -> bool {
        !self.side().profile().frames.is_empty()
    }

    /// Whether the first knowledge base has.
    pub fn has_own_frames(&self) -> bool {
        self.side().found.is_own
    }
}

/// Cuts text at its predicate's case particles. A user's modifiers, names and spellings all stay.
fn as_written(text: &str, predicate: &Predicate) -> Event {
    let (mut arguments, mut start) = (Vec::new(), 0);
    for argument in &predicate.arguments {
        let end = argument.noun.bytes.end;
        if let Marker::Case(case) = argument.marker
            && let Some(noun) = text.get(start..end).filter(|noun| !noun.is_empty())
            && text[end..].starts_with(case.particle())
            && end + case.particle().len() <= predicate.bytes.start
        {
            arguments.push((case, noun.into()));
            start = end + case.particle().len();
        }
    }
    let last = predicate.printed.chars().next_back().unwrap_or_default();
    let is_plain = !predicate.past
        && !predicate.progressive
        && predicate.modality == Modality::Statement
        // Such text is a dictionary form already, and stays even where it is misread, as 答えだ is for a verb.
        && text.ends_with(['う', 'く', 'ぐ', 'す', 'つ', 'ぬ', 'ぶ', 'む', 'る', 'い', 'だ', last])
        && (!text.ends_with("ます") && !text.ends_with("です") || predicate.printed.ends_with("ます"));
    let before = text.get(start..predicate.bytes.start).filter(|_| !is_plain);
    let predicate =
        before.map_or_else(|| text[start..].into(), |before| CompactString::from(before) + &predicate.printed);
    Event { arguments, predicate }
}
