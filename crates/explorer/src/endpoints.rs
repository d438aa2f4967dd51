//! The JSON API. `docs/explorer.md` describes it.

use std::{ops::RangeInclusive, sync::Arc};

use anyhow::Result;
use axum::{
    Json, Router,
    extract::{
        Query, State,
        rejection::{JsonRejection, QueryRejection},
    },
    http::StatusCode,
    routing::{MethodRouter, get, post},
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tsugi_api::{
    Toolkit,
    core::{Entry, Relation},
    describe, input,
    lookup::{Clause, Options, Role, Searcher, Sketch, Sort},
    parse, resolve,
    score::Scorer,
    store::JsonLine,
};

use crate::{failure::Failure, overview};

/// The most entries, frames or nouns of a slot in one answer.
const MOST: usize = 1000;
/// The most support sentences of an entry.
const MOST_EXAMPLES: usize = 20;

type Answer = Result<Value, Failure>;
type Endpoint<P> = fn(&Toolkit, P) -> Answer;

pub fn router(toolkit: Toolkit) -> Router {
    Router::new()
        .route("/api/overview", by_query(summarise))
        .route("/api/complete", by_query(complete))
        .route("/api/lookup", by_query(lookup))
        .route("/api/entry", by_query(entry))
        .route("/api/frames", by_query(frames))
        .route("/api/score", by_query(score))
        .route("/api/analyze", by_body(analyze))
        .with_state(Arc::new(toolkit))
}

fn by_query<P: DeserializeOwned + Send + 'static>(endpoint: Endpoint<P>) -> MethodRouter<Arc<Toolkit>> {
    get(async move |State(toolkit), query: Result<Query<P>, QueryRejection>| run(endpoint, toolkit, query?.0).await)
}

fn by_body<P: DeserializeOwned + Send + 'static>(endpoint: Endpoint<P>) -> MethodRouter<Arc<Toolkit>> {
    post(async move |State(toolkit), body: Result<Json<P>, JsonRejection>| run(endpoint, toolkit, body?.0).await)
}

async fn run<P: Send + 'static>(
    endpoint: Endpoint<P>,
    toolkit: Arc<Toolkit>,
    parameters: P,
) -> Result<Json<Value>, Failure> {
    let answer = tokio::task::spawn_blocking(move || endpoint(&toolkit, parameters)).await;
    answer.map_err(anyhow::Error::from)?.map(Json)
}

/// A number that is within its limits, or the default.
fn within(name: &str, given: Option<usize>, default: usize, limits: RangeInclusive<usize>) -> Result<usize, Failure> {
    let refusal =
        || Failure(StatusCode::BAD_REQUEST, format!("{name} must be from {} to {}", limits.start(), limits.end()));
    Some(given.unwrap_or(default)).filter(|number| limits.contains(number)).ok_or_else(refusal)
}

