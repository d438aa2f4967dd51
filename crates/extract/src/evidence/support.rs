//! Finds a pair's two predicates in a support sentence, and notes what stands around them.

use tsugi_analyze::{
    Attachment, Benefactive, Marker, Modality, Pos, Predicate, Sentence, Structure, analyzer::Worker, clause, format,
};
use tsugi_core::{Relation, hash};
use tsugi_thesaurus::Thesaurus;

use super::{
    PerCase,
    noun::Filler,
    side::{Side, likeliest, main_case},
};

/// A support text is one sentence or two neighbours. Of a longer one, only so many are read.
const MOST_SENTENCES: usize = 4;

/// Where a noun stands, which says how far its reach is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    /// With a case particle, before the other predicate.
    Before,
    /// With a case particle, after the other predicate.
    After,
    /// With its case hidden, before the other predicate.
    TopicBefore,
    /// With its case hidden, after the other predicate.
    TopicAfter,
    /// As the head of a relative clause.
    Head,
    /// As the topic or subject of some third predicate.
    Outside,
}

/// A noun of a support sentence.
pub(crate) struct Mention {
    pub noun: Filler,
    pub standing: Standing,
    /// The event whose argument it is; the second for an outside noun.
    pub side: usize,
    /// For each event, the chance that it fills each case.
    pub cases: [PerCase<f32>; 2],
}

/// One of the two predicates, as a support sentence has it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Clause {
    /// The mention in each slot, by its particle or its likeliest hidden case.
    pub slots: PerCase<Option<u16>>,
    /// A hash of the function words that end the clause.
    pub ending: u64,
    pub comma: bool,
    pub is_main: bool,
    /// Its bunsetsu, and the one that it modifies with the type of that dependency.
    pub bunsetsu: usize,
    pub head: Option<Attachment>,
    /// The hash of the noun that it modifies, or zero.
    pub modified_noun: u64,
    pub is_polite: bool,
    pub modality: Modality,
    pub benefactive: Benefactive,
    pub progressive: bool,
}

/// One occurrence of a pair.
pub(crate) struct Occurrence {
    /// Its place among the support sentences.
    pub index: usize,
    pub clauses: [Clause; 2],
    pub mentions: Vec<Mention>,
    pub relation: Option<Relation>,
    /// How many predicates after the first the second comes; negative if it comes before.
    pub distance: isize,
}

impl Occurrence {
    pub fn mention(&self, side: usize, case: usize) -> Option<&Mention> {
        self.clauses[side].slots[case].map(|index| &self.mentions[usize::from(index)])
    }
}

/// The buffers that support sentences are analysed in.
pub(crate) struct SupportReader {
    worker: Worker,
    parsed: [(Sentence, Structure); MOST_SENTENCES],
    length: usize,
}

/// A predicate of the text that was read last.
#[derive(Clone, Copy)]
struct Place<'a> {
    sentence: usize,
    /// Its index in its sentence, and in the text.
    index: usize,
    order: isize,
    predicate: &'a Predicate,
}

impl SupportReader {
    pub fn new(worker: Worker) -> SupportReader {
        SupportReader { worker, parsed: Default::default(), length: 0 }
    }

    pub fn read(&mut self, text: &str) {
        self.length = 0;
        let sentences = text.lines().flat_map(|line| format::sentences(line).map(move |range| &line[range]));
        for (text, (sentence, structure)) in sentences.zip(&mut self.parsed) {
            self.worker.parse(text, sentence);
            clause::analyze(sentence, structure);
            self.length += 1;
        }
    }

    /// The content words of the text.
    pub fn content(&self) -> impl Iterator<Item = &str> {
        self.parsed[..self.length].iter().flat_map(|(_, structure)| &structure.content).map(|word| word.as_str())
    }

