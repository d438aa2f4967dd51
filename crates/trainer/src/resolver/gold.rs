//! The right answers that relevance tags give, as Kyoto University's scorer reads them.

use std::collections::{BTreeMap, BTreeSet};

use tsugi_analyze::{BasePhrase, Rel, Sentence};
use tsugi_resolve::{Exophor, FIRST, NOTHING, Passage, ROLES, Role};

/// What a tag points to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Node {
    Phrase(usize),
    /// An exophor's position, and its number: 不特定:人1 is one person wherever it stands.
    Exophor(usize, String),
}

impl Node {
    fn position(&self) -> usize {
        match *self {
            Node::Phrase(position) | Node::Exophor(position, _) => position,
        }
    }
}

/// The right answers for one role of one phrase.
#[derive(Clone, Debug, Default)]
pub struct Truth {
    /// The first antecedent that was tagged without reservation. If there is one, leaving the role empty is wrong.
    pub required: Option<usize>,
    /// Every answer that counts as right: any mention of a tagged entity.
    pub accepted: Vec<usize>,
    /// The answers that training rewards; none where the role is not to be learned from.
    pub taught: Vec<usize>,
}

/// The coreference chains of a passage.
#[derive(Default)]
struct Entities {
    numbers: BTreeMap<Node, usize>,
    members: Vec<Vec<Node>>,
    /// Pairs that are nearly the same (≒), as a group and its member are.
    alike: Vec<[Node; 2]>,
}

impl Entities {
    fn number(&mut self, node: &Node) -> usize {
        *self.numbers.entry(node.clone()).or_insert_with(|| {
            self.members.push(vec![node.clone()]);
            self.members.len() - 1
        })
    }

    fn join(&mut self, first: &Node, second: &Node) {
        let (kept, merged) = (self.number(first), self.number(second));
        let moved = std::mem::take(&mut self.members[merged]);
        self.numbers.extend(moved.iter().map(|node| (node.clone(), kept)));
        self.members[kept].extend(moved);
    }

    fn same<'a>(&'a self, node: &'a Node) -> &'a [Node] {
        self.numbers.get(node).map_or(std::slice::from_ref(node), |&number| &self.members[number])
    }

    /// The mentions of a node's entity, and of those nearly the same.
    fn loosely(&self, node: &Node) -> BTreeSet<usize> {
        let same = self.same(node);
        let pairs = self.alike.iter().flat_map(|[a, b]| [(a, b), (b, a)]);
        let near = pairs.filter(|(own, _)| matches!(own, Node::Phrase(_)) && same.contains(own));
        near.flat_map(|(_, other)| self.same(other)).chain(same).map(Node::position).collect()
    }
}

