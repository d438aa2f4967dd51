// Pasted text: each sentence's bunsetsu under their dependencies, and the arguments below each predicate.

import { post } from "../api.js";
import { h, svg } from "../dom.js";
import { t } from "../labels.js";
import { withLines } from "../lines.js";
import { link } from "../route.js";
import { eventLink } from "./parts.js";

const SAMPLE = "母は駅前の店でケーキを買った。家に帰って、冷蔵庫に入れた。";
const LONGEST = 5000;
/** The pixels from one level of arcs to the next. */
const LEVEL = 16;

const holds = (span, offset) => offset !== null && span.start < offset && offset <= span.end;

/** For each bunsetsu, how high its arc must be to pass over those inside it. */
function levels(bunsetsu) {
  const heights = bunsetsu.map(() => 0);
  for (let from = bunsetsu.length - 1; from >= 0; from--) {
    const { head } = bunsetsu[from];
    if (head !== null) heights[from] = 1 + Math.max(0, ...heights.slice(from + 1, head));
  }
  return heights;
}

function arc(from, to, level, dependency) {
  const [start, end, top] = [from.x + 5, to.x - 5, from.top - level * LEVEL];
  const line = `M${start} ${from.top}V${top + 6}q0-6 6-6H${end - 6}q6 0 6 6V${to.top - 1}`;
  return svg("path", { class: dependency === "D" ? "" : "parallel", d: `${line}m-3.5-5 3.5 5 3.5-5` });
}

function tree(sentence, boxes) {
  const point = (antecedent, on) => () =>
    boxes.forEach((box, span) => box.classList.toggle("antecedent", on && holds(span, antecedent.end)));
  const argument = ({ kind, type, antecedent }) => {
    const isOvert = kind === "overt" || kind === "hidden";
    const [show, hide] = [point(antecedent, true), point(antecedent, false)];
    const attributes = isOvert ? {} : { class: "omitted", tabindex: 0, onfocus: show, onblur: hide };
    return h(
      "li",
      { ...attributes, onmouseenter: show, onmouseleave: hide },
      h("b", {}, type),
      antecedent.text,
      !isOvert && h("small", {}, t(kind)),
    );
  };
  const unit = (span) => {
    const isPredicate = sentence.events.some(({ start }) => holds(span, start + 1));
    boxes.set(span, h("span", { class: `bunsetsu ${isPredicate ? "predicate" : ""}` }, span.text));
    const relations = sentence.relations.filter(({ anaphor }) => holds(span, anaphor.end));
    return h("div", { class: "unit" }, boxes.get(span), h("ul", { class: "arguments" }, relations.map(argument)));
  };
  const { bunsetsu } = sentence;
  const heights = levels(bunsetsu);
  const figure = h(
    "div",
    { class: "tree", lang: "ja", "--level": `${LEVEL}px`, "--levels": Math.max(...heights) },
    bunsetsu.map(unit),
  );
  return withLines(figure, (box) =>
    bunsetsu.flatMap((span, n) =>
      span.head === null
        ? []
        : arc(box(boxes.get(span)), box(boxes.get(bunsetsu[span.head])), heights[n], span.dependency),
    ),
  );
}

export async function textView({ text = SAMPLE }) {
  const { sentences } = await post("analyze", { text });
  const area = h("textarea", { id: "text", lang: "ja", rows: 4, maxlength: LONGEST }, text);
  const onsubmit = (event) => {
    event.preventDefault();
    location.hash = link("text", { text: area.value });
  };
  const boxes = new Map();
  const panel = (sentence) =>
    h(
      "section",
      { class: "panel" },
      h("div", { class: "scroller" }, tree(sentence, boxes)),
      h(
        "p",
        { class: "chips" },
        sentence.events.map(({ event }) => eventLink(event)),
      ),
    );
  return h(
    "article",
    {},
    h(
      "form",
      { class: "paste", onsubmit },
      h("label", { for: "text" }, t("paste")),
      area,
      h("button", { id: "analyze", type: "submit" }, t("analyze")),
    ),
    sentences.map(panel),
  );
}
