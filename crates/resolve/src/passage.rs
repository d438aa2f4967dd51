//! Consecutive sentences, as one list of base phrases with all that is known about each.

use std::{ops::Range, sync::Arc};

use anyhow::Result;
use compact_str::{CompactString, format_compact};
use foldhash::HashMap;
use tsugi_analyze::{Dependency, Predicate, Sentence, Structure, SubPos, clause};
use tsugi_core::{Category, hash};

use crate::{
    Ending, Exophor, Habits, Knowledge, Named, Role, Shape, Usage, Valence,
    features::{self, Transition},
    gender::Gender,
    knowledge::Sequels,
    mix, spelling,
};

/// The position of the candidate that means "no antecedent".
pub const NOTHING: usize = 0;
/// The position of the text's first phrase. [`NOTHING`] and the exophors come before it.
pub const FIRST: usize = 1 + Exophor::ALL.len();
/// A compound is cut to this many base phrases.
const COMPOUND_PHRASES: usize = 6;

/// A base phrase. Other phrases are named by their positions in the passage.
#[derive(Default)]
pub struct Phrase {
    /// The number of its sentence in the passage.
    pub sentence: usize,
    /// The first phrase of its bunsetsu.
    pub bunsetsu: usize,
    /// The first phrase of the compound that ends with it.
    pub compound: usize,
    /// The phrase that it modifies, which is a later one.
    pub parent: Option<usize>,
    /// How it modifies it.
    pub dependency: Dependency,
    /// The phrases that modify it, from left to right.
    pub children: Vec<usize>,
    /// The nearest predicate above it.
    pub clause: Option<usize>,
    /// Its outline.
    pub shape: Shape,
    /// Its content in representative forms.
    pub text: CompactString,
    /// The hash of `text`.
    pub(crate) spelling: u64,
    /// The hash of the reading of its content.
    pub(crate) reading: u64,
    /// A bit for each character of `text`.
    pub(crate) characters: u128,
    /// The gender that the last word of its content shows.
    pub(crate) gender: Option<Gender>,
    /// Its head as frames know it.
    pub named: Named,
    /// The frequency rank of its head.
    pub(crate) rank: Option<usize>,
    /// How raw text uses its head.
    pub(crate) habits: Habits,
    /// The last earlier phrase with the same head.
    pub namesake: Option<usize>,
    /// The number of the quotation that holds it, or 0.
    pub(crate) quotation: usize,
    /// How its sentence follows the one before.
    pub(crate) transition: Transition,
    /// Its verbal frames.
    pub verbal: Option<Arc<Valence>>,
    /// The one of them that its overt arguments choose.
    usage: Option<usize>,
    /// Its nominal frames.
    pub nominal: Option<Arc<Valence>>,
    /// The hash of its predicate as events print it, or 0.
    pub(crate) event: u64,
    /// What follows that predicate.
    pub(crate) sequels: Option<Arc<Sequels>>,
    /// Its features in [`Passage::keys`].
    pub(crate) keys: Range<usize>,
    /// How many of them, at the start, tell which content word it has.
    pub(crate) word_keys: usize,
}

impl Phrase {
    /// Whether it can be an anaphor of this role.
    pub fn takes(&self, role: Role) -> bool {
        match role {
            Role::Bridging | Role::Coreference => self.shape.nominal,
            // A noun that ends a sentence is a predicate whose copula is left out.
            _ => self.shape.predicate || self.shape.verbal_noun || self.shape.nominal && self.parent.is_none(),
        }
    }

    pub(crate) fn usage(&self) -> Option<&Usage> {
        self.verbal.as_ref()?.usages.get(self.usage?)
    }
}

/// Sentences that are resolved together.
pub struct Passage {
    /// [`NOTHING`], the exophors, then the text's phrases.
    pub phrases: Vec<Phrase>,
    /// The phrases of each sentence.
    pub sentences: Vec<Range<usize>>,
    /// The hashed features of every phrase.
    pub keys: Vec<u64>,
}

