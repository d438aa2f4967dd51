//! What the filter knows of a candidate: how its events are associated, what its support says, and what each event is.

use libm::logf as ln;
use serde::{Deserialize, Serialize};
use tsugi_analyze::{PredicateKind, Voice};
use tsugi_core::{Case, Category, Event, Relation, hash, normalize};

use super::{
    apriori::Item,
    item::{Filler, Level, slot_key, term_key},
    mine::{Corpus, Group, Row},
    select::{Candidate, sources},
    transaction::Evidence,
};
use crate::{association::Word, counts::EventKey};

/// A small corpus is taken as part of one with this many clause pairs, in whose rest its events do not occur.
const BACKGROUND: f32 = 100_000.0;
/// The least log lift of a candidate.
const LEAST_LIFT: f32 = 1.5;

/// How much commoner a pair is than chance.
pub struct Association {
    /// The number of independent sources.
    pub sources: f32,
    /// The number of support sentences, of which each source gives at most two.
    support: f32,
    /// How many clause pairs each event has in its position.
    occurrences: [f32; 2],
    /// The logarithm of the support over what chance would give.
    pub lift: f32,
    /// Whether some text joins the two events, and does not just tell them in neighbouring sentences.
    pub is_joined: bool,
}

impl Association {
    pub fn new(candidate: &Candidate, corpus: &Corpus, group: &Group) -> Association {
        let (count, sources) = (candidate.holders.len() as f32, sources(candidate.rows(group)) as f32);
        let occurrences = [0, 1].map(|position| {
            let side = candidate.sides()[position];
            (corpus.occurrences(group.predicates[side], side, position, &candidate.items) * group.sampled).max(count)
        });
        let support = count.min(2.0 * sources);
        let lift = ln(support * corpus.clause_pairs() * group.sampled / (occurrences[0] * occurrences[1]));
        let is_joined = candidate.rows(group).any(|row| row.transaction.evidence != Evidence::Neighbouring);
        Association { sources, support, occurrences, lift, is_joined }
    }

    /// So many independent sources, so far above chance, need no second opinion. A field's own words get through so.
    pub fn is_overwhelming(&self) -> bool {
        self.sources >= 12.0 && self.lift >= 7.0
    }

    /// A small count needs a greater lift.
    pub fn beats_chance(&self) -> bool {
        self.lift >= LEAST_LIFT + 4.0 / self.sources.max(2.0)
    }
}

impl Corpus {
    fn clause_pairs(&self) -> f32 {
        self.totals.clause_pairs as f32 + BACKGROUND
    }
}

/// The inputs of the filter, each under the hash of its name.
#[derive(Default, Serialize, Deserialize)]
pub struct Features {
    /// Those that every candidate has.
    pub numbers: Vec<(u32, f32)>,
    /// The words and characters of each event. None names both events, so no pair can be learned by heart.
    pub words: Vec<(u32, f32)>,
    /// 0 while the features are of the pair, and then 1 or 2 for the event that they are of.
    #[serde(skip)]
    scope: u32,
}

/// A candidate with all that its features are read from.
#[derive(Clone, Copy)]
struct View<'a> {
    candidate: &'a Candidate<'a>,
    association: &'a Association,
    corpus: &'a Corpus,
    group: &'a Group<'a>,
}

impl<'a> View<'a> {
    fn share(&self, test: impl Fn(&Row) -> bool) -> f32 {
        self.candidate.rows(self.group).filter(|row| test(row)).count() as f32 / self.candidate.holders.len() as f32
    }

