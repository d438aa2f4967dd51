//! Features of the support sentences: how the two clauses are joined, and the nouns that stand around them.

use tsugi_core::{Link, Relation};

use super::{Features, NEGLIGIBLE, Name, Scope, bits, saturate};
use crate::evidence::{Evidence, noun::Gist, support::{Occurrence, Standing}};

impl Features {
    pub(super) fn of_support(&mut self, evidence: &Evidence) {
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
        add(Name::EndingValency, detail!(occurrence.clauses[0].ending, first > 0, second > 0));
        let [a, b] = [0, 1].map(|side| occurrence.mention(side, 0).map_or(0, |subject| 1 + u8::from(subject.noun.gist.animacy() > 0.4)));
        add(Name::SubjectSorts, detail!(a, b, first, second));
        for mention in occurrence.mentions.iter().filter(|mention| !matches!(mention.standing, Standing::Before | Standing::After)) {
            add(Name::Topics, detail!(mention.standing, mention.side, mention.noun.gist.animacy() > 0.4));
        }
    }
}