impl Passage {
    /// Describes parsed sentences whose words have been looked up.
    pub fn new(sentences: &[Sentence], knowledge: &mut Knowledge) -> Result<Passage> {
        let size = FIRST + sentences.iter().map(|sentence| sentence.phrases.len()).sum::<usize>();
        let mut passage = Passage { phrases: Vec::with_capacity(size), sentences: Vec::new(), keys: Vec::new() };
        for word in [""].into_iter().chain(Exophor::ALL.iter().map(|exophor| exophor.word())) {
            let vector = *knowledge.vectors.vector(knowledge.vectors.rank(word));
            let named = Named { word: hash(word), compound: hash(word), vector };
            let position = passage.keys.len();
            passage.keys.push(mix(0, position as u64));
            passage.phrases.push(Phrase { named, keys: position..position + 1, ..Phrase::default() });
        }
        let mut structure = Structure::default();
        let mut namesakes = HashMap::default();
        let mut quotations = Quotations::default();
        for sentence in sentences {
            let start = passage.phrases.len();
            passage.add_phrases(sentence, knowledge, &mut quotations);
            clause::analyze(sentence, &mut structure);
            let mut predicates = vec![None; sentence.phrases.len()];
            structure.predicates.iter().for_each(|predicate| predicates[predicate.phrase] = Some(predicate));
            for (position, predicate) in (start..).zip(predicates) {
                let phrase = &mut passage.phrases[position];
                phrase.namesake = namesakes.insert(hash(spelling(&sentence.words[phrase.shape.head])), position);
                phrase.transition = Transition::of(structure.connective);
                passage.add_knowledge(position, sentence, predicate, knowledge)?;
                let first_key = passage.keys.len();
                features::describe_word(&passage.phrases[position], sentence, &mut passage.keys);
                passage.phrases[position].word_keys = passage.keys.len() - first_key;
                features::describe_phrase(&passage.phrases, position, sentence, predicate, &mut passage.keys);
                passage.phrases[position].keys = first_key..passage.keys.len();
            }
        }
        Ok(passage)
    }

    /// The last phrase of a sentence, which heads its main clause.
    pub fn main(&self, sentence: usize) -> usize {
        self.sentences[sentence].end - 1
    }

    /// The number of a phrase's sentence, and its index there.
    pub fn place(&self, phrase: usize) -> (usize, usize) {
        let sentence = self.phrases[phrase].sentence;
        (sentence, phrase - self.sentences[sentence].start)
    }

    /// Where the compound that ends with a phrase stands in the text of its sentence.
    pub fn compound_bytes(&self, phrase: usize, sentence: &Sentence) -> Range<usize> {
        let last = &self.phrases[phrase];
        self.phrases[last.compound].shape.bytes(sentence).start..last.shape.bytes(sentence).end
    }

    /// Whether a phrase is part of a compound, and not its head.
    pub fn is_inside_compound(&self, phrase: usize) -> bool {
        self.phrases.get(phrase + 1).is_some_and(|next| next.compound <= phrase)
    }

    /// Whether one of two phrases modifies the other.
    pub fn adjoin(&self, first: usize, second: usize) -> bool {
        self.phrases[first].parent == Some(second) || self.phrases[second].parent == Some(first)
    }

    /// Forgets which events follow which, to measure what that knowledge is worth.
    pub fn forget_events(&mut self) {
        self.phrases.iter_mut().for_each(|phrase| phrase.sequels = None);
    }

