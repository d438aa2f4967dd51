//! A sentence for people to read, with what it leaves unsaid in brackets.

use tsugi_core::Case;
use tsugi_resolve::{Answer, Ending, Exophor, Kind, Role};

use super::Resolved;

/// What a bracket calls each exophor.
const EXOPHORS: [&str; Exophor::ALL.len()] = ["著者", "読者", "誰か", "何か"];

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
    let inside_compound = phrase.shape.ending == Ending::Bare
        && phrase.parent.is_some_and(|parent| passage.phrases[parent].bunsetsu == phrase.bunsetsu);
    if inside_compound || passage.adjoin(answer.anaphor, answer.antecedent) {
        return None;
    }
    let name = name(resolved, answer.antecedent);
    match answer.kind {
        Kind::Zero if phrase.shape.predicate => {
            let particle = Case::from_name(answer.relation).map_or("は", Case::particle);
            Some((bytes.start, [name, particle]))
        }
        Kind::Bridging => Some((bytes.start, [name, "の"])),
        Kind::Coreference if name != &resolved.sentences[number].text[bytes.clone()] && !phrase.shape.predicate => {
            Some((bytes.end, ["＝", name]))
        }
        _ => None,
    }
}

/// What to call an antecedent: a pronoun goes by the noun that it stands for.
fn name<'a>(resolved: &Resolved<'a>, mut antecedent: usize) -> &'a str {
    while resolved.passage.phrases[antecedent].shape.pronoun {
        let answers = resolved.answers_in(resolved.passage.phrases[antecedent].sentence);
        let same = |answer: &&Answer| answer.anaphor == antecedent && answer.relation == Role::Coreference.name();
        match answers.iter().find(same).filter(|answer| Exophor::at(answer.antecedent).is_none()) {
            Some(answer) => antecedent = answer.antecedent,
            None => break,
        }
    }
    if let Some(exophor) = Exophor::at(antecedent) {
        return EXOPHORS[exophor as usize];
    }
    let (number, bytes) = resolved.compound(antecedent);
    &resolved.sentences[number].text[bytes]
}
