//! Events as people type them, and as entries print them.

use std::ops::Range;

use tsugi_core::normalize;

use super::analyze;
use crate::{Marker, NounKind, Predicate, PredicateKind, Sentence, Structure, SubPos, analyzer::Worker};

/// Stands for a class while the event is parsed. Spaces pad it, so that no offset moves.
const STAND_IN: &str = "荷物";

/// Reads events as people type them. It owns the buffers of one thread.
pub struct EventReader {
    worker: Worker,
    text: String,
    sentence: Sentence,
    structure: Structure,
}

impl EventReader {
    /// A reader that parses with this worker.
    pub fn new(worker: Worker) -> EventReader {
        EventReader { worker, text: String::new(), sentence: Sentence::default(), structure: Structure::default() }
    }

    /// The main predicate of an event, a bare predicate or verbal noun, or a whole sentence.
    ///
    /// A class such as `〈飲み物〉` is read as a noun. Byte ranges refer to the normalised text.
    pub fn event(&mut self, text: &str) -> Option<Predicate> {
        let text = normalize(text);
        let text = text.trim_end();
        self.text.clear();
        self.text.push_str(text);
        for class in classes(text) {
            let padded = STAND_IN.to_owned() + &" ".repeat(class.len() - STAND_IN.len());
            self.text.replace_range(class, &padded);
        }
        // The tagger has learned from sentences, which end in a full stop.
        if text.ends_with(char::is_alphanumeric) {
            self.text.push('。');
        }
        let mut predicate = self.main().or_else(|| self.verbal_noun())?;
        predicate.bytes.end = predicate.bytes.end.min(text.len());
        for class in classes(text) {
            let nouns = predicate.arguments.iter_mut().map(|argument| &mut argument.noun);
            for noun in nouns.filter(|noun| noun.bytes.start == class.start) {
                noun.compound = text[class.clone()].into();
                noun.head = noun.compound.clone();
                noun.categories = Default::default();
                noun.bytes = class.clone();
                noun.kind = match &*noun.compound {
                    "〈人名〉" => NounKind::Person,
                    "〈数量〉" => NounKind::Quantity,
                    "〈時間〉" => NounKind::Time,
                    _ => NounKind::Common,
                };
            }
        }
        Some(predicate)
    }

    /// The analysis of one sentence of running text.
    pub fn sentence(&mut self, text: &str) -> &Structure {
        self.worker.parse(text, &mut self.sentence);
        analyze(&self.sentence, &mut self.structure);
        &self.structure
    }

    fn main(&mut self) -> Option<Predicate> {
        self.worker.parse(&self.text, &mut self.sentence);
        analyze(&self.sentence, &mut self.structure);
        Some(self.structure.predicates.swap_remove(self.structure.main?))
    }

    /// Reads a text that ends in a verbal noun, as 地震の発生 does, with をする after it.
    fn verbal_noun(&mut self) -> Option<Predicate> {
        let last = self.sentence.words.iter().rfind(|word| word.pos != crate::Pos::特殊)?;
        if last.subpos != SubPos::サ変名詞 && last.lemma != "化" {
            return None;
        }
        self.text.truncate(last.bytes.end);
        let is_modified = self.sentence.words.iter().any(|word| word.lemma == "の");
        self.text.push_str(if is_modified { "をする。" } else { "する。" });
        let predicate = self.main()?;
        let is_nominal = predicate.arguments.iter().all(|argument| argument.marker == Marker::Genitive);
        Some(Predicate { kind: if is_nominal { PredicateKind::VerbalNoun } else { predicate.kind }, ..predicate })
    }
}

/// The places of the classes in an event.
fn classes(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices('〈').filter_map(|(start, open)| {
        let inside = start + open.len();
        let end = inside + text[inside..].find(['〈', '〉'])?;
        text[end..].starts_with('〉').then(|| start..end + '〉'.len_utf8())
    })
}
