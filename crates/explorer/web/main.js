import { h } from "./dom.js";
import { language, switchLanguage, t } from "./labels.js";
import { currentRoute, link } from "./route.js";
import { setUpSearch } from "./search.js";
import { entryView } from "./views/entry.js";
import { eventView } from "./views/event.js";
import { framesView } from "./views/frames.js";
import { homeView } from "./views/home.js";
import { nounView } from "./views/noun.js";
import { textView } from "./views/text.js";

const VIEWS = new Map([
  ["event", eventView],
  ["entry", entryView],
  ["noun", nounView],
  ["frames", framesView],
  ["text", textView],
]);
const TABS = ["event", "noun", "frames", "text"];

const main = document.querySelector("#view");
const languageButton = document.querySelector("#language");
const input = setUpSearch((q, isEvent) => {
  const { view } = currentRoute();
  const stays = view === "frames" || (view === "noun" && !isEvent);
  location.hash = link(stays ? view : "event", { q });
});

function drawHeader(view, { q, first, second }) {
  const current = TABS.includes(view) ? view : "event";
  const tab = (name) =>
    h("a", { href: link(name, name === "text" ? {} : { q }), "aria-current": name === current && "page" }, t(name));
  const tabs = document.querySelector("#tabs");
  tabs.replaceChildren(...TABS.map(tab));
  tabs.ariaLabel = t("views");
  input.value = q ?? "";
  input.placeholder = input.ariaLabel = t("search");
  languageButton.textContent = t("otherLanguage");
  document.documentElement.lang = language;
  document.title = [q ?? (first && `${first} → ${second}`), "tsugi"].filter(Boolean).join(" · ");
}

let latest = 0;

async function draw() {
  const turn = ++latest;
  const { view, parameters } = currentRoute();
  drawHeader(view, parameters);
  main.ariaBusy = true;
  const content = await (VIEWS.get(view) ?? homeView)(parameters).catch((error) =>
    h("p", { class: "notice", role: "alert" }, `${t("failed")}: ${error.message}`),
  );
  if (turn !== latest) return;
  // A control that was just used is drawn again, and keeps the focus. Otherwise Tab starts from the new view.
  const used = main.contains(document.activeElement) && document.activeElement.id;
  main.replaceChildren(content);
  main.ariaBusy = false;
  const control = used && document.getElementById(used);
  if (control) control.focus();
  else if (turn > 1 && document.activeElement !== languageButton) {
    main.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
}

languageButton.addEventListener("click", () => {
  switchLanguage();
  draw();
});
addEventListener("hashchange", draw);
draw();