    fn items(&self, side: usize) -> impl Iterator<Item = &'a Item<'a>> + Clone + use<'a> {
        self.candidate.items.iter().filter(move |item| item.side == side)
    }

    /// A filler that an item stands for.
    fn filler(&self, item: &Item) -> Option<&'a Filler<'a>> {
        let fillers = &self.group.rows[self.candidate.holders[0]].fillers[item.side];
        fillers.iter().find(|(case, _)| *case == item.case).map(|(_, filler)| filler)
    }

    /// The predicate and the nouns of one event, as far as the corpus knows them.
    fn words(&self, side: usize) -> (Option<Word<'a>>, Vec<Word<'a>>) {
        let (words, predicate) = (&self.corpus.words, self.group.predicates[side]);
        let nouns = self.items(side).filter_map(|item| {
            let filler = self.filler(item)?;
            words.get(item.term).or_else(|| words.get(filler.compound)).or_else(|| words.get(filler.head))
        });
        (words.get(predicate).or_else(|| words.get(predicate.strip_suffix("する")?)), nouns.collect())
    }
}

impl Features {
    /// The key of the number that is always 1.
    pub const BIAS: u32 = 0;

    pub(super) fn new(candidate: &Candidate, association: &Association, corpus: &Corpus, group: &Group) -> Features {
        let view = View { candidate, association, corpus, group };
        let mut features = Features { numbers: vec![(Features::BIAS, 1.0)], ..Features::default() };
        features.of_support(view);
        features.of_words(view);
        for (position, event) in candidate.events(group).iter().enumerate() {
            features.scope += 1;
            features.of_event(view, position);
            features.of_clauses(view, candidate.sides()[position]);
            features.of_spelling(event);
        }
        features
    }

    fn put(&mut self, name: &str, value: impl Into<f32>) {
        self.numbers.push(((hash(name) as u32).wrapping_add(self.scope), value.into()));
    }

    fn of_spelling(&mut self, event: &Event) {
        let mut put = |kind: u32, word: &str, value| {
            let key = (hash(word) as u32).wrapping_add(3 * kind);
            self.words.extend([(key, value), (key.wrapping_add(self.scope), value)]);
        };
        let predicate = &event.predicate;
        put(1, predicate, 1.0);
        put(2, &event.to_string(), 1.0);
        event.arguments.iter().for_each(|(_, noun)| put(3, noun, 1.0));
        predicate.matches(|c| c >= '一').for_each(|kanji| put(4, kanji, 0.5));
        predicate.char_indices().rev().skip(1).take(2).for_each(|(start, _)| put(5, &predicate[start..], 0.5));
    }

    fn of_support(&mut self, view: View) {
        let View { candidate, association, corpus, group } = view;
        let (count, contrary) = (candidate.holders.len() as f32, candidate.contrary as f32);
        self.put("sources", ln(association.sources));
        self.put("few sources", 1.0 / association.sources);
        self.put("lift", association.lift);
        self.put("repetition", ln(count / association.sources));
        self.put("contrary", (contrary + 0.2) / (count + contrary + 1.0));
        self.put("likeness", likeness(candidate.rows(group)));
        for (name, evidence) in [
            ("connective", Evidence::Connective),
            ("listed", Evidence::Listed),
            ("indirect", Evidence::Indirect),
            ("neighbouring", Evidence::Neighbouring),
        ] {
            self.put(name, view.share(|row| row.transaction.evidence == evidence));
        }
        for (name, relation) in
            [("cause", Relation::Cause), ("condition", Relation::Condition), ("purpose", Relation::Purpose)]
        {
            self.put(name, view.share(|row| row.transaction.relation == relation));
        }
        self.put("touching", view.share(|row| row.transaction.gap <= 3));
        let gaps = candidate.rows(group).map(|row| f32::from(row.transaction.gap));
        self.put("gap", ln(4.0 + gaps.clone().sum::<f32>() / count));
        self.put("least gap", ln(4.0 + gaps.fold(f32::MAX, f32::min)));
        let subject = |row: &Row, side: usize| row.fillers[side].iter().any(|(case, _)| *case == Case::Ga);
        self.put("two subjects", view.share(|row| subject(row, 0) && subject(row, 1)));

        let along = group.along(candidate.reversed) as f32;
        let [first, second] = [0, 1].map(|position| {
            let side = candidate.sides()[position];
            corpus.occurrences(group.predicates[side], side, position, &[])
        });
        self.put("predicates' count", ln(along));
        self.put("predicates' lift", ln(along / group.sampled * corpus.clause_pairs() / (first * second)));
        self.put("predicates' order", (along + 1.0) / (group.rows.len() as f32 + 2.0));
        self.put("both bare", candidate.items.is_empty());
        let has_kanji = |c| c >= '一' && group.predicates[1].contains(c);
        self.put("same kanji", group.predicates[0].contains(has_kanji));
    }

