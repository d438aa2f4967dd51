//! A noun's analysed modifiers to its frames: one for each sense that the corpus shows.

use std::{cmp::Reverse, collections::BTreeMap};

use tsugi_core::{Frame, NounCount, Slot};
use tsugi_thesaurus::{Centroid, Thesaurus, Vector};

use super::{
    Modifier,
    analysis::{Head, Relation},
};

/// A noun has frames only if it has this many examples.
const FEWEST_EXAMPLES: u64 = 2;
/// A slot is obligatory if at least one in this many of the noun's examples fills it.
const OBLIGATORY: u64 = 25;
/// It also is if the dictionary vouches for one in this many.
const VOUCHED: u64 = 100;
/// Once a noun has this many examples, one alone makes no slot, unless the dictionary vouches for it.
const WELL_ATTESTED: u64 = 10;
/// The similarity at which two slots are one.
const SAME_SLOT: f32 = 0.5;
/// The most slots that a noun has, in all its frames.
const MOST_SLOTS: usize = 8;
/// The most nouns that a slot lists.
const LISTED: usize = 30;

#[derive(Default)]
struct Group {
    count: u64,
    /// How many of its examples the dictionary leaves no doubt of.
    vouched: u64,
    nouns: BTreeMap<compact_str::CompactString, u64>,
    centroid: Centroid,
}

impl Group {
    fn absorb(&mut self, other: Group) {
        self.count += other.count;
        self.vouched += other.vouched;
        self.centroid.add(&other.centroid.vector(), (other.count as f32).sqrt());
        other.nouns.into_iter().for_each(|(noun, count)| *self.nouns.entry(noun).or_default() += count);
    }

    fn into_slot(self, name: String) -> Slot {
        let mut nouns: Vec<_> = self.nouns.into_iter().map(|(noun, count)| NounCount { noun, count }).collect();
        nouns.sort_by_cached_key(|listed| (Reverse(listed.count), tsugi_core::hash(&listed.noun)));
        nouns.truncate(LISTED);
        Slot { case: name.into(), count: self.count, nouns }
    }
}

/// The frames of a noun, commonest first.
pub fn build(noun: &str, modifiers: &[(Modifier, u64)], thesaurus: &Thesaurus) -> Vec<Frame> {
    let head = Head::new(noun, thesaurus);
    let mut groups: BTreeMap<Relation, Group> = BTreeMap::new();
    for (modifier, count) in modifiers {
        let id = thesaurus.noun_or_head(&modifier.noun);
        let Some((relation, vouched)) = head.relation(modifier, id) else { continue };
        let group = groups.entry(relation).or_default();
        group.count += count;
        group.vouched += count * u64::from(vouched);
        *group.nouns.entry(modifier.noun.clone()).or_default() += count;
        group.centroid.add(id.map_or(&Vector::ZERO, |id| thesaurus.vector(id)), (*count as f32).sqrt());
    }
    let total: u64 = groups.values().map(|group| group.count).sum();
    if total < FEWEST_EXAMPLES {
        return Vec::new();
    }
    let mut frames: Vec<(Option<usize>, Vec<Slot>)> = Vec::new();
    for (relation, group) in obligatory(groups, total) {
        let sense = match relation {
            Relation::Defined { sense, .. } if group.count > 1 || total < WELL_ATTESTED => Some(sense),
            _ => None,
        };
        let slot = group.into_slot(relation.name(thesaurus));
        // Only a definition tells senses apart, and a stray example does not. Any other slot joins the commonest frame.
        match frames.iter_mut().find(|(own, _)| sense.is_none() || own.is_none() || *own == sense) {
            Some((own, slots)) => {
                *own = own.or(sense);
                slots.push(slot);
            }
            None => frames.push((sense, vec![slot])),
        }
    }
    let count = |slots: &[Slot]| slots.iter().map(|slot| slot.count).sum::<u64>();
    frames.sort_by_key(|(_, slots)| Reverse(count(slots)));
    let frame = |((_, slots), number): ((_, Vec<Slot>), usize)| Frame {
        id: format!("{noun}:名{number}"),
        count: count(&slots),
        slots,
    };
    frames.into_iter().zip(1..).map(frame).collect()
}

