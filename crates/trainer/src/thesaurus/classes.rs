//! Putting nouns into classes, where WordNet, the JUMAN category and the noun's use in text agree.

use anyhow::{Context, Result};
use rayon::prelude::*;
use tsugi_core::{Categories, Category};
use tsugi_thesaurus::{Centroid, ClassSource, NounSource, Vector};

use super::wordnet::WordNet;

/// A class a line: its name, its parent, the categories that a member has, and the synsets that it is under. A class
/// with no synsets is its category.
const TABLE: &str = include_str!("classes.tsv");

/// How much like the members of a class a noun must be used for that sense of it to count as the usual one.
const NEAR: f32 = 0.5;

/// Sets each noun's class, given its synsets, and returns the classes.
pub fn assign(nouns: &mut [NounSource], synsets: &[Vec<u32>], wordnet: &WordNet) -> Result<Vec<ClassSource>> {
    let (classes, roots) = table()?;
    let fits = |noun: &NounSource, class: usize| noun.categories.0 & classes[class].categories.0 != 0;
    let listed: Vec<Vec<usize>> = (nouns.par_iter().zip(synsets))
        .map(|(noun, synsets)| {
            let under = |class: usize| synsets.iter().any(|&synset| wordnet.is_under(synset, &roots[class]));
            (0..classes.len()).filter(|&class| fits(noun, class) && (roots[class].is_empty() || under(class))).collect()
        })
        .collect();
    let mut centroids = vec![Centroid::default(); classes.len()];
    for ((noun, listed), synsets) in nouns.iter().zip(&listed).zip(synsets) {
        let ambiguity = synsets.len().max(1) * noun.categories.iter().count().max(1);
        for &class in listed {
            centroids[class].add(&noun.vector.unwrap_or(Vector::ZERO), 1.0 / ambiguity as f32);
        }
    }
    let centroids: Vec<_> = centroids.iter().map(Centroid::vector).collect();

    for (noun, listed) in nouns.iter_mut().zip(&listed) {
        let likeness = |class: usize| noun.vector.map(|vector| vector.cosine(&centroids[class]));
        let is_plain = noun.categories.iter().count() == 1;
        let belongs = |&class: &usize| match likeness(class) {
            Some(likeness) if is_plain && roots[class].is_empty() => likeness >= NEAR / 2.0,
            Some(likeness) => likeness >= NEAR,
            None => is_plain,
        };
        let members: Vec<_> = listed.iter().copied().filter(belongs).collect();
        let has_narrower = |class| members.iter().any(|&other| classes[other].parent == Some(class));
        let rank = |class: usize| (!roots[class].is_empty(), likeness(class).unwrap_or(0.0));
        let narrowest = members.iter().copied().filter(|&class| !has_narrower(class));
        noun.class = narrowest.max_by(|&a, &b| rank(a).partial_cmp(&rank(b)).expect("a cosine is a number"));
    }
    Ok(classes)
}

fn table() -> Result<(Vec<ClassSource>, Vec<Vec<u32>>)> {
    let (mut classes, mut roots) = (Vec::<ClassSource>::new(), Vec::new());
    for line in TABLE.lines() {
        let mut fields = line.split('\t');
        let [name, parent, categories, synsets] = [(); 4].map(|()| fields.next().unwrap_or_default());
        let categories = categories.split(',').map(str::parse::<Category>).collect::<Result<Categories, _>>();
        classes.push(ClassSource {
            name: format!("〈{name}〉"),
            parent: classes.iter().position(|class| class.name == format!("〈{parent}〉")),
            categories: categories.with_context(|| format!("the class {name}"))?,
        });
        roots.push(synsets.split_terminator(',').map(str::parse).collect::<Result<_, _>>()?);
    }
    Ok((classes, roots))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_table_names_known_categories_and_parents() {
        let (classes, roots) = super::table().unwrap();
        let wine = classes.iter().position(|class| class.name == "〈酒〉").unwrap();
        assert_eq!(classes[classes[wine].parent.unwrap()].name, "〈飲み物〉");
        assert_eq!(roots[wine], [7884567]);
    }
}
