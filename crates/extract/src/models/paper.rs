//! The 2017 paper's frame selection (section 3.3), features (table 6) and maximum entropy models.

use strum::{Display, EnumCount, VariantArray};
use tsugi_core::{Configuration, Link};

use crate::{
    evidence::{Evidence, PerCase, cases, noun::Key, profile::Profile, side::CORE},
    matching::{self, Distribution, IMPOSSIBLE, PerLink},
};

/// How many frames of a predicate are candidates.
const RELEVANT: usize = 10;

/// A feature of a link. Each link has its own weight for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumCount, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Feature {
    /// The link exists.
    Configuration,
    /// The second event has an argument in the link's case.
    PostPredicate,
    /// The link's case is a core case of the first frame.
    FirstCore,
    /// The link's case is a core case of the second frame.
    SecondCore,
    /// The cosine of the two slots' bags of words.
    Similarity,
    /// That cosine over its sum for all slots of the first frame.
    FirstNormalizedSimilarity,
    /// That cosine over its sum for all slots of the second frame.
    SecondNormalizedSimilarity,
    /// The share of support sentences that hold different arguments in the two slots.
    Conflict,
    /// The tf-idf weighted chance that a context word fills both slots and not others.
    Context,
    /// The cosine of the two slots' arguments in the support sentences. Only the slot-similarity baseline has it.
    SupportSimilarity,
}

/// The value or the weight of each feature for each link.
pub type Table = PerLink<[f32; Feature::COUNT]>;

/// A bag of words, in the order of their keys.
type Bag = Vec<(Key, f32)>;

/// A frame, or a combined frame.
#[derive(Default)]
struct Vectors {
    bags: PerCase<Bag>,
    fill: PerCase<f32>,
}

fn into_bag(mut words: Bag) -> Bag {
    words.sort_by_key(|&(key, _)| key);
    words.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|word| word.1).sum())).collect()
}

fn weight_in(bag: &Bag, key: Key) -> f32 {
    bag.binary_search_by_key(&key, |&(key, _)| key).map_or(0.0, |at| bag[at].1)
}

fn norm(bag: &Bag) -> f32 {
    bag.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt()
}

fn dot(a: &Bag, b: &Bag) -> f32 {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    short.iter().map(|&(key, weight)| weight * weight_in(long, key)).sum()
}

fn ratio(part: f32, whole: f32) -> f32 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

fn cosines(first: &PerCase<Bag>, second: &PerCase<Bag>) -> PerLink<f32> {
    let [rows, columns] = [first, second].map(|bags| bags.each_ref().map(norm));
    std::array::from_fn(|link| ratio(dot(&first[link / 4], &second[link % 4]), rows[link / 4] * columns[link % 4]))
}

/// U of equation 1: the arguments of an event and of its predicate in the support sentences.
fn arguments(evidence: &Evidence, side: usize) -> PerCase<Bag> {
    let event = evidence.sides()[side];
    std::array::from_fn(|case| {
        let mentions = evidence.occurrences.iter().filter_map(|occurrence| occurrence.mention(side, case));
        let nouns = mentions.map(|mention| &mention.noun).chain(&event.overt[case]);
        into_bag(nouns.map(|noun| (event.profile().key_of(noun.keys), 1.0)).collect())
    })
}

/// The ten frames of highest relevance (equation 1), with their relevance.
///
/// A frame that shares no argument with the pair is no candidate, unless none does: then the commonest is.
fn relevant(profile: &Profile, arguments: &PerCase<Bag>) -> Vec<(usize, f32)> {
    let mut relevance = vec![0.0; profile.frames.len()];
    for (case, bag) in arguments.iter().enumerate() {
        let length = norm(bag);
        for &(key, weight) in bag {
            for (frame, count) in profile.frames_with(key, case) {
                relevance[frame] += ratio(weight * count, length * profile.frames[frame].slots[case].norm);
            }
        }
    }
    let mut frames: Vec<_> = relevance.into_iter().enumerate().collect();
    frames.sort_by(|a, b| b.1.total_cmp(&a.1));
    frames.truncate(frames.partition_point(|&(_, relevance)| relevance > 0.0).clamp(1, RELEVANT));
    frames
}

/// The weighted sum of some frames' vocabulary distributions (equation 8).
fn combine(profile: &Profile, frames: &[(usize, f32)]) -> Vectors {
    let total: f32 = frames.iter().map(|(_, relevance)| relevance).sum();
    let mut vectors = Vectors::default();
    for &(index, relevance) in frames {
        let (frame, weight) = (&profile.frames[index], if total > 0.0 { relevance / total } else { 1.0 });
        for (case, slot) in frame.slots.iter().enumerate() {
            vectors.fill[case] += weight * slot.count / frame.count;
            let nouns = profile.nouns(slot).iter();
            vectors.bags[case].extend(nouns.map(|noun| (noun.key, weight * ratio(noun.count, slot.count))));
        }
    }
    Vectors { bags: vectors.bags.map(into_bag), ..vectors }
}

/// The features of a pair under each pair of candidate frames.
pub struct Candidates {
    /// The relevant frames of each predicate, with their relevance.
    pub(crate) frames: [Vec<(usize, f32)>; 2],
    /// By first frame, then second. The combined model has one.
    pub tables: Vec<Table>,
    possible: PerLink<bool>,
}

