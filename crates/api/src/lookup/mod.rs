//! Look-ups of whatever a person types.
//!
//! A dictionary form goes straight to the knowledge base. Anything else is analysed, and is answered from the nearest
//! events that have entries. Each [`Hit`] says which event that was.
//!
//! ```
//! use tsugi_api::{Toolkit, lookup::{Options, Searcher}};
//! let toolkit = Toolkit::open("../store/tests/data/format-1.tsugi")?;
//! let mut searcher = Searcher::new(&toolkit)?;
//! let hits = searcher.lookup("切手を貼りました", &Options::default())?;
//! assert_eq!(hits[0].entry.second()?.to_string(), "ポストに入れる");
//! # Ok::<(), anyhow::Error>(())
//! ```

mod analogy;
mod backoff;
mod highlight;
mod neighbours;
mod options;
mod print;
mod query;
mod sketch;
mod suggest;
mod table;

use anyhow::{Result, ensure};
use compact_str::CompactString;
use serde::Serialize;
use tsugi_core::Event;
use tsugi_store::{Entries, EntryRef, KnowledgeBase};

pub(crate) use self::backoff::Backoff;
use self::options::Side;
pub use self::{
    highlight::{Mark, Piece},
    options::{Options, Role, Sort},
    print::{Format, Printer, Tally},
    sketch::{Clause, Legend, Sketch, Slot},
};
use crate::Toolkit;

/// The longest query, in bytes.
///
/// ```
/// assert!("薬を飲む".len() < tsugi_api::lookup::LONGEST_QUERY);
/// ```
pub const LONGEST_QUERY: usize = 1 << 16;

/// Further events are consulted until there are this many entries.
const ENOUGH: usize = 3;

/// How the event that answers relates to the query, from the nearest to the farthest.
///
/// ```
/// use tsugi_api::lookup::Match;
/// assert!(Match::Form < Match::Predicate);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Match {
    /// It is the query.
    Exact,
    /// It is the query's dictionary form: 薬を飲む for くすりをのみました.
    Form,
    /// It lacks some arguments: 薬を飲む for 水で薬を飲む.
    FewerArguments,
    /// It has the head of a compound noun: 薬を飲む for 風邪薬を飲む.
    HeadNoun,
    /// It says the same in other words: 電話する for 電話をする.
    Paraphrase,
    /// It has further arguments: 切手を貼る for 貼る.
    MoreArguments,
    /// It has the noun's class: 〈飲み物〉を注ぐ for 麦茶を注ぐ.
    Class,
    /// It has a noun that is used as the query's is: 汽車に乗る for 新幹線に乗る.
    SimilarNoun,
    /// It is the predicate alone: 叱られる for 親に叱られる.
    Predicate,
}

/// An entry that answers a query.
///
/// ```
/// # use tsugi_api::{Toolkit, lookup::{Match, Options, Searcher}};
/// # let toolkit = Toolkit::open("../store/tests/data/format-1.tsugi")?;
/// # let mut searcher = Searcher::new(&toolkit)?;
/// let hit = &searcher.lookup("のりで切手を貼った", &Options::default())?[0];
/// assert_eq!((hit.how, &*hit.matched), (Match::FewerArguments, "切手を貼る"));
/// # Ok::<(), anyhow::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Hit<'t> {
    /// The entry.
    pub entry: EntryRef<'t>,
    /// How `matched` relates to the query.
    pub how: Match,
    /// The event, pair or noun that has the entry. Empty for an exact match.
    pub matched: CompactString,
}

/// Answers queries. It holds the buffers of one thread, and opens the analyser only when a query needs it.
///
/// ```
/// # let toolkit = tsugi_api::Toolkit::default();
/// assert!(tsugi_api::lookup::Searcher::new(&toolkit).is_ok());
/// ```
pub struct Searcher<'t> {
    toolkit: &'t Toolkit,
    kb: &'t KnowledgeBase,
    backoff: Option<Box<Backoff<'t>>>,
    hits: Vec<Hit<'t>>,
}

