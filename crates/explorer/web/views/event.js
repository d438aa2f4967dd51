// The sketch of an event: what comes before it and after it.

import { get } from "../api.js";
import { h } from "../dom.js";
import { t } from "../labels.js";
import { link } from "../route.js";
import { graph } from "./graph.js";
import { homeView } from "./home.js";
import { chips, choice, entryList, eventLink, filters, filtersOf, heading, showMore } from "./parts.js";

function relatedWords({ slots, predicate }) {
  const word = (view, q) => h("a", { href: link(view, { q }) }, h("span", { lang: "ja" }, q), h("small", {}, t(view)));
  return h(
    "p",
    { class: "chips" },
    slots.map(({ noun }) => word("noun", noun)),
    word("frames", predicate),
  );
}

export async function eventView(parameters) {
  if (!parameters.q) return homeView();
  const ask = (role) => get("lookup", { ...filtersOf(parameters), role });
  const [before, after] = await Promise.all([ask("before"), ask("after")]);
  const column = (role, { entries }, other) =>
    h(
      "section",
      { class: `panel ${role}` },
      h("h2", {}, t(role)),
      entryList(entries, parameters, (entry) => eventLink(entry[other])),
    );
  const isEmpty = before.entries.length + after.entries.length === 0;
  return h(
    "article",
    {},
    heading(parameters.q, after.event && relatedWords(after.event)),
    filters(
      "event",
      parameters,
      choice("event", parameters, "show", "show", [
        ["list", "list"],
        ["graph", "graph"],
      ]),
    ),
    parameters.show === "graph"
      ? graph(parameters, before.entries, after.entries)
      : h("div", { class: "columns" }, column("before", before, "first"), column("after", after, "second")),
    showMore("event", parameters, before.entries, after.entries),
    isEmpty && chips("near", [...new Set([...after.suggestions, ...before.suggestions])]),
  );
}