impl Candidates {
    /// Selects frames and computes the features. `idf` weighs a context word by its key.
    pub fn new(evidence: &Evidence, combined: bool, idf: impl Fn(u32) -> f32) -> Candidates {
        let sides = evidence.sides();
        let arguments = [0, 1].map(|side| arguments(evidence, side));
        let frames = [0, 1].map(|side| relevant(sides[side].profile(), &arguments[side]));
        let context = into_bag(evidence.context.iter().map(|&word| (word, idf(word))).collect());
        let [firsts, seconds] = [0, 1].map(|side| {
            let groups = frames[side].chunks(if combined { RELEVANT } else { 1 });
            let mut vectors: Vec<_> = groups.map(|group| combine(sides[side].profile(), group)).collect();
            vectors.resize_with(vectors.len().max(1), Vectors::default);
            vectors.into_iter().map(|frame| (case_shares(&frame, &context), frame)).collect::<Vec<_>>()
        });
        let mut fixed: Table = [[0.0; Feature::COUNT]; Link::COUNT];
        let support_similarity = cosines(&arguments[0], &arguments[1]);
        for (link, values) in Link::all().zip(&mut fixed) {
            let [i, j] = cases(link);
            let both = evidence.occurrences.iter().filter_map(|found| found.mention(0, i).zip(found.mention(1, j)));
            let conflicts = both.filter(|(a, b)| !a.noun.is_same(&b.noun)).count();
            values[Feature::Configuration as usize] = 1.0;
            values[Feature::PostPredicate as usize] = sides[1].overt[j].is_some().into();
            values[Feature::Conflict as usize] = ratio(conflicts as f32, evidence.sentences as f32);
            values[Feature::SupportSimilarity as usize] = support_similarity[link.index()];
        }
        let context_weight: f32 = context.iter().map(|(_, weight)| weight).sum();
        let pairs = firsts.iter().flat_map(|first| seconds.iter().map(move |second| (first, second)));
        let tables = pairs.map(|((first_shares, first), (second_shares, second))| {
            let similarity = cosines(&first.bags, &second.bags);
            std::array::from_fn(|link| {
                let (i, j, mut values) = (link / 4, link % 4, fixed[link]);
                let over =
                    |links: [usize; 4]| ratio(similarity[link], links.iter().map(|&link| similarity[link]).sum());
                let words = context.iter().zip(first_shares).zip(second_shares);
                let in_both = words.map(|(((_, weight), first), second)| weight * first[i] * second[j]);
                values[Feature::FirstCore as usize] = (first.fill[i] > CORE).into();
                values[Feature::SecondCore as usize] = (second.fill[j] > CORE).into();
                values[Feature::Similarity as usize] = similarity[link];
                values[Feature::FirstNormalizedSimilarity as usize] = over([0, 4, 8, 12].map(|row| row + j));
                values[Feature::SecondNormalizedSimilarity as usize] = over([0, 1, 2, 3].map(|column| 4 * i + column));
                values[Feature::Context as usize] = ratio(in_both.sum(), context_weight.sqrt());
                values
            })
        });
        Candidates { frames, tables: tables.collect(), possible: evidence.possible() }
    }

    /// Whether a configuration holds no impossible link.
    pub fn allows(&self, configuration: Configuration) -> bool {
        configuration.links().all(|link| self.possible[link.index()])
    }

    /// The score of each link under each pair of frames.
    pub fn scores(&self, weights: &Table) -> impl Iterator<Item = PerLink<f32>> {
        self.tables.iter().map(move |table| {
            std::array::from_fn(|link| {
                let score = table[link].iter().zip(&weights[link]).map(|(value, weight)| value * weight).sum();
                if self.possible[link] { score } else { IMPOSSIBLE }
            })
        })
    }

    /// The most probable configuration and pair of frames (equation 3).
    pub fn predict(&self, weights: &Table) -> (Configuration, usize) {
        let best = self.scores(weights).enumerate().map(|(frames, scores)| {
            let configuration = matching::best(&scores);
            (matching::score(&scores, configuration), configuration, frames)
        });
        best.reduce(|a, b| if b.0 > a.0 { b } else { a })
            .map_or_default(|(_, configuration, frames)| (configuration, frames))
    }

    /// The probability of a configuration, whatever the frames.
    pub fn probability(&self, weights: &Table, configuration: Configuration) -> f64 {
        let distributions = self.scores(weights).map(|scores| Distribution::new(&scores));
        let (part, whole) = distributions.fold((0.0, 0.0), |(part, whole), distribution| {
            (
                part + distribution.probability(configuration) * distribution.partition(),
                whole + distribution.partition(),
            )
        });
        part / whole
    }
}

/// For each context word, its probability in each slot of a frame relative to the other slots.
fn case_shares(frame: &Vectors, context: &Bag) -> Vec<PerCase<f32>> {
    let shares = context.iter().map(|&(key, _)| {
        let weights = frame.bags.each_ref().map(|bag| weight_in(bag, key));
        weights.map(|weight| ratio(weight, weights.iter().sum()))
    });
    shares.collect()
}