    fn add_phrases(&mut self, sentence: &Sentence, knowledge: &Knowledge, quotations: &mut Quotations) {
        let start = self.phrases.len();
        let end = start + sentence.phrases.len();
        let mut bunsetsu = sentence.bunsetsu.iter().map(|unit| start + unit.phrases.start).peekable();
        let mut first = start;
        for (position, base) in (start..).zip(&sentence.phrases) {
            first = bunsetsu.next_if_eq(&position).unwrap_or(first);
            let shape = Shape::of(sentence, base.words.clone());
            let text: CompactString = sentence.words[shape.content.clone()].iter().map(spelling).collect();
            // In 翌朝太郎は, the time is no part of the name.
            let head_word = &sentence.words[shape.head];
            let is_name = head_word.subpos == SubPos::人名
                || head_word.subpos != SubPos::数詞 && head_word.representative_reading.is_empty();
            let apart = |other: &Shape| other.pronoun || is_name && other.categories.contains(Category::Time);
            let joins = |earlier: &Phrase| earlier.shape.ending == Ending::Bare && !apart(&earlier.shape);
            let modifiers = self.phrases[first..].iter().rev().take(COMPOUND_PHRASES - 1);
            let compound = position - modifiers.take_while(|&earlier| joins(earlier)).count();
            let parts = self.phrases[compound..].iter().map(|earlier| earlier.text.as_str());
            let whole: CompactString = parts.chain([text.as_str()]).collect();
            let word = shape.word(sentence);
            let rank = knowledge.vectors.rank(&word);
            let known = rank.or_else(|| knowledge.vectors.nearest(spelling(&sentence.words[shape.head])));
            let vector = *knowledge.vectors.vector(known);
            // A corpus may point backwards, or even in a circle.
            let head = base.head.filter(|head| (position + 1..end).contains(&start.saturating_add(head.index)));
            self.phrases.push(Phrase {
                sentence: self.sentences.len(),
                bunsetsu: first,
                compound,
                parent: head.map(|head| start + head.index),
                dependency: head.map_or_default(|head| head.dependency),
                spelling: hash(&text),
                reading: sentence.words[shape.content.clone()]
                    .iter()
                    .fold(0, |all, word| mix(all, hash(&word.reading))),
                gender: Gender::of(&sentence.words[shape.content.end - 1]),
                characters: text.chars().fold(0, |bits, character| bits | 1 << (character as u32 % 127)),
                named: Named { word: hash(word), compound: hash(whole), vector },
                rank,
                habits: knowledge.vectors.habits(known),
                quotation: quotations.pass(sentence, base.words.clone()),
                shape,
                text,
                ..Phrase::default()
            });
        }
        for position in start..end {
            if let Some(parent) = self.phrases[position].parent {
                self.phrases[parent].children.push(position);
            }
        }
        for position in (start..end).rev() {
            self.phrases[position].clause = self.phrases[position].parent.and_then(|parent| {
                let above = &self.phrases[parent];
                if above.shape.predicate || above.parent.is_none() { Some(parent) } else { above.clause }
            });
        }
        self.sentences.push(start..end);
    }

    fn add_knowledge(
        &mut self,
        position: usize,
        sentence: &Sentence,
        predicate: Option<&Predicate>,
        knowledge: &mut Knowledge,
    ) -> Result<()> {
        let phrase = &mut self.phrases[position];
        let head = &sentence.words[phrase.shape.head];
        if let Some(predicate) = predicate {
            phrase.verbal = knowledge.valence(&predicate.frame_word, false)?;
            phrase.event = hash(&predicate.printed);
            phrase.sequels = knowledge.sequels(&predicate.printed)?;
        } else if head.subpos == SubPos::サ変名詞 {
            phrase.verbal = knowledge.valence(&format_compact!("{}する", spelling(head)), false)?;
        } else if !phrase.shape.nominal {
            phrase.verbal = knowledge.valence(spelling(head), false)?;
        }
        if phrase.shape.nominal {
            phrase.nominal = knowledge.valence(&phrase.shape.word(sentence), true)?;
        }
        let phrase = &self.phrases[position];
        let children = phrase.children.iter().map(|&child| &self.phrases[child]);
        let overt = children.filter_map(|child| Some((child.shape.ending.role()?, &child.named)));
        self.phrases[position].usage = phrase.verbal.as_ref().and_then(|valence| valence.choose(overt));
        Ok(())
    }
}

/// Follows 「 and 」 across sentences.
#[derive(Default)]
struct Quotations {
    opened: usize,
    open: bool,
}

impl Quotations {
    /// Reads the words of a phrase, and returns the number of the quotation that holds it.
    fn pass(&mut self, sentence: &Sentence, words: Range<usize>) -> usize {
        let holds = |mark| sentence.words[words.clone()].iter().any(|word| word.lemma == mark);
        if holds("「") {
            self.opened += 1;
            self.open = true;
        }
        let number = if self.open { self.opened } else { 0 };
        self.open &= !holds("」");
        number
    }
}
