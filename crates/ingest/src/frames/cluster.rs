//! Clustering a predicate's bundles into case frames.
//!
//! Bundles come commonest first. Each joins the most similar frame or, if none is similar and it is common enough,
//! starts one. So one pass suffices, and memory does not grow with the number of bundles.

use std::{cmp::Reverse, collections::BTreeMap};

use anyhow::{Context as _, Result};
use tsugi_core::{Case, Frame, Slot};
use tsugi_flow::{Sides, Stage, Values};
use tsugi_thesaurus::{Centroid, Thesaurus, Vector};

use super::{bag::Bag, bundle::Bundle};
use crate::{
    plan::{Context, FRAMES},
    record::stage,
};

/// The similarity at which a bundle has the same sense as a frame.
const SAME_SENSE: f32 = 0.5;
/// The similarity at which a bundle too rare for a frame of its own joins the nearest. Below it, it goes with the rest.
const RELATED: f32 = 0.2;
/// A bundle starts a frame only if it has this many examples, and this share of the commonest bundle's.
const SEED: (u64, f32) = (3, 0.01);
/// The most frames that are started for one predicate. The rest make one more for each closest case.
const MOST_FRAMES: usize = 40;
/// The most nouns that a frame lists for a slot.
const LISTED: usize = 100;

pub fn open(context: &Context, _sides: &dyn Sides) -> Result<Box<dyn Stage>> {
    let thesaurus = context.thesaurus.clone();
    Ok(stage(move |predicate, bundles, output| {
        let frames = cluster(str::from_utf8(predicate)?, bundles, &thesaurus)?;
        output.emit(FRAMES, predicate, &postcard::to_stdvec(&frames)?)
    }))
}

fn cluster(predicate: &str, bundles: &mut dyn Values, thesaurus: &Thesaurus) -> Result<Vec<Frame>> {
    let mut senses: Vec<Cluster> = Vec::new();
    let mut rest: BTreeMap<Case, Cluster> = BTreeMap::new();
    let mut commonest = None;
    while let Some(value) = bundles.next()? {
        let bundle: Bundle = postcard::from_bytes(value.get(8..).context("a bundle record is cut short")?)?;
        let (_, most) = *commonest.get_or_insert((bundle.kind, bundle.count));
        let slots: Vec<_> = bundle.slots.iter().map(|(case, slot)| Summary::new(*case, slot, thesaurus)).collect();
        let similarities = senses.iter().map(|sense| sense.similarity(&bundle, &slots));
        let nearest = similarities.enumerate().min_by(|a, b| b.1.total_cmp(&a.1));
        let can_start = bundle.count >= SEED.0 && bundle.count as f32 >= SEED.1 * most as f32;
        let can_start = can_start && senses.len() < MOST_FRAMES;
        let cluster = match nearest {
            Some((index, similarity)) if similarity >= if can_start { SAME_SENSE } else { RELATED } => {
                &mut senses[index]
            }
            _ if can_start => senses.push_mut(Cluster::default()),
            _ => rest.entry(bundle.closest).or_default(),
        };
        cluster.add(&bundle, &slots);
    }
    let kind = commonest.map_or('動', |(kind, _)| kind);
    senses.extend(rest.into_values());
    senses.sort_by_key(|sense| Reverse(sense.count));
    Ok(senses
        .into_iter()
        .zip(1..)
        .map(|(sense, number)| sense.into_frame(format!("{predicate}:{kind}{number}")))
        .collect())
}

/// A bundle's slot as one vector.
struct Summary {
    case: Case,
    count: f32,
    vector: Vector,
}

impl Summary {
    fn new(case: Case, slot: &Slot, thesaurus: &Thesaurus) -> Summary {
        let known = |noun| thesaurus.noun_or_head(noun).map(|noun| thesaurus.vector(noun));
        let vector = if let [only] = &slot.nouns[..] {
            *known(&only.noun).unwrap_or(&Vector::ZERO)
        } else {
            let mut centroid = Centroid::default();
            for listed in &slot.nouns {
                centroid.add(known(&listed.noun).unwrap_or(&Vector::ZERO), (listed.count as f32).sqrt());
            }
            centroid.vector()
        };
        Summary { case, count: slot.count as f32, vector }
    }
}

#[derive(Default)]
struct Cluster {
    count: u64,
    slots: [Option<Box<ClusterSlot>>; Case::ALL.len()],
}

struct ClusterSlot {
    bag: Bag,
    centroid: Centroid,
    vector: Vector,
    /// The count at which `vector` was last brought up to date.
    refreshed: u64,
}

impl Cluster {
    /// The similarity of the nouns in the slots that both have, times the agreement of their case patterns.
    fn similarity(&self, bundle: &Bundle, slots: &[Summary]) -> f32 {
        let rate =
            |case: Case| self.slots[case as usize].as_ref().map_or(0.0, |s| s.bag.count as f32 / self.count as f32);
        // 店が開く and 店を開く stay apart: the bundle's closest case has to be a usual one of the frame.
        if rate(bundle.closest) < 0.1 {
            return 0.0;
        }
        let (mut similarity, mut common, mut own) = (0.0, 0.0, 0.0);
        for slot in slots {
            let own_rate = slot.count / bundle.count as f32;
            own += own_rate;
            let Some(theirs) = &self.slots[slot.case as usize] else { continue };
            let weight = (own_rate * rate(slot.case)).sqrt();
            similarity += weight * slot.vector.cosine(&theirs.vector);
            common += weight;
        }
        let theirs: f32 = Case::ALL.iter().map(|&case| rate(case)).sum();
        let agreement = common / (own * theirs).sqrt();
        similarity / common * agreement
    }

    fn add(&mut self, bundle: &Bundle, summaries: &[Summary]) {
        self.count += bundle.count;
        for ((case, slot), summary) in bundle.slots.iter().zip(summaries) {
            let own = self.slots[*case as usize].get_or_insert_with(|| {
                let (bag, centroid) = Default::default();
                Box::new(ClusterSlot { bag, centroid, vector: Vector::ZERO, refreshed: 0 })
            });
            own.bag.count += slot.count;
            slot.nouns.iter().for_each(|listed| own.bag.list(&listed.noun, listed.count));
            own.centroid.add(&summary.vector, summary.count);
            if own.bag.count > own.refreshed + own.refreshed / 16 {
                (own.vector, own.refreshed) = (own.centroid.vector(), own.bag.count);
            }
        }
    }

    fn into_frame(self, id: String) -> Frame {
        let slots = Case::ALL.iter().zip(self.slots).filter_map(|(&case, slot)| Some((case, slot?.bag)));
        // A case that hardly any example has comes from a wrong attachment or an adjunct.
        let slots = slots.filter(|(case, bag)| *case == Case::Ga || bag.count * 100 >= self.count);
        Frame { id, count: self.count, slots: slots.map(|(case, bag)| bag.into_slot(case, LISTED)).collect() }
    }
}