impl<'t> Searcher<'t> {
    /// A searcher of the toolkit's knowledge base. [`Searcher`] has an example.
    pub fn new(toolkit: &'t Toolkit) -> Result<Searcher<'t>> {
        Ok(Searcher { toolkit, kb: toolkit.knowledge_base()?, backoff: None, hits: Vec::new() })
    }

    /// The entries that answer a query, best first.
    ///
    /// ```
    /// # use tsugi_api::{Toolkit, lookup::{Options, Role, Searcher}};
    /// # let toolkit = Toolkit::open("../store/tests/data/format-1.tsugi")?;
    /// # let mut searcher = Searcher::new(&toolkit)?;
    /// let hits = searcher.lookup("傘を差す", &Options { role: Role::Before, ..Options::default() })?;
    /// assert_eq!(hits[0].entry.first()?.to_string(), "雨が降る");
    /// # Ok::<(), anyhow::Error>(())
    /// ```
    pub fn lookup(&mut self, query: &str, options: &Options) -> Result<&[Hit<'t>]> {
        let query = checked(query)?;
        self.hits.clear();
        match &options.role {
            Role::After => self.find_event(query, Side::First, options)?,
            Role::Before => self.find_event(query, Side::Second, options)?,
            Role::Then(second) => self.find_pair(query, checked(second)?, options)?,
            Role::Noun => self.find_noun(query, options)?,
        }
        options.rank(&mut self.hits);
        Ok(&self.hits)
    }

    /// The event that a query is taken for, if it has a predicate.
    ///
    /// ```
    /// # let toolkit = tsugi_api::Toolkit::default();
    /// # let mut searcher = tsugi_api::lookup::Searcher::new(&toolkit)?;
    /// assert_eq!(searcher.event("薬を飲みました")?.unwrap().to_string(), "薬を飲む");
    /// # Ok::<(), anyhow::Error>(())
    /// ```
    pub fn event(&mut self, query: &str) -> Result<Option<Event>> {
        Ok(self.backoff()?.reader.event(checked(query)?).map(|predicate| predicate.event()))
    }

    fn backoff(&mut self) -> Result<&mut Backoff<'t>> {
        Ok(match &mut self.backoff {
            Some(backoff) => backoff,
            unopened => unopened.insert(Box::new(Backoff::new(self.toolkit)?)),
        })
    }

    fn find_event(&mut self, query: &str, side: Side, options: &Options) -> Result<()> {
        self.add(side.entries(self.kb, query)?, Match::Exact, "", options)?;
        if !self.hits.is_empty() || options.exact {
            return Ok(());
        }
        let Some(query) = self.backoff()?.query(query) else { return Ok(()) };
        let stand_ins = self.backoff()?.stand_ins(&query, side, Match::Class)?;
        // What is known of the event itself may all be filtered out, and then no likeness should stand in for it.
        let is_known = stand_ins.iter().any(|(how, _)| *how <= Match::Paraphrase);
        for (how, event) in stand_ins {
            self.add(side.entries(self.kb, &event)?, how, &event, options)?;
            // Another spelling gets the very answer that the dictionary form gets.
            if self.hits.len() >= if how == Match::Form { 1 } else { ENOUGH } {
                return Ok(());
            }
        }
        if self.hits.is_empty() && !is_known {
            self.hits = self.backoff()?.analogies(&query, side, options)?;
        }
        Ok(())
    }

    fn find_pair(&mut self, first: &str, second: &str, options: &Options) -> Result<()> {
        let hit = match self.kb.pair(first, second)? {
            Some(entry) => Some(Hit { entry, how: Match::Exact, matched: CompactString::default() }),
            None if options.exact => None,
            None => self.backoff()?.pair(first, second)?,
        };
        self.hits.extend(hit.filter(|hit| options.keeps(&hit.entry)));
        Ok(())
    }

    fn find_noun(&mut self, query: &str, options: &Options) -> Result<()> {
        self.add(self.kb.with_noun(query)?, Match::Exact, "", options)?;
        if !self.hits.is_empty() || options.exact {
            return Ok(());
        }
        for (how, noun) in self.backoff()?.nouns(query) {
            if self.hits.is_empty() {
                self.add(self.kb.with_noun(&noun)?, how, &noun, options)?;
            }
        }
        Ok(())
    }

    /// Adds those entries of a list that may be among the results.
    fn add(&mut self, entries: Entries<'t>, how: Match, matched: &str, options: &Options) -> Result<()> {
        let earlier = self.hits.len();
        // A list comes by score, so its first few are its best.
        let wanted = if options.sort == Sort::Score { options.most().max(ENOUGH) } else { usize::MAX };
        for entry in entries {
            let entry = entry?;
            let is_new = || self.hits[..earlier].iter().all(|hit| hit.entry.number != entry.number);
            if options.keeps(&entry) && is_new() {
                self.hits.push(Hit { entry, how, matched: matched.into() });
                if self.hits.len() - earlier == wanted {
                    break;
                }
            }
        }
        Ok(())
    }
}

/// A query without its padding.
pub(crate) fn checked(query: &str) -> Result<&str> {
    ensure!(query.len() <= LONGEST_QUERY, "the text is longer than the limit of {} KiB", LONGEST_QUERY >> 10);
    Ok(query.trim())
}