    fn places(&self) -> impl Iterator<Item = Place<'_>> + Clone {
        let sentences = self.parsed[..self.length].iter().enumerate();
        let predicates = sentences.flat_map(|(sentence, (_, structure))| {
            structure.predicates.iter().enumerate().map(move |(index, predicate)| (sentence, index, predicate))
        });
        predicates.zip(0..).map(|((sentence, index, predicate), order)| Place { sentence, index, order, predicate })
    }

    /// The pair's occurrence in the text, if both predicates are there.
    pub fn occurrence(&self, index: usize, sides: [&Side; 2], thesaurus: &Thesaurus) -> Option<Occurrence> {
        let [firsts, seconds] = sides.map(|side| {
            let likenesses = self.places().map(|place| (place, likeness(&side.predicate, place.predicate)));
            likenesses.filter(|&(_, likeness)| likeness > 0).take(8).collect::<Vec<_>>()
        });
        let pairs = firsts.iter().flat_map(|first| seconds.iter().map(move |second| (first, second)));
        let (first, second) = pairs.filter(|(a, b)| a.0.order != b.0.order).max_by_key(|(a, b)| {
            let distance = b.0.order - a.0.order;
            (a.1 + b.1, distance > 0, -distance.abs())
        })?;
        let places = [first.0, second.0];
        let mut occurrence = Occurrence {
            index,
            clauses: places.map(|place| self.clause(place)),
            mentions: Vec::new(),
            relation: self.relation(places),
            distance: places[1].order - places[0].order,
        };
        self.note_mentions(&mut occurrence, places, sides, thesaurus);
        Some(occurrence)
    }

    fn relation(&self, [first, second]: [Place; 2]) -> Option<Relation> {
        let mut pairs = self.parsed[first.sentence].1.pairs.iter().filter(|_| first.sentence == second.sentence);
        pairs.find(|pair| (pair.first, pair.second) == (first.index, second.index)).map(|pair| pair.relation)
    }

    fn clause(&self, place: Place) -> Clause {
        let (sentence, structure) = &self.parsed[place.sentence];
        let predicate = place.predicate;
        // A predicate runs to the end of the bunsetsu that its last word is in.
        let words_of = |bunsetsu: usize| {
            let phrases = &sentence.phrases[sentence.bunsetsu[bunsetsu].phrases.clone()];
            &sentence.words[phrases[0].words.start..phrases[phrases.len() - 1].words.end]
        };
        let is_reached =
            |&bunsetsu: &usize| words_of(bunsetsu).last().is_some_and(|last| last.bytes.end >= predicate.bytes.end);
        let bunsetsu = (0..sentence.bunsetsu.len()).find(is_reached).unwrap_or(sentence.bunsetsu.len() - 1);
        let (words, head) = (words_of(bunsetsu), sentence.bunsetsu[bunsetsu].head);
        let modified = head.and_then(|head| {
            words_of(head.index).iter().rfind(|word| !matches!(word.pos, Pos::特殊 | Pos::助詞 | Pos::判定詞))
        });
        let mut ending = 0;
        for word in words.iter().rev().filter(|word| word.pos != Pos::特殊) {
            if word.pos != Pos::助詞 {
                ending = ending * 127 + word.form as u64;
                break;
            }
            ending = (ending * 127 + (hash(&word.lemma) >> 32)) >> 8;
        }
        Clause {
            slots: [None; 4],
            ending,
            comma: words.last().is_some_and(|word| word.pos == Pos::特殊),
            is_main: structure.main == Some(place.index),
            bunsetsu,
            head,
            modified_noun: modified.filter(|word| word.pos == Pos::名詞).map_or(0, |word| hash(&word.lemma)),
            is_polite: words.iter().any(|word| matches!(&*word.lemma, "ます" | "下さる" | "くださる")),
            modality: predicate.modality,
            benefactive: predicate.benefactive,
            progressive: predicate.progressive,
        }
    }

    fn note_mentions(&self, occurrence: &mut Occurrence, places: [Place; 2], sides: [&Side; 2], thesaurus: &Thesaurus) {
        let start = |place: Place, byte: usize| (place.sentence, byte);
        let mut vacant = places.map(|place| {
            let arguments = &place.predicate.arguments;
            std::array::from_fn(|case| arguments.iter().all(|argument| main_case(argument) != Some(case)))
        });
        let mut markers = Vec::new();
        for (side, place) in places.into_iter().enumerate() {
            let other = places[1 - side];
            for argument in place.predicate.arguments.iter().rev().take(8) {
                let is_before = start(place, argument.noun.bytes.start) < start(other, other.predicate.bytes.start);
                let standing = match (argument.marker, is_before) {
                    (Marker::Relative, _) => Standing::Head,
                    (Marker::Case(_), true) => Standing::Before,
                    (Marker::Case(_), false) => Standing::After,
                    (_, true) => Standing::TopicBefore,
                    (_, false) => Standing::TopicAfter,
                };
                let noun = Filler::new(&argument.noun, thesaurus);
                let mut cases = [[0.0; 4]; 2];
                if let Some(case) = main_case(argument) {
                    cases[side][case] = 1.0;
                } else if matches!(argument.marker, Marker::Case(_)) {
                    continue;
                } else {
                    cases[side] = sides[side].affinity(&noun, vacant[side], argument.marker);
                }
                if let Some(case) = likeliest(&cases[side]) {
                    occurrence.clauses[side].slots[case].get_or_insert(occurrence.mentions.len() as u16);
                }
                markers.push(argument.marker);
                occurrence.mentions.push(Mention { noun, standing, side, cases });
            }
        }
        for (mention, marker) in occurrence.mentions.iter_mut().zip(markers) {
            let other = 1 - mention.side;
            mention.cases[other] = sides[other].affinity(&mention.noun, vacant[other], marker);
        }
        for (vacant, clause) in vacant.iter_mut().zip(&occurrence.clauses) {
            *vacant = clause.slots.map(|slot| slot.is_none());
        }
        let first = places[usize::from(occurrence.distance < 0)];
        let others = self.places().filter(|other| places.iter().all(|place| place.order != other.order));
        let arguments =
            others.flat_map(|place| place.predicate.arguments.iter().map(move |argument| (place, argument)));
        let outside = arguments.filter(|(place, argument)| {
            let is_before = start(*place, argument.noun.bytes.start) < start(first, first.predicate.bytes.start);
            is_before && (argument.marker == Marker::Topic || matches!(main_case(argument), Some(0 | 1)))
        });
        for (_, argument) in outside.take(3) {
            let noun = Filler::new(&argument.noun, thesaurus);
            let cases = [0, 1].map(|side| sides[side].affinity(&noun, vacant[side], argument.marker));
            occurrence.mentions.push(Mention { noun, standing: Standing::Outside, side: 1, cases });
        }
    }
}

/// How well a predicate of a sentence answers to that of an event; zero if it is another word.
fn likeness(wanted: &Predicate, found: &Predicate) -> usize {
    let stem = |word: &str| word.chars().next().filter(|c| !('ぁ'..='ヶ').contains(c));
    let word = if wanted.printed == found.printed {
        8
    } else if wanted.lemma == found.lemma {
        6
    } else if found.lemma.ends_with(wanted.lemma.as_str())
        || stem(&wanted.lemma).is_some_and(|c| stem(&found.lemma) == Some(c))
    {
        1
    } else {
        return 0;
    };
    let is_there = |head: &str| found.arguments.iter().any(|argument| argument.noun.head == head);
    word + 2 * wanted.arguments.iter().filter(|argument| is_there(&argument.noun.head)).count()
}