/// Merges the groups that are alike, and keeps the common ones, commonest first. The rest make one more slot.
fn obligatory(groups: BTreeMap<Relation, Group>, total: u64) -> Vec<(Relation, Group)> {
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|(relation, group)| (matches!(relation, Relation::Classed(_)), Reverse(group.count)));
    let open = |relation| matches!(relation, Relation::Defined { .. } | Relation::Classed(_));
    let mut slots: Vec<(Relation, Group, Vector)> = Vec::new();
    for (relation, group) in groups {
        let vector = group.centroid.vector();
        let alike = slots.iter_mut().filter(|(own, ..)| open(*own) && open(relation));
        let nearest = alike.map(|(_, slot, own)| (own.cosine(&vector), slot)).min_by(|a, b| b.0.total_cmp(&a.0));
        match nearest {
            Some((similarity, slot)) if similarity >= SAME_SLOT => slot.absorb(group),
            _ => slots.push((relation, group, vector)),
        }
    }
    slots.sort_by_key(|(_, group, _)| Reverse(group.count));
    let (mut kept, mut rest) = (Vec::new(), Group::default());
    for (relation, group, _) in slots {
        let common = group.count * OBLIGATORY >= total && (group.count > 1 || total < WELL_ATTESTED);
        let needed = match relation {
            Relation::Other => false,
            Relation::Defined { .. } => common || group.vouched * VOUCHED >= total,
            // One noun, however often it is repeated, shows no class.
            Relation::Classed(_) => common && group.nouns.len() > 1,
            _ => common,
        };
        if needed && kept.len() < MOST_SLOTS { kept.push((relation, group)) } else { rest.absorb(group) }
    }
    kept.extend((rest.count * OBLIGATORY >= total).then_some((Relation::Other, rest)));
    kept
}

#[cfg(test)]
mod tests {
    use tsugi_core::{Categories, Category};
    use tsugi_store::{Bytes, model::Model};
    use tsugi_thesaurus::{ClassSource, NounSource};

    use super::*;

    fn only(category: Category) -> Categories {
        [category].into_iter().collect()
    }

    fn thesaurus() -> Thesaurus {
        let class = |name: &str| ClassSource { name: name.into(), parent: None, categories: Categories::default() };
        let noun = |name: &str, category, class, definitions: &[&str]| NounSource {
            name: name.into(),
            categories: only(category),
            class,
            vector: None,
            definitions: definitions.iter().map(|words| words.split(' ').map(String::from).collect()).collect(),
        };
        let mut nouns = vec![
            noun("コーチ", Category::Person, None, &["競技 人"]),
            noun("助手", Category::Person, None, &["コーチ 人"]),
            noun("引き出し", Category::Artifact, None, &["家具 箱", "預金 行為"]),
            noun("野球", Category::Abstract, Some(0), &[]),
            noun("机", Category::Artifact, Some(1), &[]),
        ];
        nouns
            .extend(["競技", "人", "家具", "箱", "預金", "行為"].map(|name| noun(name, Category::Abstract, None, &[])));
        let file = tsugi_thesaurus::write(&[class("〈競技〉"), class("〈家具〉")], &nouns);
        Thesaurus::new(&Model::new(Bytes::copy_of("a thesaurus", &file)).unwrap()).unwrap()
    }

    /// Each frame as `slot=noun slot=noun`.
    fn frames(noun: &str, modifiers: &[(&str, Category, u64)]) -> Vec<String> {
        let modifier = |&(noun, category, count): &(&str, _, _)| {
            (Modifier { noun: noun.into(), categories: only(category), doubtful: false }, count)
        };
        let frames = build(noun, &modifiers.iter().map(modifier).collect::<Vec<_>>(), &thesaurus());
        let slot = |slot: &Slot| format!("{}={}", slot.case, slot.nouns[0].noun);
        frames.iter().map(|frame| frame.slots.iter().map(slot).collect::<Vec<_>>().join(" ")).collect()
    }

    #[test]
    fn a_coach_needs_a_sport_and_a_team_but_no_time() {
        let modifiers =
            [("野球", Category::Abstract, 3), ("球団", Category::Organization, 2), ("昔", Category::Time, 9)];
        assert_eq!(frames("コーチ", &modifiers), ["[競技]=野球 所属=球団"]);
    }

    #[test]
    fn each_definition_in_use_makes_a_frame() {
        let modifiers = [("机", Category::Artifact, 5), ("預金", Category::Money, 2), ("父", Category::Person, 1)];
        assert_eq!(frames("引き出し", &modifiers), ["[家具]=机 所有=父", "[預金]=預金"]);
    }

    #[test]
    fn a_person_inherits_the_slots_of_the_person_who_defines_them() {
        assert_eq!(frames("助手", &[("野球", Category::Abstract, 2)]), ["[競技]=野球"]);
    }

    #[test]
    fn a_compound_counts_only_where_it_is_explained() {
        let part =
            |noun: &str, category| (Modifier { noun: noun.into(), categories: only(category), doubtful: true }, 3);
        let frames = build("コーチ", &[part("野球", Category::Abstract), part("女性", Category::Person)], &thesaurus());
        assert_eq!((frames.len(), frames[0].count, frames[0].slots[0].case.as_str()), (1, 3, "[競技]"));
    }

    #[test]
    fn a_rare_sense_needs_the_dictionary_on_its_side() {
        let modifiers = [("机", Category::Artifact, 90), ("預金", Category::Money, 2), ("野球", Category::Abstract, 2)];
        assert_eq!(frames("引き出し", &modifiers), ["[家具]=机", "[預金]=預金"]);
    }

    #[test]
    fn kin_need_a_relative_and_one_example_is_too_few() {
        assert_eq!(frames("妹", &[("友人", Category::Person, 2)]), ["親族=友人"]);
        assert!(frames("妹", &[("友人", Category::Person, 1)]).is_empty());
    }
}