    fn of_words(&mut self, view: View) {
        let [(first, first_nouns), (second, second_nouns)] = view.candidate.sides().map(|side| view.words(side));
        let nearest = |ones: &[Word], others: &[Word]| {
            ones.iter().flat_map(|one| others.iter().map(|other| one.relatedness(other))).fold(0.0, f32::max)
        };
        let all = [
            ("related predicates", nearest(first.as_slice(), second.as_slice())),
            ("related nouns", nearest(&first_nouns, &second_nouns)),
            ("first nouns with second", nearest(&first_nouns, second.as_slice())),
            ("second nouns with first", nearest(first.as_slice(), &second_nouns)),
        ];
        all.iter().for_each(|&(name, relatedness)| self.put(name, relatedness));
        self.put("most related", all.iter().map(|&(_, relatedness)| relatedness).fold(0.0, f32::max));
        let (earlier, later) = (first_nouns.iter().chain(&first), second_nouns.iter().chain(&second));
        let order = earlier.flat_map(|one| later.clone().map(|other| one.precedes(other)));
        self.put("order", libm::tanhf(order.sum::<f32>() / 4.0));
        let polarity = |word: &Option<Word>| word.as_ref().map_or(0.0, |word| libm::tanhf(word.polarity));
        self.put("agreement", polarity(&first) * polarity(&second));
    }

    fn of_event(&mut self, view: View, position: usize) {
        let (side, corpus) = (view.candidate.sides()[position], view.corpus);
        let (printed, items) = (view.group.predicates[side], view.items(side));
        let (predicate, is_bare) = (EventKey::new(printed), items.clone().next().is_none());
        let has = |case| items.clone().any(|item| item.case == case);
        let counts = corpus.events.get(predicate);
        let all = counts.all as f32 + 1.0;
        let generality = ln(all * 1e6 / corpus.clause_pairs());
        self.put("confidence", ln(view.association.support / view.association.occurrences[position]));
        self.put("bare", is_bare);
        self.put("class", items.clone().any(|item| item.level != Level::Noun));
        self.put("widest class", items.clone().any(|item| item.level == Level::Class(0)));
        self.put("two arguments", items.clone().count() > 1);
        self.put("generality", generality);
        self.put("bare generality", if is_bare { generality } else { 0.0 });
        self.put("kana", printed.chars().all(|c| c < 'ァ'));
        self.put("suru", printed.len() > 6 && printed.ends_with("する"));
        self.put("earliness", ln((counts.paired[0] as f32 + 2.0) / (counts.paired[1] as f32 + 2.0)));
        self.put("pairing", (counts.paired[0] as f32 + counts.paired[1] as f32) / all);
        for (name, wanted, case) in
            [("ga", "wants ga", Case::Ga), ("wo", "wants wo", Case::Wo), ("ni", "wants ni", Case::Ni)]
        {
            let rate = corpus.events.get(slot_key(predicate, Some(case))).all as f32 / all;
            self.put(name, has(case));
            self.put(wanted, if has(case) { 0.0 } else { rate });
        }
        self.put("to", has(Case::To));
        self.put("de", has(Case::De));

        let noun = items.clone().find(|item| item.level == Level::Noun);
        let sentences = noun.map(|noun| corpus.vocabulary.count(noun.term) as f32 + 1.0);
        let together =
            noun.map(|noun| corpus.events.get(term_key(predicate, Some(noun.case), noun.term)).all as f32 + 1.0);
        self.put("noun's generality", sentences.map_or(0.0, |count| ln(count * 1e6 / corpus.clause_pairs())));
        self.put("collocation", together.zip(sentences).map_or(0.0, |(together, count)| ln(together / count)));
        let nouns = || items.clone().filter_map(|item| view.filler(item));
        self.put("unknown noun", nouns().any(|noun| noun.categories.0 == 0));
        use Category::*;
        for (name, categories) in [
            ("agent", &[Person, Organization][..]),
            ("body", &[BodyPart]),
            ("food", &[Food]),
            ("thing", &[Clothing, Vehicle, Money, Artifact]),
            ("place", &[Facility, FacilityPart, NaturalPlace, Place]),
            ("relative", &[RelativePlace, Quantity, Time, Shape]),
            ("abstract", &[Abstract]),
        ] {
            self.put(name, nouns().any(|noun| categories.iter().any(|&category| noun.categories.contains(category))));
        }
    }

