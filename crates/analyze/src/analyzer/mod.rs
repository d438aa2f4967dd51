//! Text to words, phrases and dependencies.
//!
//! [`Analyzer`] and [`Worker`] are all that parsing needs. The public modules are the parts that training shares.

mod chars;
pub mod chunker;
mod dictionary;
mod imported;
pub mod lattice;
pub mod lexicon;
pub mod network;
pub mod parser;
pub mod phrases;
pub mod preferences;
pub mod register;
mod senses;
mod token;
mod unit;
mod unknown;
mod words;

use anyhow::Result;
use fearless_simd::{Level, dispatch};
use tsugi_core::hash;
use tsugi_store::model::{Model, Section};

pub use self::{
    chars::{Chars, Script},
    token::{CLUSTERS, Token, WORDS},
    unit::Unit,
    unknown::Shape,
    words::Words,
};
use self::{
    lattice::{Lattice, Step, Tables},
    lexicon::{Entry, Lexicon},
    network::{Network, NetworkJudge},
    parser::Parser,
    phrases::PhraseParser,
    preferences::Preferences,
};
use crate::Sentence;

/// The kind of model that an analyser reads.
pub const KIND: &str = "parser";
/// The version of that model's layout and features.
pub const VERSION: u32 = 2;

/// The lexicon, tagger and parser. It is cheap to clone, and threads share it.
///
/// ```no_run
/// use tsugi_analyze::{Sentence, analyzer::Analyzer};
/// use tsugi_store::{Bytes, model::Model};
/// let model = Model::new(Bytes::open("parser.model".as_ref())?)?;
/// let mut worker = Analyzer::new(&model)?.with_dictionary("ググる,動詞")?.worker();
/// let mut sentence = Sentence::default();
/// worker.parse("意味をググった。", &mut sentence);
/// assert_eq!(sentence.words[2].lemma, "ググる");
/// # anyhow::Ok(())
/// ```
#[derive(Clone)]
pub struct Analyzer {
    fingerprint: u64,
    lexicon: Lexicon,
    user: Option<Lexicon>,
    tables: Tables,
    preferences: Preferences,
    register: Section<i16>,
    chunker: Network<{ chunker::WIDTH }>,
    parser: Network<{ parser::WIDTH }>,
    phrases: Network<{ phrases::WIDTH }>,
}

impl Analyzer {
    /// Reads a `parser` model in place.
    pub fn new(model: &Model) -> Result<Analyzer> {
        model.require(KIND, VERSION)?;
        Ok(Analyzer {
            fingerprint: model.fingerprint(),
            lexicon: Lexicon::new(model)?,
            user: None,
            tables: Tables::new(model)?,
            preferences: Preferences::new(model)?,
            register: model.section("register")?,
            chunker: Network::new(model, "chunker")?,
            parser: Network::new(model, "parser")?,
            phrases: Network::new(model, "phrases")?,
        })
    }

    /// Uses a user dictionary, given as CSV text. An error names the line.
    pub fn with_dictionary(self, csv: &str) -> Result<Analyzer> {
        let user = dictionary::compile(csv, &self.lexicon)?;
        if user.entries.is_empty() {
            return Ok(self);
        }
        let fingerprint = hash([&self.fingerprint.to_le_bytes(), csv.as_bytes()].concat());
        Ok(Analyzer { user: Some(user), fingerprint, ..self })
    }

    /// A number that differs whenever the model or the user dictionary does.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// The buffers for one thread.
    pub fn worker(&self) -> Worker {
        Worker {
            analyzer: self.clone(),
            level: Level::new(),
            chars: Chars::default(),
            lattice: Lattice::default(),
            path: Vec::new(),
            words: Words::default(),
            parser: Parser::default(),
            phrase_parser: PhraseParser::default(),
            chunk_judge: NetworkJudge::new(self.chunker.clone()),
            head_judge: NetworkJudge::new(self.parser.clone()),
            phrase_judge: NetworkJudge::new(self.phrases.clone()),
        }
    }

    /// An entry by its number on a path, with the lexicon that holds it.
    fn entry(&self, number: usize) -> (&Lexicon, Entry) {
        match (&self.user, number.checked_sub(self.lexicon.entries.len())) {
            (Some(user), Some(number)) => (user, user.entries[number]),
            _ => (&self.lexicon, self.lexicon.entries[number]),
        }
    }
}

/// An analyser with the buffers of one thread. [`Analyzer`] has an example.
pub struct Worker {
    analyzer: Analyzer,
    level: Level,
    chars: Chars,
    lattice: Lattice,
    path: Vec<Step>,
    words: Words,
    parser: Parser,
    phrase_parser: PhraseParser,
    chunk_judge: NetworkJudge<{ chunker::WIDTH }>,
    head_judge: NetworkJudge<{ parser::WIDTH }>,
    phrase_judge: NetworkJudge<{ phrases::WIDTH }>,
}

impl Worker {
    /// Parses one sentence into `sentence`, replacing all that it held but its id.
    pub fn parse(&mut self, text: &str, sentence: &mut Sentence) {
        let Analyzer { lexicon, user, tables, .. } = &self.analyzer;
        text.clone_into(&mut sentence.text);
        self.chars.read(text);
        self.lattice.search(&self.chars, lexicon, user.as_ref(), tables, &mut self.path);
        self.words.fill(&self.analyzer, &self.chars, &self.path, sentence);
        dispatch!(self.level, _ => self.attach(sentence));
        senses::decide(&self.analyzer, &self.words.ambiguous, &self.parser.units, sentence);
    }

    /// The networks, inlined so that each level of vector instructions has its own copy.
    #[inline(always)]
    fn attach(&mut self, sentence: &mut Sentence) {
        let tokens = &self.words.tokens;
        let register = register::level(&self.analyzer.register, tokens);
        chunker::chunk(tokens, register, &mut self.chunk_judge, sentence);
        self.parser.attach(tokens, register, &self.analyzer.preferences, &mut self.head_judge, sentence);
        self.phrase_parser.attach(tokens, &mut self.phrase_judge, sentence);
    }

    /// The words of the last sentence, as the networks saw them.
    pub fn tokens(&self) -> &[Token] {
        &self.words.tokens
    }

    /// The bunsetsu of the last sentence, as the parser saw them.
    pub fn units(&self) -> &[Unit] {
        &self.parser.units
    }
}
