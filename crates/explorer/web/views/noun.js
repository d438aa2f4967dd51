import { get } from "../api.js";
import { h } from "../dom.js";
import { t } from "../labels.js";
import { chips, entryList, eventLink, filters, filtersOf, heading, hint, showMore } from "./parts.js";

export async function nounView(parameters) {
  if (!parameters.q) return hint("askNoun");
  const { entries, suggestions } = await get("lookup", { ...filtersOf(parameters), role: "noun" });
  const title = ({ first, second }) => [eventLink(first), h("span", { class: "arrow" }, "→"), eventLink(second)];
  return h(
    "article",
    {},
    heading(parameters.q),
    filters("noun", parameters),
    h("section", { class: "panel after" }, h("h2", {}, t("takesPart")), entryList(entries, parameters, title)),
    showMore("noun", parameters, entries),
    chips("near", suggestions),
  );
}
