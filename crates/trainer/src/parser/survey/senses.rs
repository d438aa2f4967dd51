//! Which sense a spelling in kana usually has, and how each sense is usually spelled.

use std::collections::BTreeMap;

use compact_str::CompactString;
use foldhash::HashMap;
use tsugi_analyze::{
    Pos,
    analyzer::{
        Script,
        lexicon::{Headword, Origin},
    },
};

use super::{NEXT, Triple, summed};

/// A link, the word at its other end, and whether that is the head.
type Context = (u32, u32, bool);
/// How often a word has a context.
type Count = ((u32, Context), u32);

/// The contexts of every word.
struct Contexts {
    counts: Vec<Count>,
    totals: HashMap<Context, u32>,
    all: f64,
}

impl Contexts {
    fn new(triples: &[(Triple, u32)]) -> Contexts {
        let arcs = triples.iter().filter(|([_, link, _], _)| *link != NEXT);
        let counts = summed(
            arcs.flat_map(|&([a, link, b], count)| [((a, (link, b, true)), count), ((b, (link, a, false)), count)]),
        );
        let totals = summed(counts.iter().map(|&((_, context), count)| (context, count))).into_iter().collect();
        let all = counts.iter().map(|&(_, count)| u64::from(count)).sum::<u64>() as f64;
        Contexts { counts, totals, all }
    }

    fn of(&self, key: u32) -> &[Count] {
        let rest = &self.counts[self.counts.partition_point(|((word, _), _)| *word < key)..];
        &rest[..rest.partition_point(|((word, _), _)| *word == key)]
    }

    fn total(&self, key: u32) -> f64 {
        self.of(key).iter().map(|&(_, count)| f64::from(count)).sum()
    }

    /// Explains the contexts of a kana spelling as a mixture of those of its senses in kanji, by expectation
    /// maximisation. `None` among the senses is any other word.
    fn mixture(&self, kana: u32, senses: &[Option<u32>]) -> Vec<f64> {
        let senses: Vec<_> =
            senses.iter().map(|sense| sense.map_or((&[][..], 0.0), |key| (self.of(key), self.total(key)))).collect();
        // Witten-Bell smoothing towards the contexts of all words.
        let likelihood = |context: Context, &(seen, total): &(&[Count], f64)| {
            let count = seen.binary_search_by_key(&context, |((_, context), _)| *context).map_or(0, |at| seen[at].1);
            let kinds = seen.len().max(1) as f64;
            (f64::from(count) + kinds * f64::from(self.totals[&context]) / self.all) / (total + kinds)
        };
        let observed: Vec<(f64, Vec<f64>)> = (self.of(kana).iter())
            .map(|&((_, context), count)| {
                (count.into(), senses.iter().map(|sense| likelihood(context, sense)).collect())
            })
            .collect();
        let mut shares = vec![1.0; senses.len()];
        for _ in 0..20 {
            let mut counts = vec![0.5; senses.len()];
            for (count, likelihoods) in &observed {
                let total: f64 = likelihoods.iter().zip(&shares).map(|(likelihood, share)| likelihood * share).sum();
                for sense in 0..senses.len() {
                    counts[sense] += count * likelihoods[sense] * shares[sense] / total;
                }
            }
            let total: f64 = counts.iter().sum();
            shares = counts.into_iter().map(|count| count / total).collect();
        }
        shares
    }
}

