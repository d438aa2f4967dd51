//! The features that the network reads: of the pair, of each slot, and of each link.

use strum::{IntoStaticStr, VariantArray};
use tsugi_analyze::{Marker, PredicateKind};
use tsugi_core::{Link, Relation, hash};

use crate::{
    evidence::{
        Evidence, PerCase, cases,
        noun::{Filler, Gist, Sort},
        side::Side,
        support::{Occurrence, Standing},
    },
    matching::PerLink,
};

/// A smaller value is left out.
const NEGLIGIBLE: f32 = 0.04;

/// How many of a slot's typical nouns are looked up in the other event's frames.
const PROBED: usize = 6;

/// What a feature says. Its detail tells apart the events, cases, words or classes that it says it of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Name {
    // Of the pair.
    SingleOccurrence,
    SupportSize,
    SupportMissesPair,
    Relation,
    Predicate,
    PredicateEnding,
    Expression,
    Form,
    FrameExamples,
    OvertCases,
    OtherCases,
    Valency,
    Valencies,
    CaseFill,
    CaseAnimacy,
    RelatedPredicates,
    ClauseEnding,
    ClauseForm,
    ClauseCases,
    Comma,
    Distance,
    Subjects,
    // Of a slot.
    PredicateCase,
    Overt,
    Noun,
    NounKind,
    NounSort,
    Fixed,
    Collocation,
    VacantFill,
    PredicateFill,
    VacantSort,
    FilledInSupport,
    SupportSort,
    ModifiedInSupport,
    // Of a link.
    Filling,
    SameNoun,
    BothCore,
    SlotSimilarity,
    BestSimilarity,
    SortAgreement,
    BothAnimate,
    BothInanimate,
    CommonNouns,
    NounSeenInOtherSlot,
    NounFitsOtherSlot,
    SameNounInSupport,
    ConflictInSupport,
    MentionFitsBothSlots,
    MentionFacesVacancy,
    ContextFitsBothSlots,
}

/// The links that a feature bears on: all, those of one slot, or one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scope(u8);

impl Scope {
    /// How many scopes there are.
    pub const COUNT: usize = 9 + Link::COUNT;
    const PAIR: Scope = Scope(0);

    fn slot(side: usize, case: usize) -> Scope {
        Scope((1 + 4 * side + case) as u8)
    }

    fn link(link: usize) -> Scope {
        Scope(9 + link as u8)
    }

    /// The scopes whose features bear on a link: the pair's, its two slots', and its own.
    pub fn of(link: Link) -> [Scope; 4] {
        let [i, j] = cases(link);
        [Scope::PAIR, Scope::slot(0, i), Scope::slot(1, j), Scope::link(link.index())]
    }

    /// Its number, below [`Scope::COUNT`].
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// One input of the network.
#[derive(Clone, Copy, Debug)]
pub struct Input {
    /// A hash of the feature's name and detail, never zero.
    pub key: u32,
    /// Its value, from 0 to about 1.
    pub value: f32,
    /// The links that it bears on.
    pub scope: Scope,
    pub(crate) name: Name,
}

/// The features of a pair.
#[derive(Clone, Debug, Default)]
pub struct Features {
    /// The inputs. A key may repeat.
    pub inputs: Vec<Input>,
    /// Which links are possible.
    pub possible: PerLink<bool>,
}

/// Packs small numbers, or one hash with small numbers, into a detail.
macro_rules! detail {
    ($($part:expr),*) => { 0u64$(.wrapping_mul(1021).wrapping_add($part as u64))* };
}

/// Rises from 0 towards 1, and is a half at `half`.
fn saturate(count: f32, half: f32) -> f32 {
    count / (count + half)
}

fn bits(flags: PerCase<bool>) -> u64 {
    flags.into_iter().fold(0, |bits, flag| 2 * bits + u64::from(flag))
}

impl Features {
    /// The features of a pair. `is_occurrence` says that the question is about what one sentence says, and not about
    /// what is typical.
    pub fn new(evidence: &Evidence, is_occurrence: bool) -> Features {
        let mut features = Features { inputs: Vec::with_capacity(512), possible: evidence.possible() };
        features.fill(evidence, is_occurrence);
        features
    }

