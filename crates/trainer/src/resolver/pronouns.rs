//! Pronoun problems in the layout of the Japanese Winograd Schema Challenge, as examples with one answer each.

use anyhow::Result;
use tsugi_analyze::{Sentence, analyzer::Worker, format};
use tsugi_input::Source;
use tsugi_resolve::{
    FIRST, Knowledge, Passage, ROLES, Role,
    continuity::{SITUATIONS, keeps_topic, situation},
};

use super::{example::Example, gold::Truth};

/// Each situation is taken to have had this many answers of either kind.
const PRIOR: f32 = 10.0;
/// The network is too sure of its pronouns, so counted log odds weigh this much more than its own.
const EMPHASIS: f32 = 2.5;

/// Reads problems of five lines: text, pronoun, candidates, answer and a blank, each after the first tab.
///
/// One whose pronoun or answer cannot be found in its text is left out.
pub fn read(source: &Source, parser: &mut Worker, knowledge: &mut Knowledge) -> Result<Vec<Example>> {
    let lines = source.lines()?.collect::<Result<Vec<_>>>()?;
    let mut examples = Vec::new();
    for problem in lines.chunks(5) {
        let columns: Vec<_> = problem.iter().map_while(|line| line.text.split('\t').nth(1)).map(str::trim).collect();
        let [text, pronoun, _, answer, ..] = columns[..] else {
            source.reject(problem[0].number, "a problem needs four lines with Japanese in the second column")?;
            continue;
        };
        let parse = |bytes| {
            let mut sentence = Sentence::default();
            parser.parse(&text[bytes], &mut sentence);
            sentence
        };
        let sentences: Vec<_> = format::sentences(text).map(parse).collect();
        examples.extend(example(&sentences, Passage::new(&sentences, knowledge)?, pronoun, answer));
    }
    Ok(examples)
}

fn example(sentences: &[Sentence], passage: Passage, pronoun: &str, answer: &str) -> Option<Example> {
    let surface = |position: usize| {
        let phrase = &passage.phrases[position];
        let sentence = &sentences[phrase.sentence];
        &sentence.text[phrase.shape.bytes(sentence)]
    };
    let compound = |position: usize| {
        let sentence = &sentences[passage.phrases[position].sentence];
        &sentence.text[passage.compound_bytes(position, sentence)]
    };
    let nouns = || (FIRST..passage.phrases.len()).filter(|&position| passage.phrases[position].shape.nominal);
    let anaphor = nouns().find(|&position| surface(position) == pronoun)?;
    let earlier = || nouns().take_while(|&position| position < anaphor);
    // 保守党 is not named by the 党 of 民主党, so whole compounds are tried first.
    let ends = |&position: &usize| answer.ends_with(compound(position)) || compound(position).ends_with(answer);
    let overlaps = |&position: &usize| answer.ends_with(surface(position)) || surface(position).contains(answer);
    let mut taught: Vec<_> = earlier().filter(ends).collect();
    if taught.is_empty() {
        taught.extend(earlier().filter(overlaps));
    }
    let mut truths = vec![<[Truth; ROLES]>::default(); passage.phrases.len()];
    truths[anaphor][Role::Coreference as usize] =
        Truth { required: Some(*taught.first()?), accepted: taught.clone(), taught };
    Some(Example { passage, truths, asides: None })
}

/// For each situation of a pronoun, what a topic gains and another noun loses. With no problems, that is nothing.
pub fn continuity(problems: &[Example]) -> [f32; SITUATIONS] {
    let mut counts = [[PRIOR; 2]; SITUATIONS];
    for Example { passage, truths, .. } in problems {
        for (anaphor, truths) in truths.iter().enumerate() {
            let answers = truths[Role::Coreference as usize].taught.iter();
            if let Some(keeps) = answers.filter_map(|&answer| keeps_topic(passage, anaphor, answer)).max() {
                counts[situation(&passage.phrases[anaphor])][usize::from(keeps)] += 1.0;
            }
        }
    }
    counts.map(|[turns, keeps]| EMPHASIS / 2.0 * libm::logf(keeps / turns))
}
