//! A sentence for people to read, with what it leaves unsaid in brackets.

use tsugi_core::Case;
use tsugi_resolve::{Answer, Exophor, Kind, Role, noun_for};

use super::Resolved;

/// What a bracket calls each exophor.
const EXOPHORS: [&str; Exophor::ALL.len()] = ["著者", "読者", "誰か", "何か"];
/// An answer is shown from this probability on. A subject or a pronoun nearly always has one, so any is shown.
const SHOWN: f32 = 0.5;

pub fn write(resolved: &Resolved, number: usize, out: &mut String) {
    let sentence = &resolved.sentences[number];
    let mut insertions: Vec<_> =
        resolved.answers_in(number).iter().filter_map(|answer| insertion(resolved, answer)).collect();
    insertions.sort_by_key(|&(at, _)| at);
    // A terminal would obey the control characters of the input.
    let mut push =
        |text: &str| out.extend(text.chars().map(|c| if c.is_control() && c != '\t' { '\u{fffd}' } else { c }));
    let mut written = 0;
    for (at, parts) in insertions {
        [&sentence.text[written..at], "［", parts[0], parts[1], "］"].into_iter().for_each(&mut push);
        written = at;
    }
    push(&sentence.text[written..]);
    out.push('\n');
}

/// Where in the sentence an answer is shown, and its words. What the sentence itself shows is left out.
fn insertion<'a>(resolved: &Resolved<'a>, answer: &Answer) -> Option<(usize, [&'a str; 2])> {
    let passage = resolved.passage;
    let phrase = &passage.phrases[answer.anaphor];
    let (number, bytes) = resolved.compound(answer.anaphor);
    let needed = answer.relation == Role::Ga.name() || phrase.shape.pronoun;
    let evident = passage.is_inside_compound(answer.anaphor) || passage.adjoin(answer.anaphor, answer.antecedent);
    if evident || !needed && answer.probability < SHOWN {
        return None;
    }
    let name = name(resolved, answer.antecedent);
    match answer.kind {
        Kind::Zero if phrase.shape.predicate => {
            let particle = Case::from_name(answer.relation).map_or("は", Case::particle);
            Some((bytes.start, [name, particle]))
        }
        Kind::Bridging => Some((bytes.start, [name, "の"])),
        Kind::Coreference
            if !resolved.sentences[number].text[bytes.clone()].ends_with(name) && !phrase.shape.predicate =>
        {
            Some((bytes.end, ["＝", name]))
        }
        _ => None,
    }
}

/// What to call an antecedent: a pronoun goes by the noun that it stands for.
fn name<'a>(resolved: &Resolved<'a>, antecedent: usize) -> &'a str {
    let antecedent = noun_for(resolved.passage, resolved.answers, antecedent);
    if let Some(exophor) = Exophor::at(antecedent) {
        return EXOPHORS[exophor as usize];
    }
    let (number, bytes) = resolved.compound(antecedent);
    &resolved.sentences[number].text[bytes]
}
