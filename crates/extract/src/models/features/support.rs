//! Features of the support sentences: how the two clauses are joined, and the nouns that stand around them.

use tsugi_core::{Link, Relation};

use super::{Features, NEGLIGIBLE, Name, Scope, bits, saturate};
use crate::evidence::{
    Evidence,
    noun::Gist,
    support::{Clause, Mention, Occurrence, Standing},
};

const STANDINGS: usize = Standing::Outside as usize + 1;

impl Features {
    pub(super) fn of_support(&mut self, evidence: &Evidence) {
        let found = &evidence.occurrences;
        self.add(Scope::PAIR, Name::SupportSize, (found.len() > 1).into(), 1.0);
        self.add(Scope::PAIR, Name::SupportMissesPair, 0, found.is_empty().into());
        let share = 1.0 / found.len().max(1) as f32;
        for occurrence in found {
            self.of_clauses(occurrence, share);
            self.of_subjects(occurrence, share);
        }
        for side in 0..2 {
            (0..4).for_each(|case| self.of_slot_in_support(evidence, side, case, share));
        }
        self.of_links_in_support(found, share);
        self.of_context(evidence, share);
    }

    fn of_slot_in_support(&mut self, evidence: &Evidence, side: usize, case: usize, share: f32) {
        let (scope, found) = (Scope::slot(side, case), &evidence.occurrences);
        let is_overt = evidence.sides()[side].overt[case].is_some();
        let (mut standings, mut sorts, mut modified) = ([0.0; STANDINGS], Gist::default(), 0.0);
        for mention in found.iter().filter_map(|occurrence| occurrence.mention(side, case)) {
            standings[mention.standing as usize] += share;
            modified += share * f32::from(mention.noun.modified);
            sorts.sorts.iter_mut().zip(mention.noun.gist.sorts).for_each(|(sum, part)| *sum += share * part);
        }
        let mut fits = [0.0; STANDINGS];
        let is_foreign = |mention: &&Mention| mention.side != side || mention.standing == Standing::Outside;
        for mention in found.iter().flat_map(|occurrence| &occurrence.mentions).filter(is_foreign) {
            fits[mention.standing as usize] += share * mention.cases[side][case];
        }
        for (standing, (rate, fit)) in standings.into_iter().zip(fits).enumerate() {
            self.add(scope, Name::FilledInSupport, detail!(side, standing, is_overt), rate.sqrt());
            self.add(scope, Name::MentionFitsSlot, detail!(standing, side), fit.min(1.0));
        }
        if let [only] = &found[..]
            && let Some(Mention { standing, cases, .. }) = only.mention(side, case)
        {
            self.push(scope, Name::StandingWithEnding, detail!(only.clauses[0].ending, *standing, side, case), 1.0);
            self.add(scope, Name::HiddenCase, detail!(*standing, side), 1.0 - cases[side][case]);
        }
        self.add(scope, Name::ModifiedInSupport, is_overt.into(), modified);
        if !is_overt {
            let filled = standings.iter().sum::<f32>().max(NEGLIGIBLE);
            self.add_sorts(scope, Name::SupportSort, side, &sorts, 1.0 / filled.sqrt());
        }
    }

    fn of_links_in_support(&mut self, found: &[Occurrence], share: f32) {
        let [mut same, mut conflict] = [[0.0; Link::COUNT]; 2];
        let mut fits = [[[0.0; Link::COUNT]; STANDINGS]; 2];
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
        self.add_each(Name::SameNounInSupport, 0, &same.map(f32::sqrt));
        self.add_each(Name::ConflictInSupport, 0, &conflict);
        for side in 0..2 {
            self.add_each(Name::MentionFacesVacancy, side as u64, &faces[side]);
            for (standing, values) in fits[side].iter().enumerate() {
                self.add_each(Name::MentionFitsBothSlots, detail!(side, standing), &values.map(|sum| sum.min(1.0)));
            }
        }
    }

    fn of_context(&mut self, evidence: &Evidence, share: f32) {
        let (sides, mut context) = (evidence.sides(), [0.0; Link::COUNT]);
        for &word in &evidence.context {
            let first = sides[0].profile().counts(word);
            if first != [0.0; 4] {
                let second = sides[1].profile().counts(word);
                let scale = share / (first.iter().sum::<f32>() + 2.0) / (second.iter().sum::<f32>() + 2.0);
                (0..Link::COUNT).for_each(|link| context[link] += scale * first[link / 4] * second[link % 4]);
            }
        }
        self.add_each(Name::ContextFitsBothSlots, 0, &context.map(|sum| saturate(sum, 0.5)));
    }

    fn of_clauses(&mut self, occurrence: &Occurrence, share: f32) {
        let mut add = |name, detail| self.push(Scope::PAIR, name, detail, share);
        for (side, clause) in occurrence.clauses.iter().enumerate() {
            add(Name::ClauseEnding, detail!(clause.ending, side));
            add(Name::ModifiedNoun, detail!(clause.modified_noun, side));
            add(
                Name::ClauseForm,
                detail!(side, clause.is_main, clause.modality, clause.benefactive, clause.progressive),
            );
            add(Name::ClauseCases, detail!(side, bits(clause.slots.map(|slot| slot.is_some()))));
        }
        let [earlier, later] = &occurrence.clauses;
        let head = |clause: &Clause| clause.head.map(|head| head.index);
        let attachment = match head(earlier) {
            Some(head) if head == later.bunsetsu => 0,
            same if same == head(later) => 1,
            Some(head) if head < later.bunsetsu => 2,
            _ => 3,
        };
        add(Name::Attachment, detail!(attachment, earlier.head.map_or(0, |head| head.dependency as u8)));
        add(Name::EndingAttachment, detail!(earlier.ending, attachment));
        add(Name::Politeness, detail!(earlier.is_polite, later.is_polite));
        add(Name::Comma, occurrence.clauses[0].comma.into());
        add(Name::Distance, occurrence.distance.clamp(-1, 3).cast_unsigned() as u64);
    }

    fn of_subjects(&mut self, occurrence: &Occurrence, share: f32) {
        let mut add = |name, detail| self.push(Scope::PAIR, name, detail, share);
        let [first, second] =
            [0, 1].map(|side| occurrence.mention(side, 0).map_or(0, |subject| subject.standing as u8 + 1));
        let keeps_subject = matches!(occurrence.relation, Some(Relation::Sequence | Relation::Purpose));
        add(Name::Subjects, detail!(first, second, keeps_subject));
        add(Name::EndingValency, detail!(occurrence.clauses[0].ending, first > 0, second > 0));
        let [a, b] = [0, 1].map(|side| {
            occurrence.mention(side, 0).map_or(0, |subject| 1 + u8::from(subject.noun.gist.animacy() > 0.4))
        });
        add(Name::SubjectSorts, detail!(a, b, first, second));
        for mention in
            occurrence.mentions.iter().filter(|mention| !matches!(mention.standing, Standing::Before | Standing::After))
        {
            add(Name::Topics, detail!(mention.standing, mention.side, mention.noun.gist.animacy() > 0.4));
        }
    }
}
