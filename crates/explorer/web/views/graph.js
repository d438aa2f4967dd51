// An event between its neighbours. Choosing a neighbour walks to it.

import { h, svg } from "../dom.js";
import { t } from "../labels.js";
import { curve, withLines } from "../lines.js";
import { link } from "../route.js";
import { eventLink, hint, isNear, relationTag } from "./parts.js";

const REMEMBERED_STEPS = 6;

export function graph(parameters, before, after) {
  const walk = (q, via) => link("event", { ...parameters, q, via: via.slice(-REMEMBERED_STEPS) });
  const centre = h("strong", { class: "node centre", lang: "ja" }, parameters.q);
  const neighbour = (other) => (entry) => {
    const href = walk(entry[other], [...parameters.via, parameters.q]);
    const source = isNear(entry) && h("small", {}, entry.matched);
    return { entry, node: h("a", { class: "node", lang: "ja", href }, entry[other], source) };
  };
  const [earlier, later] = [before.map(neighbour("first")), after.map(neighbour("second"))];
  const best = Math.max(...[...before, ...after].map(({ score }) => score));
  const edge = (entry, from, to) =>
    svg("path", {
      class: `edge ${entry.relation ?? ""} ${isNear(entry) ? "near" : ""}`,
      d: curve(from, to),
      "stroke-width": 1 + 4 * Math.max(0, entry.score / best || 0) ** 2,
    });
  const rank = (role, nodes) =>
    h(
      "section",
      { class: `rank ${role}` },
      h("h2", {}, t(role)),
      nodes.length > 0 ? nodes.map(({ node }) => node) : hint("nothing"),
    );
  const figure = h("div", { class: "graph" }, rank("before", earlier), centre, rank("after", later));
  const step = (event, n) => eventLink(event, { href: walk(event, parameters.via.slice(0, n)) });
  const relations = new Set([...before, ...after].map(({ relation }) => relation));
  return h(
    "div",
    { class: "panel" },
    parameters.via.length > 0 &&
      h("nav", { class: "trail", "aria-label": t("trail") }, parameters.via.map(step), parameters.q),
    withLines(figure, (box) => [
      ...earlier.map(({ entry, node }) => edge(entry, box(node), box(centre))),
      ...later.map(({ entry, node }) => edge(entry, box(centre), box(node))),
    ]),
    h("p", { class: "key" }, [...relations].map(relationTag)),
  );
}
