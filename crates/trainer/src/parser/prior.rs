//! The connection costs of JUMAN's own model, which training starts from.
//!
//! They were fitted to newspapers, and know of the imperatives, old forms and final particles that a small treebank
//! hardly shows.

use anyhow::{Context, Result, ensure};
use foldhash::HashMap;
use tsugi_analyze::{Form, analyzer::lexicon::Headword};
use tsugi_store::model::{Model, ModelWriter};

/// Connection costs are kept in steps of this many of MeCab's units.
const STEP: i32 = 200;

/// MeCab's contexts, and the cost of each after each.
pub struct Prior {
    names: String,
    contexts: HashMap<String, u16>,
    count: usize,
    matrix: Vec<i8>,
}

impl Prior {
    pub fn from_sources(ids: &str, matrix: &str) -> Result<Prior> {
        let names: Vec<&str> = ids.lines().filter_map(|line| Some(line.split_once(' ')?.1)).collect();
        ensure!(names.len() <= 1 << 12, "left-id.def has more contexts than a JUMAN lexicon does");
        let mut costs = vec![0; names.len() * names.len()];
        for (number, line) in (1..).zip(matrix.lines()).skip(1) {
            let mut fields = line.split(' ').map(|field| field.parse::<i32>().ok());
            let mut set = || {
                let (right, left, cost) = (fields.next()??, fields.next()??, fields.next()??);
                let at = usize::try_from(right).ok()? * names.len() + usize::try_from(left).ok()?;
                *costs.get_mut(at)? = cost.saturating_add(STEP / 2).div_euclid(STEP).clamp(-127, 127) as i8;
                Some(())
            };
            set().with_context(|| format!("matrix.def:{number}: not two context ids and a cost"))?;
        }
        Prior::new(names.join("\n"), costs)
    }

    pub fn from_model(model: &Model) -> Result<Prior> {
        Prior::new(str::from_utf8(&model.bytes("prior contexts")?)?.into(), model.section("prior costs")?.to_vec())
    }

    fn new(names: String, matrix: Vec<i8>) -> Result<Prior> {
        let count = names.lines().count();
        ensure!(count > 0 && matrix.len() == count * count, "the contexts and their costs do not agree");
        Ok(Prior { contexts: names.lines().map(String::from).zip(0..).collect(), names, count, matrix })
    }

    pub fn write(&self, writer: &mut ModelWriter) {
        writer.add("prior contexts", self.names.as_bytes());
        writer.add("prior costs", &self.matrix);
    }

    /// The context of a word in a form: that of its lemma, else of its tags, else of a common noun.
    pub fn context(&self, word: &Headword, form: Form) -> u16 {
        let tags: [&str; 4] = [word.pos.into(), word.subpos.into(), word.conjugation.into(), form.into()];
        let tags = tags.join(",");
        let mut names = [&word.lemma, &word.standard, "*", "BOS/EOS"].into_iter();
        let found = names.find_map(|name| self.contexts.get(&format!("{tags},{name}")));
        found.or_else(|| self.contexts.get("名詞,普通名詞,*,*,*")).copied().unwrap_or(0)
    }

    /// In MeCab's units.
    pub fn cost(&self, right: u16, left: u16) -> i32 {
        i32::from(self.matrix[usize::from(right) * self.count + usize::from(left)]) * STEP
    }

    /// The mean cost of entering each context.
    pub fn entry_costs(&self) -> Vec<i32> {
        let contexts = || 0..self.count as u16;
        contexts().map(|left| contexts().map(|right| self.cost(right, left)).sum::<i32>() / self.count as i32).collect()
    }
}
