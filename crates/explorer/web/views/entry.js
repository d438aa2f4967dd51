// One entry, drawn as Huang and Kurohashi's figure 1: two events, with lines between the slots that they share.

import { get } from "../api.js";
import { bar, h, svg } from "../dom.js";
import { number, t } from "../labels.js";
import { curve, withLines } from "../lines.js";
import { link } from "../route.js";
import { eventLink, hint, relationTag, variable } from "./parts.js";

const nounLinks = (nouns) => nouns.map((q) => h("a", { href: link("noun", { q }) }, q));

function diagram({ sketch, relation }) {
  const nounsOf = (name) => sketch.legend.find((known) => known.name === name)?.nouns ?? [];
  const slot = ({ noun, variable: name, particle }) =>
    h(
      "div",
      { class: `slot ${name ?? ""}`, "data-variable": name },
      h("div", {}, name && variable(name), noun, h("span", { class: "particle" }, particle)),
      h("small", {}, nounLinks(nounsOf(noun ?? name).slice(0, 4))),
    );
  const event = ({ slots, predicate }) =>
    h(
      "div",
      { class: "event", lang: "ja" },
      slots.map(slot),
      h("a", { class: "slot predicate", href: link("frames", { q: predicate }) }, predicate),
    );
  const [first, second] = [event(sketch.first), event(sketch.second)];
  const figure = h("div", { class: "diagram" }, first, h("div", { class: "then" }, "↓", relationTag(relation)), second);
  const line = (box) => (from) => {
    const name = from.dataset.variable;
    const to = second.querySelector(`[data-variable="${name}"]`);
    return svg("path", { class: `link ${name}`, d: curve(box(from), box(to)) });
  };
  return withLines(figure, (box) => [...first.querySelectorAll("[data-variable]")].map(line(box)));
}

function figures(entry) {
  const figure = (label, value) => h("div", {}, h("dt", {}, t(label)), h("dd", {}, value ?? "–"));
  return h(
    "dl",
    { class: "figures" },
    figure("score", entry.score?.toFixed(1)),
    figure("count", number(entry.count)),
    figure("documents", number(entry.documents)),
    figure("probability", entry.probability.toFixed(2)),
  );
}

function relations(entry) {
  const counts = Object.entries(entry.relations ?? {});
  const most = Math.max(...counts.map(([, count]) => count));
  const row = ([relation, count]) =>
    h(
      "li",
      { class: relation },
      relationTag(relation),
      bar(count / most),
      h("span", { class: "figure" }, number(count)),
    );
  return counts.length > 0 && h("ul", { class: "bars" }, counts.map(row));
}

const sentence = (pieces) =>
  h(
    "li",
    { lang: "ja" },
    pieces.map(({ text, mark }) => (mark ? h("mark", { class: mark }, text) : text)),
  );

export async function entryView({ first, second }) {
  const { entry, sentences } = await get("entry", { first, second });
  return h(
    "article",
    {},
    h(
      "div",
      { class: "heading" },
      h("h1", {}, eventLink(entry.first), h("span", { class: "arrow" }, "→"), eventLink(entry.second)),
    ),
    h(
      "div",
      { class: "columns wide" },
      h(
        "section",
        { class: "panel" },
        h("h2", {}, t("shared")),
        h("div", { class: "scroller" }, diagram(entry)),
        !entry.shared && hint("nothingShared"),
      ),
      h("section", { class: "panel" }, h("h2", {}, t("relation")), relations(entry), figures(entry)),
    ),
    h(
      "section",
      { class: "panel" },
      h("h2", {}, t("examples")),
      sentences.length > 0 ? h("ul", { class: "sentences" }, sentences.map(sentence)) : hint("noExamples"),
    ),
  );
}