/// Sets the share of each sense of each lemma in kana, and puts the commonest first.
pub fn share_out(headwords: &mut [Headword], spellings: &HashMap<u32, u64>, triples: &[(Triple, u32)]) {
    const ENOUGH: f64 = 4.0;
    let contexts = Contexts::new(triples);
    let mut homophones: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
    for (index, word) in headwords.iter().enumerate().filter(|(_, word)| word.has_homophones()) {
        homophones.entry(Headword::key_of(&word.lemma, word.pos)).or_default().push(index);
    }
    for (kana, indices) in homophones {
        let mut senses: Vec<Option<u32>> = indices.iter().map(|&index| Some(headwords[index].key())).collect();
        senses.sort_unstable();
        senses.dedup();
        // A spelling that a treebank added is no rival to the senses of the lexicon.
        if senses.len() > 1
            && indices.iter().all(|&index| headwords[index].key() != kana || headwords[index].origin != Origin::Juman)
        {
            senses.retain(|&sense| sense != Some(kana));
        }
        // A lone kana that is taken for a noun is mostly a misread particle, or a piece of some other word.
        let is_lone = headwords[indices[0]].lemma.chars().nth(1).is_none();
        let shares = if is_lone {
            vec![0.0; senses.len()]
        } else if senses.len() == 1 {
            vec![1.0]
        } else {
            senses.retain(|sense| sense.is_some_and(|key| contexts.total(key) >= ENOUGH));
            // なる has few examples in kanji to be explained by, and will keep its kana whichever sense it is.
            let in_kanji: f64 = senses.iter().flatten().map(|&key| contexts.total(key)).sum();
            if contexts.total(kana) < 4.0 * in_kanji || spellings.get(&kana).is_none_or(|&count| count < 100) {
                senses.push(None);
            }
            contexts.mixture(kana, &senses)
        };
        for index in indices {
            let sense = senses.iter().position(|&sense| sense == Some(headwords[index].key()));
            headwords[index].share = sense.map_or(0, |sense| (shares[sense] * 255.0) as u8);
        }
    }
    for senses in headwords.chunk_by_mut(Headword::is_homograph_of) {
        senses.sort_by_key(|sense| u8::MAX - sense.share);
    }
}

/// Gives a sense the spelling that the text prefers, where that is far commoner than JUMAN's.
pub fn respell(headwords: &mut [Headword], spellings: &HashMap<u32, u64>) {
    let count = |spelling: &str, pos| spellings.get(&Headword::key_of(spelling, pos)).copied().unwrap_or(0);
    // The spelling of two senses of one kind, 止める or かた, could be that of neither.
    let mut candidates: HashMap<u32, Option<&Headword>> = HashMap::default();
    for word in headwords.iter().filter(|word| word.irregular.is_empty() && word.origin <= Origin::Derived) {
        if !word.has_homophones() || word.is_usual_sense() {
            let candidate = candidates.entry(Headword::key_of(&word.lemma, word.pos)).or_insert(Some(word));
            *candidate = candidate.filter(|other| other.standard == word.standard);
        }
    }
    let mut commonest: HashMap<(u32, CompactString), (u64, CompactString)> = HashMap::default();
    for word in candidates.into_values().flatten() {
        let found = (count(&word.lemma, word.pos), word.lemma.clone());
        if 2 * found.0 >= if word.is_kana() { 4 } else { 3 } * (count(&word.standard, word.pos) + 2) {
            let best = commonest.entry((word.key(), word.representative_reading.clone())).or_default();
            *best = found.max(best.clone());
        }
    }
    let mut readings: HashMap<u32, CompactString> = HashMap::default();
    for word in headwords.iter().filter(|word| word.lemma == word.standard && word.irregular.is_empty()) {
        let key = Headword::key_of(&format!("{}{}", word.standard, word.subpos as u8), word.pos);
        readings.entry(key).or_insert_with(|| word.representative_reading.clone());
    }
    let mut verbs: BTreeMap<CompactString, Option<CompactString>> = BTreeMap::new();
    for word in headwords.iter_mut() {
        let spelling = commonest.get(&(word.key(), word.representative_reading.clone()));
        word.representative = spelling.map_or(&word.standard, |(_, spelling)| spelling).clone();
        let is_kanji = |character: &char| Script::of(*character) == Script::Kanji;
        let own = count(&word.lemma, word.pos);
        // JUMAN takes 映る for a spelling of 写る, and writers who use both do not.
        let has_own_kanji = word
            .lemma
            .chars()
            .filter(is_kanji)
            .any(|kanji| !word.standard.contains(kanji) && !word.representative.contains(kanji));
        let is_distinct = has_own_kanji && own >= 20 && 3 * own >= count(&word.representative, word.pos);
        // 止める would be read とめる.
        let usual_reading =
            readings.get(&Headword::key_of(&format!("{}{}", word.representative, word.subpos as u8), word.pos));
        let is_misread =
            word.is_kana() && own >= 20 && usual_reading.is_some_and(|reading| *reading != word.representative_reading);
        if (is_distinct || is_misread) && word.irregular.is_empty() {
            word.representative = word.lemma.clone();
        }
        if word.pos == Pos::動詞 && word.lemma == word.standard {
            let known = verbs.entry(word.standard.clone()).or_insert(Some(word.representative.clone()));
            *known = known.take().filter(|known| *known == word.representative);
        }
    }
    for word in headwords {
        if let Some(Some(spelling)) = verbs.get(&word.potential_of) {
            word.potential_of = spelling.clone();
        }
    }
}
