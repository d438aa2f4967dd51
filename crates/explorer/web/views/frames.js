// A word's case frames, one panel each, with a column of bars for each slot.

import { get } from "../api.js";
import { bar, h } from "../dom.js";
import { number, t } from "../labels.js";
import { link } from "../route.js";
import { heading, hint, showMore } from "./parts.js";

const NOUNS = 8;
const FRAMES = 12;

function slot({ case: name, count, nouns }) {
  const row = ({ noun, count: uses }) =>
    h(
      "li",
      {},
      h("a", { href: link("noun", { q: noun }), lang: "ja" }, noun),
      bar(uses / nouns[0].count),
      h("span", { class: "figure" }, number(uses)),
    );
  return h(
    "div",
    {},
    h("h3", {}, h("span", { lang: "ja" }, name), h("span", { class: "figure" }, number(count))),
    h("ol", { class: "bars" }, nouns.map(row)),
  );
}

const frame = ({ id, count, slots }) =>
  h(
    "section",
    { class: "panel frame" },
    h("h2", {}, h("span", { lang: "ja" }, id), h("small", {}, `${number(count)} ${t("uses")}`)),
    h("div", { class: "slots" }, slots.toSorted((a, b) => b.count - a.count).map(slot)),
  );

export async function framesView(parameters) {
  if (!parameters.q) return hint("askWord");
  const { word, frames, backoff } = await get("frames", {
    q: parameters.q,
    limit: parameters.limit ?? FRAMES,
    nouns: NOUNS,
  });
  return h(
    "article",
    {},
    heading(word),
    backoff && hint("fromStarter"),
    frames.length > 0 ? frames.map(frame) : hint("noFrames"),
    showMore("frames", parameters, frames),
  );
}