/// An entry's record, with its sketch.
fn record(entry: &Entry) -> Result<Value> {
    let mut line = Vec::new();
    JsonLine::new(&mut line).entry(entry, usize::MAX).field("sketch", Sketch::new(entry)).end();
    Ok(serde_json::from_slice(&line)?)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Nothing {}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Prefix {
    q: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Search {
    q: String,
    #[serde(default)]
    role: Role,
    relation: Option<Relation>,
    #[serde(default)]
    shared_only: bool,
    #[serde(default)]
    exact: bool,
    #[serde(default)]
    sort: Sort,
    limit: Option<usize>,
    examples: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Pair {
    first: String,
    second: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Word {
    q: String,
    limit: Option<usize>,
    nouns: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Text {
    text: String,
}

fn summarise(toolkit: &Toolkit, _: Nothing) -> Answer {
    let kb = toolkit.knowledge_base()?;
    let meta = kb.meta()?;
    let mut summary = json!(meta.contents);
    summary["sentences"] = meta.sentences.into();
    summary["events"] = overview::starting_points(kb)?.into();
    Ok(summary)
}

fn complete(toolkit: &Toolkit, Prefix { q }: Prefix) -> Answer {
    Ok(json!({ "events": overview::completions(toolkit.knowledge_base()?, &q)? }))
}

fn lookup(toolkit: &Toolkit, search: Search) -> Answer {
    let Search { q, role, relation, shared_only, exact, sort, limit, examples } = search;
    let limit = within("limit", limit, Options::default().limit, 1..=MOST)?;
    let examples = within("examples", examples, 0, 0..=MOST_EXAMPLES)?;
    let mut searcher = Searcher::new(toolkit)?;
    let mut entries = Vec::new();
    let options = Options { role, relation, shared_only, exact, sort, limit };
    for hit in searcher.lookup(&q, &options)? {
        let mut entry = record(&hit.entry.to_entry(examples)?)?;
        entry["match"] = json!(hit.how);
        entry["matched"] = if hit.matched.is_empty() { q.trim() } else { &hit.matched }.into();
        entries.push(entry);
    }
    let suggestions = if entries.is_empty() { searcher.suggest(&q, &options.role)? } else { Vec::new() };
    let event = searcher.event(&q)?.as_ref().map(Clause::from);
    Ok(json!({ "event": event, "entries": entries, "suggestions": suggestions }))
}

fn entry(toolkit: &Toolkit, Pair { first, second }: Pair) -> Answer {
    let Some(entry) = toolkit.knowledge_base()?.pair(&first, &second)? else {
        return Err(Failure(StatusCode::NOT_FOUND, "there is no entry of these two events".into()));
    };
    let (entry, mut searcher) = (entry.to_entry(MOST_EXAMPLES)?, Searcher::new(toolkit)?);
    let sentences = entry.examples.iter().map(|example| searcher.highlight(&entry, &example.text));
    Ok(json!({ "entry": record(&entry)?, "sentences": sentences.collect::<Result<Vec<_>>>()? }))
}

fn frames(toolkit: &Toolkit, Word { q, limit, nouns }: Word) -> Answer {
    let (limit, nouns) = (within("limit", limit, 10, 1..=MOST)?, within("nouns", nouns, 10, 1..=MOST)?);
    let Some(mut found) = describe::frames(toolkit, &q)? else {
        return Ok(json!({ "word": q, "backoff": false, "frames": [] }));
    };
    found.frames.truncate(limit);
    found.frames.iter_mut().flat_map(|frame| &mut frame.slots).for_each(|slot| slot.nouns.truncate(nouns));
    Ok(json!({ "word": found.word, "backoff": found.is_backoff, "frames": found.frames }))
}

fn score(toolkit: &Toolkit, Pair { first, second }: Pair) -> Answer {
    let evidence = Scorer::new(toolkit)?.evidence(&first, &second)?;
    Ok(json!({ "score": evidence.score(), "evidence": evidence }))
}

fn analyze(toolkit: &Toolkit, Text { text }: Text) -> Answer {
    let options = input::Options { from: Some(input::Format::Text), ..input::Options::default() };
    let sources = [input::Source::from_bytes("text", text, &options)];
    if let Err(refusal) = sources[0].documents().and_then(|mut pieces| pieces.try_for_each(|piece| piece.map(drop))) {
        return Err(Failure(StatusCode::BAD_REQUEST, format!("{refusal:#}")));
    }
    let (mut parsed, mut resolved) = (Vec::new(), Vec::new());
    parse::write(toolkit, &sources, parse::Format::Json, &mut parsed, &())?;
    resolve::write(toolkit, &sources, resolve::Format::Json, &mut resolved, &())?;
    let lines = |json| serde_json::Deserializer::from_slice(json).into_iter::<Value>();
    let sentences = lines(&parsed).zip(lines(&resolved)).map(|(parsed, resolved)| {
        let mut sentence = parsed?;
        sentence["relations"] = resolved?["relations"].take();
        Ok(sentence)
    });
    Ok(json!({ "sentences": sentences.collect::<Result<Vec<_>>>()? }))
}
