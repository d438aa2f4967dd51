import { get } from "../api.js";
import { h } from "../dom.js";
import { number, t } from "../labels.js";
import { chips, hint } from "./parts.js";

export async function homeView() {
  const overview = await get("overview");
  const figure = (value, label) => h("div", {}, h("dt", {}, t(label)), h("dd", {}, number(value)));
  return h(
    "article",
    { class: "home" },
    h("h1", {}, t("motto")),
    hint("introduction"),
    chips("startHere", overview.events),
    h(
      "dl",
      { class: "figures" },
      figure(overview.entries, "entries"),
      figure(overview.frames, "frameCount"),
      figure(overview.predicates, "predicates"),
      figure(overview.sentences, "sentences"),
    ),
  );
}