    /// What the support's clauses have, and the event leaves out.
    fn of_clauses(&mut self, view: View, side: usize) {
        let has = |case| view.items(side).any(|item| item.case == case);
        let fillers = |test: &dyn Fn(Case, &Filler) -> bool| {
            view.share(|row| row.fillers[side].iter().any(|(case, filler)| test(*case, filler)))
        };
        let is_thing = |filler: &Filler| !filler.is_agent && filler.is_common();
        self.put("lost ga", fillers(&|case, filler| case == Case::Ga && !has(case) && is_thing(filler)));
        self.put("lost wo", fillers(&|case, _| case == Case::Wo && !has(case)));
        self.put("lost other", fillers(&|case, _| !matches!(case, Case::Ga | Case::Wo) && !has(case)));
        self.put("modified", fillers(&|case, filler| has(case) && filler.modified));
        self.put("distant", fillers(&|case, filler| has(case) && !filler.adjacent));
        self.put("recovered", fillers(&|case, filler| has(case) && filler.case.is_none()));
        let clause = &view.group.rows[view.candidate.holders[0]].transaction.clauses[side];
        self.put("adjective", clause.kind == PredicateKind::Adjective);
        self.put("negated", clause.negated);
        self.put("light", clause.light);
        self.put("voice", clause.voice != Voice::Active);
        self.put("verbal noun", view.share(|row| row.transaction.clauses[side].kind == PredicateKind::VerbalNoun));
        self.put("progressive", view.share(|row| row.transaction.clauses[side].progressive));
        self.put("unreal", view.share(|row| row.transaction.clauses[side].unreal));
    }
}

/// How alike the first few support sentences are, from 0 to 1. A quotation or a new edition is no further evidence.
fn likeness<'a>(rows: impl Iterator<Item = &'a Row<'a>>) -> f32 {
    const WORDS: usize = 32;
    let trigrams = |row: &Row| {
        let (mut bits, mut window) = ([0u64; WORDS], 0u64);
        for c in row.transaction.text.map(normalize).iter().flat_map(|text| text.chars()) {
            window = (window << 21 | u64::from(c)) & (u64::MAX >> 1);
            let bit = (window.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 53) as usize;
            bits[bit / 64] |= 1 << (bit % 64);
        }
        bits
    };
    let sets: Vec<_> = rows.take(4).map(trigrams).collect();
    let overlap = |[a, b]: &[[u64; WORDS]; 2]| {
        let size = |set: &[u64; WORDS]| set.iter().map(|word| word.count_ones()).sum::<u32>();
        size(&std::array::from_fn(|at| a[at] & b[at])) as f32 / size(a).min(size(b)).max(1) as f32
    };
    sets.array_windows().map(overlap).sum::<f32>() / (sets.len() - 1).max(1) as f32
}
