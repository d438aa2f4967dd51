//! The entries of the lexicon, with the classes and features that the tagger's weights belong to.

use std::{cmp::Reverse, hash::Hash};

use compact_str::CompactString;
use foldhash::HashMap;
use tsugi_analyze::{
    Form, Pos, SubPos,
    analyzer::{
        Script, Shape,
        lexicon::{Entry, Headword, Origin},
    },
};

use super::stock::{Stock, Usage};

/// An entry seen this often has connection classes of its own.
const LEXICALISED: usize = 30;
/// The cost of an unknown word in MeCab's units, before training.
const UNKNOWN_PRIOR: i16 = 11000;

/// Numbers keys in the order in which they come.
struct Numbering<K>(HashMap<K, u32>);

impl<K: Hash + Eq> Numbering<K> {
    fn new() -> Self {
        Numbering(HashMap::default())
    }

    fn of(&mut self, key: K) -> u32 {
        let next = self.0.len() as u32;
        *self.0.entry(key).or_insert(next)
    }
}

/// A connection class.
#[derive(Clone, Copy)]
pub struct Class {
    /// Its context in JUMAN's model.
    pub context: u16,
    /// The coarser class that it shares weights with.
    pub group: usize,
}

/// What training knows of an entry.
pub struct Traits {
    /// Its cost in JUMAN's model.
    pub prior: i32,
    /// The weights that add to its cost.
    pub features: [u32; 8],
    /// The document that alone put it in the lexicon. There it counts as unknown, as new words will.
    pub hidden_in: Option<usize>,
}

/// Every entry, and the classes on each side.
pub struct Layout {
    /// The headwords of the unknown words, which follow those of the stock.
    pub stand_ins: Vec<Headword>,
    pub entries: Vec<(CompactString, Entry)>,
    pub traits: Vec<Traits>,
    pub features: usize,
    pub lefts: Vec<Class>,
    pub rights: Vec<Class>,
}

impl Layout {
    pub fn new(stock: &Stock, usages: &HashMap<usize, Usage>) -> Layout {
        let count = |entry: Entry| {
            let forms = usages.get(&entry.headword()).into_iter().flat_map(|usage| &usage.forms);
            forms.filter(|(form, _)| *form == entry.form()).map(|(_, count)| count).sum::<usize>()
        };
        let (mut stand_ins, mut entries) = (Vec::<Headword>::new(), Vec::new());
        for (_, (pos, subpos)) in Shape::entries() {
            let word = Headword { pos, subpos, origin: Origin::Unknown, prior: UNKNOWN_PRIOR, ..Headword::default() };
            let index = stand_ins.iter().position(|other| *other == word).unwrap_or_else(|| {
                stand_ins.push(word);
                stand_ins.len() - 1
            });
            entries.push((CompactString::default(), Entry::new(stock.headwords.len() + index, Form::None)));
        }
        let mut first = 0;
        for senses in stock.headwords.chunk_by(Headword::is_homograph_of) {
            let forms = senses[0].surfaces(&stock.endings).into_iter();
            let forms = forms.map(|(form, surface)| (surface, Entry::new(first, form)));
            entries.extend(forms.filter(|&(_, entry)| is_useful(&senses[0], entry.form()) || count(entry) > 1));
            first += senses.len();
        }
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        let entries = commonest_first(&entries, stock, usages, count);
        let counts: Vec<usize> = entries.iter().map(|&(_, entry)| count(entry)).collect();
        let mut layout =
            Layout { stand_ins, entries, traits: Vec::new(), features: 0, lefts: Vec::new(), rights: Vec::new() };
        let offsets = layout.classify(stock, &counts);
        layout.describe(stock, usages, &offsets);
        layout
    }

    /// Encyclopaedias are full of foreign names. Elsewhere an unknown word in katakana is seldom a person.
    pub fn bias(&self, number: usize) -> i32 {
        let stand_in = (number < Shape::ENTRIES).then(|| Shape::entries().nth(number)).flatten();
        let is_name = stand_in
            .is_some_and(|(shape, (_, subpos))| shape.script == Script::Katakana && subpos != SubPos::普通名詞);
        if is_name { 100 } else { 0 }
    }

    pub fn headword<'a>(&'a self, stock: &'a Stock, entry: Entry) -> &'a Headword {
        let index = entry.headword();
        stock.headwords.get(index).unwrap_or_else(|| &self.stand_ins[index - stock.headwords.len()])
    }

    /// Numbers the classes, the commonest first so that their costs share cache lines. A rare word's left class
    /// ignores its form, so this gives what each entry's cost must make up for.
    fn classify(&mut self, stock: &Stock, counts: &[usize]) -> Vec<i32> {
        let mut order: Vec<usize> = (0..self.entries.len()).collect();
        order.sort_by_key(|&number| Reverse(counts[number]));
        let edge = Class { context: 0, group: 0 };
        let mut sides = [(); 2].map(|()| (Numbering::new(), Numbering::new(), vec![edge]));
        let entry_costs = stock.prior.entry_costs();
        let mut offsets = vec![0; order.len()];
        for (rank, number) in order.into_iter().enumerate() {
            let entry = self.entries[number].1;
            let word = self.headword(stock, entry);
            let own = (counts[number] >= LEXICALISED && rank < 1000).then_some(number);
            let right = stock.prior.context(word, entry.form());
            let keeps_form = own.is_some() || !matches!(word.pos, Pos::動詞 | Pos::形容詞 | Pos::接尾辞 | Pos::助動詞);
            let left = if keeps_form { right } else { stock.prior.context(word, word.dictionary_form()) };
            offsets[number] = entry_costs[usize::from(right)] - entry_costs[usize::from(left)];
            let tags = (word.pos, word.subpos);
            let keys = [(left, Form::None), (right, entry.form())];
            let [left, right] = [0, 1].map(|side| {
                let ((classes, groups, list), (context, form)) = (&mut sides[side], keys[side]);
                let class = classes.of((context, tags, own)) as usize + 1;
                if class == list.len() {
                    list.push(Class { context, group: groups.of((tags, form)) as usize + 1 });
                }
                class as u16
            });
            (self.entries[number].1.left, self.entries[number].1.right) = (left, right);
        }
        [self.lefts, self.rights] = sides.map(|(.., list)| list);
        offsets
    }

