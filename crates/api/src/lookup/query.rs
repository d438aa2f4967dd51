//! An analysed query, and the more general events that it is an instance of.

use compact_str::{CompactString, ToCompactString, format_compact};
use tsugi_analyze::{Argument, Marker, NounKind, Predicate};
use tsugi_core::Case;
use tsugi_thesaurus::{NounId, Thesaurus};

use super::Match;

/// Arguments farther from the predicate than this many seldom belong to the event.
const ARGUMENTS: usize = 3;

/// An argument that names a kind of thing.
pub struct Filler {
    /// The cases that it may be in, the likeliest first.
    pub cases: Vec<Case>,
    /// Its names from the narrowest to the widest: the compound, its head, its classes.
    pub names: Vec<(Match, CompactString)>,
    pub noun: Option<NounId>,
    /// Whether it can tell the predicate's sense, as 風邪 does in 旅先で風邪を引く and 旅先 does not.
    pub is_core: bool,
}

impl Filler {
    fn new(argument: &Argument, thesaurus: &Thesaurus) -> Filler {
        let cases = match argument.marker {
            Marker::Case(Case::He) => vec![Case::Ni, Case::He],
            Marker::Case(case) => vec![case],
            _ => vec![Case::Wo, Case::Ga, Case::Ni],
        };
        let (names, noun) = names(&argument.noun.compound, &argument.noun.head, thesaurus);
        Filler { cases, names, noun, is_core: false }
    }

    /// The compound and its head.
    pub fn nouns(&self) -> impl Iterator<Item = &str> {
        self.names.iter().filter(|(how, _)| *how < Match::Class).map(|(_, noun)| noun.as_str())
    }

    /// The ways to print it with its particle.
    fn phrases(&self) -> impl Iterator<Item = (Match, CompactString)> {
        self.names
            .iter()
            .flat_map(|(how, name)| self.cases.iter().map(move |case| (*how, name.clone() + case.particle())))
    }
}

/// The names of a noun from the narrowest to the widest, and the noun in the thesaurus.
pub fn names(compound: &str, head: &str, thesaurus: &Thesaurus) -> (Vec<(Match, CompactString)>, Option<NounId>) {
    let noun = thesaurus.noun(compound).or_else(|| thesaurus.noun_or_head(head));
    let mut names = vec![(Match::Form, CompactString::from(compound))];
    let heads = [Some(head), noun.map(|noun| thesaurus.name(noun))].into_iter().flatten();
    let classes = noun.into_iter().flat_map(|noun| thesaurus.classes(noun));
    let classes = classes.map(|class| (Match::Class, thesaurus.class_name(class)));
    for (how, name) in heads.map(|head| (Match::HeadNoun, head)).chain(classes) {
        if names.iter().all(|(_, known)| known != name) {
            names.push((how, name.into()));
        }
    }
    (names, noun)
}

/// A predicate with the arguments that may make it one event and not another.
pub struct Query {
    /// The whole event, in dictionary form.
    pub printed: CompactString,
    pub predicate: CompactString,
    /// From left to right.
    pub fillers: Vec<Filler>,
}

impl Query {
    pub fn new(predicate: &Predicate, thesaurus: &Thesaurus) -> Query {
        // A pronoun, name, number or date belongs to one occasion.
        let common = predicate
            .arguments
            .iter()
            .filter(|argument| matches!(argument.noun.kind, NounKind::Common | NounKind::Name));
        let mut fillers: Vec<_> =
            common.rev().take(ARGUMENTS).map(|argument| Filler::new(argument, thesaurus)).collect();
        let has_object = fillers.iter().any(|filler| filler.cases == [Case::Wo]);
        for (distance, filler) in fillers.iter_mut().enumerate() {
            let is_setting = has_object && filler.cases == [Case::De];
            filler.is_core = distance == 0 && !is_setting || filler.cases == [Case::Wo];
        }
        fillers.reverse();
        Query { printed: predicate.event().to_compact_string(), predicate: predicate.printed.clone(), fillers }
    }

    pub fn cores(&self) -> impl Iterator<Item = &Filler> {
        self.fillers.iter().rev().filter(|filler| filler.is_core)
    }

    /// The events that keep a core argument, perhaps with one more, under any of their names.
    pub fn generalisations(&self) -> Vec<(Match, CompactString)> {
        let kept = |count| if self.fillers.len() > count { Match::FewerArguments } else { Match::Form };
        let predicate = &self.predicate;
        let mut events = Vec::new();
        if self.fillers.is_empty() {
            events.push((Match::Form, predicate.clone()));
        }
        for (index, near) in self.fillers.iter().enumerate().rev() {
            for far in self.fillers[..index].iter().rev().filter(|far| far.is_core || near.is_core) {
                let nouns =
                    |filler: &Filler| -> Vec<_> { filler.phrases().filter(|(how, _)| *how < Match::Class).collect() };
                let near = nouns(near);
                for (one, a) in nouns(far) {
                    for (other, b) in &near {
                        let how = kept(2).max(one).max(*other);
                        events.push((how, format_compact!("{a}{b}{predicate}")));
                        events.push((how, format_compact!("{b}{a}{predicate}")));
                    }
                }
            }
        }
        for core in self.cores() {
            events.extend(core.phrases().map(|(how, phrase)| (kept(1).max(how), phrase + predicate)));
        }
        events.extend(self.paraphrase().map(|event| (Match::Paraphrase, event)));
        events
    }

    /// 電話をする as 電話する, and the other way round.
    fn paraphrase(&self) -> Option<CompactString> {
        const LIGHT: [(&str, Case); 4] =
            [("する", Case::Wo), ("しない", Case::Wo), ("できる", Case::Ga), ("できない", Case::Ga)];
        let spelled = self.predicate.replace("出来", "でき");
        LIGHT.iter().find_map(|&(verb, case)| match spelled.strip_suffix(verb)? {
            "" => {
                let noun = self.cores().find(|core| core.cases.contains(&case))?;
                Some(noun.names[0].1.clone() + verb)
            }
            noun => self.fillers.is_empty().then(|| format_compact!("{noun}{}{verb}", case.particle())),
        })
    }
}
