// What several views show: entries as rows, their participants, and the filters above them.

import { bar, h } from "../dom.js";
import { number, t } from "../labels.js";
import { link } from "../route.js";

const RELATIONS = ["sequence", "cause", "condition", "purpose"];
const PAGE = 12;
const MOST = 1000;

export const eventLink = (event, attributes = {}) =>
  h("a", { href: link("event", { q: event }), lang: "ja", ...attributes }, event);

export const entryHref = ({ first, second }) => link("entry", { first, second });

export const variable = (name) => h("span", { class: `variable ${name}` }, name);

export const relationTag = (relation) => relation && h("span", { class: `relation ${relation}` }, t(relation));

export const heading = (text, ...beside) => h("div", { class: "heading" }, h("h1", { lang: "ja" }, text), beside);

export const hint = (label) => h("p", { class: "hint" }, t(label));

function clause({ slots, predicate }) {
  return [slots.map((slot) => [slot.noun, slot.variable && variable(slot.variable), slot.particle]), predicate];
}

/** An entry with its participants as variables, and their typical nouns. */
export function pattern({ sketch }) {
  const named = sketch.legend.filter(({ nouns }) => nouns.length > 0);
  const nouns = ({ name, nouns }) =>
    h("span", { class: "nouns" }, name.length === 1 ? variable(name) : name, nouns.slice(0, 3).join("・"));
  return [
    h("span", {}, clause(sketch.first), h("span", { class: "arrow" }, "→"), clause(sketch.second)),
    named.map(nouns),
  ];
}

/** The parameters of a look-up that the filters set. */
export const filtersOf = ({ q, relation, sort, shared_only, limit }) => ({
  q,
  relation,
  sort,
  shared_only,
  limit: limit ?? PAGE,
});

/** A row of links, one for each value of a parameter. The first value is the default. */
export function choice(view, parameters, title, name, values) {
  const option = ([value, label], n) => {
    const current = (parameters[name] ?? values[0][0]) === value;
    const href = link(view, { ...parameters, [name]: n > 0 && value });
    return h("a", { id: `${name}-${label}`, href, "aria-current": current && "true" }, t(label));
  };
  return h(
    "div",
    { class: "choice", role: "group", "aria-label": t(title) },
    h("span", {}, t(title)),
    h("div", {}, values.map(option)),
  );
}

export function filters(view, parameters, ...more) {
  const same = (value) => [value, value];
  return h(
    "div",
    { class: "filters" },
    choice(view, parameters, "relation", "relation", ["all", ...RELATIONS].map(same)),
    choice(view, parameters, "sort", "sort", ["score", "count"].map(same)),
    choice(view, parameters, "shared", "shared_only", [
      ["false", "all"],
      ["true", "sharedOnly"],
    ]),
    more,
  );
}

/** Whether an entry answers for another event than the one that was asked about. */
export const isNear = ({ match }) => match !== "exact" && match !== "form";

/** A ranked list of entries. `title` gives the first line of each. */
export function entryList(entries, parameters, title) {
  if (entries.length === 0) return hint("nothing");
  const measure = (entry) => (parameters.sort === "count" ? entry.count : entry.score);
  const best = Math.max(...entries.map(measure));
  const row = (entry, n) => [
    isNear(entry) &&
      entry.matched !== entries[n - 1]?.matched &&
      h("li", { class: "source" }, `${t("answeredFrom")}: `, eventLink(entry.matched), h("span", {}, t(entry.match))),
    h(
      "li",
      { class: "row" },
      h("span", { class: "title" }, title(entry)),
      relationTag(entry.relation),
      h("span", { class: "figure", title: t("count") }, number(entry.count)),
      h(
        "span",
        { class: "figure strength", title: t("score") },
        bar(measure(entry) / best),
        entry.score?.toFixed(1) ?? "–",
      ),
      h("a", { class: "pattern", lang: "ja", href: entryHref(entry), title: t("openEntry") }, pattern(entry)),
    ),
  ];
  return h("ol", { class: "entries" }, entries.map(row));
}

/** A link to a longer list, where one of these is full. */
export function showMore(view, parameters, ...lists) {
  const limit = Number(filtersOf(parameters).limit);
  const href = link(view, { ...parameters, limit: Math.min(limit * 3, MOST) });
  return (
    limit < MOST &&
    lists.some((list) => list.length >= limit) &&
    h("a", { id: "more", class: "button more", href }, t("more"))
  );
}

export const chips = (title, events) =>
  events.length > 0 &&
  h(
    "section",
    {},
    h("h2", {}, t(title)),
    h(
      "p",
      { class: "chips" },
      events.map((event) => eventLink(event)),
    ),
  );
