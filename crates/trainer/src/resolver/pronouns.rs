//! Pronoun problems in the layout of the Japanese Winograd Schema Challenge, as examples with one answer each.

use anyhow::Result;
use tsugi_analyze::{Sentence, analyzer::Worker, format};
use tsugi_input::Source;
use tsugi_resolve::{FIRST, Knowledge, Passage, ROLES, Role};

use super::{example::Example, gold::Truth};

/// Reads problems of five lines: text, pronoun, candidates, answer and a blank, each in the second tab-separated column.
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