    fn describe(&mut self, stock: &Stock, usages: &HashMap<usize, Usage>, offsets: &[i32]) {
        let mut features = Numbering::new();
        let mut shapes = Shape::entries().map(|(shape, _)| shape);
        let mut sense_frequencies: HashMap<u32, u8> = HashMap::default();
        for word in &stock.headwords {
            let frequency = sense_frequencies.entry(word.key()).or_default();
            *frequency =
                (*frequency).max(if word.has_homophones() && word.lemma != word.standard { 0 } else { word.frequency });
        }
        let mut traits = Vec::new();
        for (number, (surface, entry)) in self.entries.iter().enumerate() {
            let word = self.headword(stock, *entry);
            let (tag, origin) = (word.pos as usize * 64 + word.subpos as usize, word.origin as usize);
            let keys = if let Some(Shape { script, length, opens, closes }) = shapes.next() {
                let (script, edges) = (script as usize, usize::from(opens) * 2 + usize::from(closes));
                [
                    [0, number, 0],
                    [1, script, 0],
                    [2, script, tag],
                    [3, script, length],
                    [4, script, edges],
                    [5, script * 4 + edges, length],
                    [13, script * 4 + edges, tag],
                    [14, 0, 0],
                ]
            } else {
                let script = |character: Option<char>| character.map_or(0, |character| Script::of(character) as usize);
                let senses: Vec<_> = stock.headwords[entry.headword()..]
                    .iter()
                    .take_while(|sense| sense.is_homograph_of(word))
                    .collect();
                let look = (script(word.lemma.chars().next()) * 8 + script(surface.chars().next_back())) * 8
                    + surface.chars().count().min(7);
                [
                    [0, number, 0],
                    [6, entry.headword(), 0],
                    [7, tag, entry.form() as usize],
                    [8, origin, look],
                    [9, origin * 1024 + tag, look],
                    [10, origin, word.prior.max(0) as usize / 1000],
                    [11, origin * 8 + look / 64, word.frequency.into()],
                    [
                        12,
                        usize::from(word.has_homophones()) * 16 + word.pos as usize,
                        senses.iter().map(|sense| sense_frequencies[&sense.key()]).max().unwrap_or(0).into(),
                    ],
                ]
            };
            let only_document = usages.get(&entry.headword()).and_then(|usage| usage.only_document);
            traits.push(Traits {
                prior: i32::from(word.prior) + offsets[number],
                features: keys.map(|key| features.of(key)),
                hidden_in: only_document.filter(|_| word.origin == Origin::Treebank),
            });
        }
        (self.traits, self.features) = (traits, features.0.len());
    }
}

/// Orders surfaces by a guess at how often the tagger meets them, so that the common ones share the cache.
fn commonest_first(
    entries: &[(CompactString, Entry)],
    stock: &Stock,
    usages: &HashMap<usize, Usage>,
    count: impl Fn(Entry) -> usize,
) -> Vec<(CompactString, Entry)> {
    let mut forms = [0; 256];
    for &(form, count) in usages.values().flat_map(|usage| &usage.forms) {
        forms[form as usize] += count;
    }
    let weight = |&(_, entry): &(_, Entry)| {
        let Some(word) = stock.headwords.get(entry.headword()) else { return usize::MAX };
        let share = if entry.form() == Form::None { 1 << 16 } else { forms[entry.form() as usize].min(1 << 14) };
        (count(entry) << 21) + (share << word.frequency.min(31))
    };
    let mut surfaces: Vec<_> = entries.chunk_by(|a, b| a.0 == b.0).collect();
    // The rare ones stay in alphabetical order, which compresses well.
    surfaces
        .sort_by_cached_key(|same| Reverse(same.iter().map(weight).max().map(|weight| (weight >> 20).checked_ilog2())));
    surfaces.concat()
}

/// A verb's bare stem would match nearly everywhere, and an adjective's dialect and clipped forms hardly anywhere:
/// those are read as a stem and a copula.
fn is_useful(word: &Headword, form: Form) -> bool {
    let name: &str = form.into();
    let is_verb = word.pos == Pos::動詞 || word.subpos == SubPos::動詞性接尾辞;
    let is_rare = name.starts_with("ヤ列")
        || name.contains("省略推量")
        || name.contains("タ系推量")
        || (name.contains("ル列") || name.contains("ス列"))
            && (name.contains("タリ") || name.contains("条件") || name.contains("命令"));
    !(is_verb && form == Form::語幹 || word.pos == Pos::形容詞 && is_rare)
}
