//! F1 by the rules of Kyoto University's scorer, with anaphors picked by their parts of speech.

use serde::{Serialize, Serializer, ser::SerializeStruct};
use tsugi_analyze::{Pos, Sentence, SubPos, Word};
use tsugi_resolve::{Answer, FIRST, Kind, Passage, Role};

use super::example::Example;

/// The counts behind one F1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Answers that were right.
    pub right: u64,
    /// Answers that were given.
    pub given: u64,
    /// Answers that were wanted.
    pub wanted: u64,
}

impl Counts {
    /// The harmonic mean of precision and recall.
    pub fn f1(self) -> f64 {
        2.0 * self.right as f64 / (self.given + self.wanted).max(1) as f64
    }
}

impl Serialize for Counts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut record = serializer.serialize_struct("Counts", 4)?;
        record.serialize_field("f1", &self.f1())?;
        record.serialize_field("right", &self.right)?;
        record.serialize_field("given", &self.given)?;
        record.serialize_field("wanted", &self.wanted)?;
        record.end()
    }
}

/// The counts of each task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Scores {
    /// ガ, ヲ, ニ and ガ２ arguments that are joined to their predicate, with their case hidden.
    pub case_analysis: Counts,
    /// Omitted arguments in those cases, exophors included.
    pub zero: Counts,
    /// ノ relations.
    pub bridging: Counts,
    /// Mentions of an earlier entity or an exophor.
    pub coreference: Counts,
}

impl Scores {
    /// Counts the answers for one passage.
    pub(super) fn add(&mut self, sentences: &[Sentence], example: &Example, answers: &[Answer]) {
        let Example { passage, truths, .. } = example;
        let mut entities: Vec<usize> = (0..passage.phrases.len()).collect();
        for answer in answers.iter().filter(|answer| answer.kind == Kind::Coreference) {
            entities[answer.anaphor] = entities[answer.antecedent];
        }
        for anaphor in FIRST..passage.phrases.len() {
            let own = &answers[answers.partition_point(|answer| answer.anaphor < anaphor)..];
            let own = || own.iter().take_while(|answer| answer.anaphor == anaphor);
            for role in scored_roles(words(sentences, passage, anaphor)) {
                let truth = &truths[anaphor][role as usize];
                let given = own().find(|answer| answer.relation == role.name()).map(|answer| answer.antecedent);
                // A coreference is right if any earlier mention of the chain that it joins is.
                let in_chain = |other: &usize| role == Role::Coreference && entities[*other] == entities[anaphor];
                let right = given.filter(|given| truth.accepted.iter().any(|other| other == given || in_chain(other)));
                let mut count = |antecedent: Option<usize>, field: fn(&mut Counts) -> &mut u64| {
                    let task = antecedent.and_then(|other| self.task(sentences, passage, anaphor, role, other));
                    task.into_iter().for_each(|counts| *field(counts) += 1);
                };
                count(right, |counts| &mut counts.right);
                count(given, |counts| &mut counts.given);
                count(right.or(truth.required), |counts| &mut counts.wanted);
            }
        }
    }

    fn task(
        &mut self,
        sentences: &[Sentence],
        passage: &Passage,
        anaphor: usize,
        role: Role,
        other: usize,
    ) -> Option<&mut Counts> {
        match role {
            Role::Bridging => Some(&mut self.bridging),
            Role::Coreference => Some(&mut self.coreference),
            _ if !passage.adjoin(anaphor, other) => Some(&mut self.zero),
            _ => {
                // The scorer takes a case for overt only if its particle is the phrase's very last word.
                let particle = role.case().filter(|_| role != Role::OuterGa).map(|case| case.particle());
                let last = words(sentences, passage, other).last().filter(|_| other < anaphor);
                let overt = last.is_some_and(|word| word.subpos == SubPos::格助詞 && Some(&*word.lemma) == particle);
                (!overt).then_some(&mut self.case_analysis)
            }
        }
    }
}

fn words<'a>(sentences: &'a [Sentence], passage: &Passage, phrase: usize) -> &'a [Word] {
    let (sentence, index) = passage.place(phrase);
    sentences[sentence].words_of(&sentences[sentence].phrases[index])
}

fn scored_roles(words: &[Word]) -> impl Iterator<Item = Role> {
    let has = |tags: &[Pos]| words.iter().any(|word| tags.contains(&word.pos));
    let predicate = has(&[Pos::動詞, Pos::形容詞, Pos::判定詞]);
    let nominal = has(&[Pos::名詞, Pos::指示詞]) && !has(&[Pos::動詞, Pos::形容詞]);
    let bridges = nominal && words.iter().all(|word| word.subpos != SubPos::サ変名詞);
    let cases = [Role::Ga, Role::Wo, Role::Ni, Role::OuterGa].map(|role| (role, predicate));
    let roles = cases.into_iter().chain([(Role::Bridging, bridges), (Role::Coreference, nominal)]);
    roles.filter_map(|(role, scored)| scored.then_some(role))
}