    fn fill(&mut self, evidence: &Evidence, is_occurrence: bool) {
        self.add(Scope::PAIR, Name::SingleOccurrence, is_occurrence.into(), 1.0);
        self.of_pair(evidence);
        for (index, side) in evidence.sides().into_iter().enumerate() {
            self.of_event(index, side);
            (0..4).for_each(|case| self.of_slot(index, side, case));
        }
        self.of_links(evidence.sides());
        if evidence.sentences > 0 {
            self.of_support(evidence);
        }
    }

    #[inline]
    fn add(&mut self, scope: Scope, name: Name, detail: u64, value: f32) {
        if value > NEGLIGIBLE {
            self.push(scope, name, detail, value);
        }
    }

    #[inline]
    fn push(&mut self, scope: Scope, name: Name, detail: u64, value: f32) {
        let mixed = (detail.rotate_left(8) ^ name as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.inputs.push(Input { key: (mixed >> 32) as u32 | 1, value, scope, name });
    }

    fn add_each(&mut self, name: Name, detail: u64, values: &PerLink<f32>) {
        for (link, &value) in values.iter().enumerate() {
            if self.possible[link] {
                self.add(Scope::link(link), name, detail, value);
            }
        }
    }

    fn add_sorts(&mut self, scope: Scope, name: Name, side: usize, gist: &Gist, weight: f32) {
        for &sort in Sort::VARIANTS {
            let share = weight * gist.share(sort);
            if share > 0.1 {
                self.push(scope, name, detail!(side, sort), share);
            }
        }
    }

    fn of_pair(&mut self, evidence: &Evidence) {
        let [first, second] = evidence.sides();
        let total: f32 = evidence.relations.0.iter().map(|&count| count as f32).sum();
        for (relation, count) in evidence.relations.iter() {
            self.add(Scope::PAIR, Name::Relation, relation as u64, count as f32 / total);
        }
        self.add(Scope::PAIR, Name::Valencies, detail!(valency(first), valency(second)), 1.0);
        let [a, b] = [first, second].map(|side| &side.predicate.lemma);
        // 開く and 開ける, or 沸かす and 沸く.
        if a == b || a.chars().next().is_some_and(|kanji| kanji >= '一' && b.starts_with(kanji)) {
            let same_form = first.predicate.frame_word == second.predicate.frame_word;
            self.add(Scope::PAIR, Name::RelatedPredicates, same_form.into(), 1.0);
        }
    }

    fn of_event(&mut self, index: usize, side: &Side) {
        let (predicate, whole) = (&side.predicate, &side.profile().whole);
        let mut add = |name, detail: u64, value| self.add(Scope::PAIR, name, detail!(detail, index), value);
        let word = hash(&predicate.frame_word);
        add(Name::Predicate, word, 1.0);
        let ending = predicate.lemma.char_indices().rev().take(2).filter(|&(_, c)| c < '一').last();
        add(Name::PredicateEnding, hash(&predicate.lemma[ending.map_or(0, |(start, _)| start)..]), 1.0);
        if let Some(closest) = predicate.arguments.last() {
            add(Name::Expression, word ^ hash(&closest.noun.head).rotate_left(1), 1.0);
        }
        add(Name::Form, detail!(0, predicate.kind, predicate.voice, predicate.benefactive), 1.0);
        add(Name::Form, detail!(1, predicate.negated, predicate.potential, 0), 1.0);
        add(Name::FrameExamples, 0, 1.0 - saturate(whole.count, 10.0));
        add(Name::FrameExamples, 1, saturate(whole.count, 3000.0));
        add(Name::OvertCases, bits(side.overt.each_ref().map(Option::is_some)), 1.0);
        add(Name::OtherCases, 0, (whole.other_cases / (whole.count + 1.0)).min(1.0));
        add(Name::Valency, valency(side), 1.0);
        for case in 0..3 {
            let is_overt = side.overt[case].is_some();
            let fill = if is_overt { 1.0 } else { side.expected[case].fill.sqrt() };
            add(Name::CaseFill, detail!(case, is_overt), fill);
            let weight = if case == 0 { 1.0 } else { fill };
            add(Name::CaseAnimacy, detail!(case, is_overt), weight * gist(side, case).animacy());
        }
    }

    fn of_slot(&mut self, index: usize, side: &Side, case: usize) {
        let (scope, profile) = (Scope::slot(index, case), side.profile());
        let whole = &profile.whole;
        if let Some(noun) = &side.overt[case] {
            let count = profile.counts(profile.key_of(noun))[case];
            self.add(scope, Name::Overt, detail!(index, case), 1.0);
            self.add(scope, Name::Noun, noun.keys[1], 1.0);
            self.add(scope, Name::NounKind, detail!(noun.kind, noun.word.starts_with('〈')), 1.0);
            self.add(scope, Name::Fixed, 0, fixedness(side, case, noun));
            self.add(scope, Name::Collocation, 0, saturate(count, 50.0));
            self.add_sorts(scope, Name::NounSort, index, &noun.gist, 1.0);
            return;
        }
        let fill = side.expected[case].fill;
        let weight = if case == 0 { 1.0 } else { saturate(fill, 0.1) };
        if weight > 0.15 {
            self.add(scope, Name::PredicateCase, detail!(hash(&side.predicate.frame_word), case), 1.0);
        }
        self.add(scope, Name::VacantFill, detail!(index, case, 0), fill);
        self.add(scope, Name::VacantFill, detail!(index, case, 1), saturate(fill, 0.1));
        self.add(scope, Name::PredicateFill, detail!(index, case), whole.slots[case].count / (whole.count + 1.0));
        self.add_sorts(scope, Name::VacantSort, usize::from(case == 0), &side.expected[case].gist, weight);
    }

    fn of_links(&mut self, sides: [&Side; 2]) {
        let core = sides.map(|side| {
            let core = |case: usize| {
                if case == 0 || side.overt[case].is_some() { 1.0 } else { saturate(side.expected[case].fill, 0.1) }
            };
            std::array::from_fn::<f32, 4, _>(core)
        });
        let similarity: PerLink<f32> = std::array::from_fn(|link| {
            let (i, j) = (link / 4, link % 4);
            let cosine = gist(sides[0], i).vector.cosine(&gist(sides[1], j).vector).max(0.0);
            if self.possible[link] { cosine * core[0][i] * core[1][j] } else { 0.0 }
        });
        for link in Link::all() {
            let ([i, j], scope, cosine) = (cases(link), Scope::link(link.index()), similarity[link.index()]);
            let (a, b, both) = (gist(sides[0], i), gist(sides[1], j), core[0][i] * core[1][j]);
            let filling = detail!(sides[0].overt[i].is_some(), sides[1].overt[j].is_some());
            if both < NEGLIGIBLE || !self.possible[link.index()] {
                continue;
            }
            let is_full = sides[0].overt[i].is_some() && sides[1].overt[j].is_some();
            self.add(scope, if is_full { Name::SameNoun } else { Name::Filling }, filling, both);
            self.add(scope, Name::BothCore, (i == j).into(), both * both);
            self.add(scope, Name::SlotSimilarity, filling, cosine);
            let is_best = |rivals: [usize; 4]| rivals.iter().all(|&rival| similarity[rival] <= cosine);
            let best = [is_best([0, 1, 2, 3].map(|column| 4 * i + column)), is_best([0, 4, 8, 12].map(|row| row + j))];
            if best != [false; 2] {
                self.add(scope, Name::BestSimilarity, detail!(best[0], best[1]), cosine);
            }
            self.add(scope, Name::SortAgreement, 0, both * a.agreement(b));
            self.add(scope, Name::BothAnimate, 0, both * a.animacy() * b.animacy());
            self.add(scope, Name::BothInanimate, 0, both * (1.0 - a.animacy()) * (1.0 - b.animacy()));
        }
        (0..2).for_each(|side| self.of_nouns_across(side, sides[side], sides[1 - side]));
    }

    /// Tries the nouns of one event, overt or typical, in the vacant slots of the other.
    fn of_nouns_across(&mut self, index: usize, side: &Side, other: &Side) {
        let vacant = other.overt.each_ref().map(Option::is_none);
        let [mut common, mut seen, mut fits] = [[0.0; Link::COUNT]; 3];
        for case in 0..4 {
            let link = |theirs: usize| if index == 0 { 4 * case + theirs } else { 4 * theirs + case };
            if let Some(noun) = &side.overt[case] {
                let counts = other.profile().counts(other.profile().key_of(noun));
                let affinity = other.affinity(noun, vacant, Marker::Case(tsugi_core::Case::MAIN[case]));
                for theirs in 0..4 {
                    seen[link(theirs)] = saturate(counts[theirs], 1.0 + 0.002 * other.profile().whole.count);
                    fits[link(theirs)] = affinity[theirs];
                }
                continue;
            }
            let slot = &side.best_frame().slots[case];
            let typical = &slot.typical[..slot.typical.len().min(PROBED)];
            let total: f32 = typical.iter().map(|noun| noun.count).sum();
            let core = if case == 0 { 1.0 } else { saturate(side.expected[case].fill, 0.1) };
            for noun in typical.iter().filter(|_| core > 0.15) {
                let counts = other.profile().counts(noun.key);
                let weight = core * noun.count / (total + 1.0) / (counts.iter().sum::<f32>() + 1.0);
                (0..4)
                    .filter(|&theirs| vacant[theirs])
                    .for_each(|theirs| common[link(theirs)] += weight * counts[theirs]);
            }
        }
        self.add_each(Name::CommonNouns, index as u64, &common);
        self.add_each(Name::NounSeenInOtherSlot, index as u64, &seen);
        self.add_each(Name::NounFitsOtherSlot, index as u64, &fits);
    }

    fn of_support(&mut self, evidence: &Evidence) {
        let (sides, found) = (evidence.sides(), &evidence.occurrences);
        self.add(Scope::PAIR, Name::SupportSize, (found.len() > 1).into(), 1.0);
        self.add(Scope::PAIR, Name::SupportMissesPair, 0, found.is_empty().into());
        let share = 1.0 / found.len().max(1) as f32;
        found.iter().for_each(|occurrence| self.of_clauses(occurrence, share));
        for (side, case) in [0, 1].into_iter().flat_map(|side| (0..4).map(move |case| (side, case))) {
            let scope = Scope::slot(side, case);
            let is_overt = sides[side].overt[case].is_some();
            let mentions = found.iter().filter_map(|occurrence| occurrence.mention(side, case));
            let (mut standings, mut sorts, mut modified) = ([0.0; Standing::Outside as usize], Gist::default(), 0.0);
            for mention in mentions {
                standings[mention.standing as usize] += share;
                modified += share * f32::from(mention.noun.modified);
                sorts.sorts.iter_mut().zip(mention.noun.gist.sorts).for_each(|(sum, part)| *sum += share * part);
            }
            for (standing, rate) in standings.into_iter().enumerate() {
                self.add(scope, Name::FilledInSupport, detail!(side, standing, is_overt), rate.sqrt());
            }
            self.add(scope, Name::ModifiedInSupport, is_overt.into(), modified);
            if !is_overt {
                let filled = standings.iter().sum::<f32>().max(NEGLIGIBLE);
                self.add_sorts(scope, Name::SupportSort, side, &sorts, 1.0 / filled.sqrt());
            }
        }
        let [mut same, mut conflict, mut context] = [[0.0; Link::COUNT]; 3];
        let mut fits = [[[0.0; Link::COUNT]; Standing::Outside as usize + 1]; 2];
        let mut faces = [[0.0; Link::COUNT]; 2];
        for occurrence in found {
            for link in 0..Link::COUNT {
                match (occurrence.mention(0, link / 4), occurrence.mention(1, link % 4)) {
                    (Some(a), Some(b)) if a.noun.is_same(&b.noun) => same[link] += share,
                    (Some(_), Some(_)) => conflict[link] += share,
                    (Some(_), None) => faces[0][link] += share,
                    (None, Some(b)) if b.standing != Standing::After && b.standing != Standing::TopicAfter => {
                        faces[1][link] += share
                    }
                    (None, _) => {}
                }
                for mention in &occurrence.mentions {
                    let chance = mention.cases[0][link / 4] * mention.cases[1][link % 4];
                    fits[mention.side][mention.standing as usize][link] += share * chance;
                }
            }
        }
        for &word in &evidence.context {
            let first = sides[0].profile().counts(word);
            if first != [0.0; 4] {
                let second = sides[1].profile().counts(word);
                let scale = share / (first.iter().sum::<f32>() + 2.0) / (second.iter().sum::<f32>() + 2.0);
                (0..Link::COUNT).for_each(|link| context[link] += scale * first[link / 4] * second[link % 4]);
            }
        }
        self.add_each(Name::SameNounInSupport, 0, &same.map(f32::sqrt));
        self.add_each(Name::ConflictInSupport, 0, &conflict);
        self.add_each(Name::ContextFitsBothSlots, 0, &context.map(|sum| saturate(sum, 0.5)));
        for side in 0..2 {
            self.add_each(Name::MentionFacesVacancy, side as u64, &faces[side]);
            for (standing, values) in fits[side].iter().enumerate() {
                self.add_each(Name::MentionFitsBothSlots, detail!(side, standing), &values.map(|sum| sum.min(1.0)));
            }
        }
    }

    fn of_clauses(&mut self, occurrence: &Occurrence, share: f32) {
        let mut add = |name, detail| self.push(Scope::PAIR, name, detail, share);
        for (side, clause) in occurrence.clauses.iter().enumerate() {
            add(Name::ClauseEnding, detail!(clause.ending, side));
            add(
                Name::ClauseForm,
                detail!(side, clause.is_main, clause.modality, clause.benefactive, clause.progressive),
            );
            add(Name::ClauseCases, detail!(side, bits(clause.slots.map(|slot| slot.is_some()))));
        }
        add(Name::Comma, occurrence.clauses[0].comma.into());
        add(Name::Distance, occurrence.distance.clamp(-1, 3).cast_unsigned() as u64);
        let [first, second] =
            [0, 1].map(|side| occurrence.mention(side, 0).map_or(0, |subject| subject.standing as u8 + 1));
        let keeps_subject = matches!(occurrence.relation, Some(Relation::Sequence | Relation::Purpose));
        add(Name::Subjects, detail!(first, second, keeps_subject));
    }
}

/// What a slot holds: the event's noun, or else what its frames expect.
fn gist(side: &Side, case: usize) -> &Gist {
    side.overt[case].as_ref().map_or(&side.expected[case].gist, |noun| &noun.gist)
}

/// An event's voice, the animacy of its subject, and whether it has or lacks a subject and an object, as a number.
fn valency(side: &Side) -> u64 {
    let is_verb = matches!(side.predicate.kind, PredicateKind::Verb | PredicateKind::VerbalNoun);
    let object = if side.overt[1].is_some() { 2 } else { u64::from(side.expected[1].fill > 0.25) };
    let subject = 2 * u64::from(side.overt[0].is_some()) + u64::from(gist(side, 0).animacy() > 0.4);
    let form = if is_verb { side.predicate.voice as u64 } else { 4 };
    (form * 3 + object) * 4 + subject
}

/// How far a noun is part of a fixed expression: it is common in a frame that has hardly any other in its slot.
pub(crate) fn fixedness(side: &Side, case: usize, noun: &Filler) -> f32 {
    let profile = side.profile();
    let frames = profile.frames_with(profile.key_of(noun), case);
    let shares = frames.map(|(frame, count)| count / (profile.frames[frame].slots[case].count + 10.0));
    shares.fold(0.0, f32::max).min(1.0)
}