/// The truth about each role of each phrase of a passage. Tags that point outside it are left out.
pub fn truths(sentences: &[Sentence], passage: &Passage) -> Vec<[Truth; ROLES]> {
    let tagged = || tagged(sentences);
    let target = |anaphor, rel| target(sentences, passage, anaphor, rel);
    let mut entities = Entities::default();
    for (anaphor, phrase) in tagged() {
        for rel in phrase.rels.iter().filter(|rel| rel.kind.starts_with('=') && !matches!(&*rel.mode, "OR" | "？")) {
            match target(anaphor, rel) {
                Some(other) if rel.kind.ends_with('≒') => entities.alike.push([Node::Phrase(anaphor), other]),
                Some(other) => entities.join(&Node::Phrase(anaphor), &other),
                None => {}
            }
        }
    }
    let mut truths = vec![<[Truth; ROLES]>::default(); passage.phrases.len()];
    for (anaphor, phrase) in tagged() {
        let end = passage.sentences[passage.phrases[anaphor].sentence].end;
        let in_reach = |position: &usize| *position != anaphor && *position < end;
        for &role in &Role::ALL[..Role::Coreference as usize] {
            // なし makes the tags before it optional, and the scorer then wants no answer.
            let optional = phrase.rels.iter().rposition(|rel| rel.kind == role.name() && rel.target == "なし");
            let (mut firm, mut named, mut mentions) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
            for rel in phrase.rels[optional.unwrap_or(0)..].iter().filter(|rel| counts_as(&rel.kind, role)) {
                let Some(node) = target(anaphor, rel) else { continue };
                firm.extend((rel.kind == role.name()).then_some(node.position()).filter(in_reach));
                match node {
                    Node::Phrase(_) => named.extend(entities.loosely(&node)),
                    // 私 is accepted for the author, but teaching it would split the author's probability.
                    Node::Exophor(position, _) => {
                        named.insert(position);
                        mentions.extend(entities.same(&node).iter().map(Node::position));
                    }
                }
            }
            let accepted = named.union(&mentions).copied().filter(in_reach).collect();
            let named: Vec<_> = named.into_iter().filter(in_reach).collect();
            let adjoining: Vec<_> = named.iter().copied().filter(|&other| passage.adjoin(anaphor, other)).collect();
            let taught = [adjoining, named].into_iter().find(|list| !list.is_empty()).unwrap_or_else(|| vec![NOTHING]);
            truths[anaphor][role as usize] = Truth { required: firm.first().copied(), accepted, taught };
        }
        let node = Node::Phrase(anaphor);
        let earlier = |position: &usize| *position < anaphor;
        let same: Vec<_> = entities.same(&node).iter().map(Node::position).filter(earlier).collect();
        let accepted: Vec<_> = entities.loosely(&node).into_iter().filter(earlier).collect();
        let mut taught = if same.is_empty() { accepted.clone() } else { same.clone() };
        if taught.is_empty() {
            taught.push(NOTHING);
        }
        truths[anaphor][Role::Coreference as usize] = Truth { required: same.iter().max().copied(), accepted, taught };
    }
    truths
}

/// A tag of a kind that the resolver never writes. Learning these too teaches what a phrase is when it is no argument.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Aside {
    pub anaphor: usize,
    pub antecedent: usize,
    /// The number of its kind, among the scores that follow the roles'.
    pub kind: usize,
}

/// The asides of a passage, in order.
pub fn asides(sentences: &[Sentence], passage: &Passage) -> Vec<Aside> {
    let mut asides = Vec::new();
    for (anaphor, phrase) in tagged(sentences) {
        for rel in &phrase.rels {
            let kind = match &*rel.kind {
                "修飾" => 0,
                "外の関係" => 1,
                "トイウ" => 2,
                "時間" => 3,
                "ノ？" => 4,
                "=構" | "=構≒" => 5,
                "=≒" => 6,
                kind if Role::ALL.iter().any(|&role| counts_as(kind, role)) => continue,
                _ => 7,
            };
            asides.extend(target(sentences, passage, anaphor, rel).map(|node| Aside {
                anaphor,
                antecedent: node.position(),
                kind,
            }));
        }
    }
    asides.sort_unstable();
    asides.dedup();
    asides
}

fn tagged(sentences: &[Sentence]) -> impl Iterator<Item = (usize, &BasePhrase)> {
    (FIRST..).zip(sentences.iter().flat_map(|sentence| &sentence.phrases))
}

fn target(sentences: &[Sentence], passage: &Passage, anaphor: usize, rel: &Rel) -> Option<Node> {
    let Some(place) = &rel.phrase else { return exophor(&rel.target, anaphor) };
    let own = passage.phrases[anaphor].sentence;
    let named = |sentence: &Sentence| sentence.id == place.sentence;
    let number =
        if place.sentence.is_empty() || named(&sentences[own]) { own } else { sentences.iter().position(named)? };
    passage.sentences[number].clone().nth(place.index).map(Node::Phrase)
}

fn counts_as(kind: &str, role: Role) -> bool {
    let kind = kind.trim_end_matches('≒');
    kind == role.name() || matches!((kind, role), ("判ガ", Role::Ga) | ("ノ？", Role::Bridging))
}

fn exophor(target: &str, anaphor: usize) -> Option<Node> {
    let name = target.trim_end_matches(char::is_numeric);
    let exophor = *Exophor::ALL.iter().find(|exophor| exophor.name() == name)?;
    let number = match (exophor, &target[name.len()..]) {
        (Exophor::Author | Exophor::Reader, _) => String::new(),
        (_, "") => format!("at {anaphor}"),
        (_, number) => tsugi_core::normalize(number).into(),
    };
    Some(Node::Exophor(exophor.phrase(), number))
}
