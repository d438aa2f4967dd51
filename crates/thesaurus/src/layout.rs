//! How a thesaurus lies in its model file.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use tsugi_core::Categories;
use tsugi_store::model::ModelWriter;

use crate::{Centroid, Vector};

pub(crate) const KIND: &str = "thesaurus";
pub(crate) const VERSION: u32 = 1;
pub(crate) const NO_CLASS: u16 = u16::MAX;
pub(crate) const SENSE_END: u32 = u32::MAX;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct NounRow {
    pub name: [u32; 2],
    pub definitions: [u32; 2],
    pub categories: u32,
    pub class: u32,
    pub vector: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ClassRow {
    /// The class as a noun, which gives its name and vector.
    pub noun: u32,
    pub parent: u32,
}

/// The slots where a word may be, in the order to try them.
pub(crate) fn probe(word: &str, slots: usize) -> impl Iterator<Item = usize> {
    let home = tsugi_core::hash(word) as u32 as usize;
    (0..slots).map(move |step| (home + step) & (slots - 1))
}

/// A class to write.
#[derive(Clone, Debug, Default)]
pub struct ClassSource {
    /// Its printed name, with the brackets.
    pub name: String,
    /// The position of the next wider class.
    pub parent: Option<usize>,
    /// The categories that its members have.
    pub categories: Categories,
}

/// A noun to write.
#[derive(Clone, Debug, Default)]
pub struct NounSource {
    /// Its representative form.
    pub name: String,
    /// Its JUMAN categories.
    pub categories: Categories,
    /// The position of its narrowest class.
    pub class: Option<usize>,
    /// Its own vector, if it is common enough to have one.
    pub vector: Option<Vector>,
    /// The nouns of each of its definitions. Those that are not written themselves are left out.
    pub definitions: Vec<Vec<String>>,
}

/// The model file of these classes and nouns. A noun with the name of a class stands for that class.
pub fn write(classes: &[ClassSource], nouns: &[NounSource]) -> Vec<u8> {
    let mut nouns = nouns.to_vec();
    let mut centroids = vec![Centroid::default(); classes.len()];
    for noun in &nouns {
        for class in std::iter::successors(noun.class, |&class| classes[class].parent) {
            centroids[class].add(&noun.vector.unwrap_or(Vector::ZERO), 1.0);
        }
    }
    let class_number = |class: Option<usize>| class.map_or(NO_CLASS.into(), |class| class as u32);
    let mut class_rows = Vec::new();
    for (index, class) in classes.iter().enumerate() {
        let noun = nouns.iter().position(|noun| noun.name == class.name).unwrap_or_else(|| {
            nouns.push(NounSource { name: class.name.clone(), ..NounSource::default() });
            nouns.len() - 1
        });
        (nouns[noun].class, nouns[noun].categories) = (Some(index), class.categories);
        class_rows.push(ClassRow { noun: noun as u32, parent: class_number(class.parent) });
    }

    let numbers: HashMap<&str, u32> = nouns.iter().map(|noun| noun.name.as_str()).zip(0..).collect();
    let mut vectors: Vec<Vector> = centroids.iter().map(Centroid::vector).chain([Vector::ZERO]).collect();
    let mut slots = vec![0u32; (nouns.len() * 2).next_power_of_two()];
    let (mut rows, mut names, mut definitions) = (Vec::new(), String::new(), Vec::new());
    for (noun, number) in nouns.iter().zip(1..) {
        let (name_start, definitions_start) = (names.len() as u32, definitions.len() as u32);
        names.push_str(&noun.name);
        for sense in &noun.definitions {
            definitions.extend(sense.iter().filter_map(|word| numbers.get(word.as_str())).chain([&SENSE_END]));
        }
        let vector = if noun.vector.is_some() { vectors.len() } else { noun.class.unwrap_or(classes.len()) };
        vectors.extend(noun.vector);
        rows.push(NounRow {
            name: [name_start, names.len() as u32],
            definitions: [definitions_start, definitions.len() as u32],
            categories: noun.categories.0,
            class: class_number(noun.class),
            vector: vector as u32,
        });
        let free = probe(&noun.name, slots.len()).find(|&slot| slots[slot] == 0).expect("half of the slots are free");
        slots[free] = number;
    }

    let mut model = ModelWriter::new(KIND, VERSION);
    model.add("slots", &slots);
    model.add("nouns", &rows);
    model.add("classes", &class_rows);
    model.add("vectors", &vectors);
    model.add::<u32>("definitions", &definitions);
    model.add("names", names.as_bytes());
    model.finish()
}
