// The search box: a combobox whose completions come from the knowledge base.

import { get } from "./api.js";
import { h } from "./dom.js";

export function setUpSearch(submit) {
  const form = document.querySelector("#search");
  const input = form.querySelector("input");
  const list = form.querySelector("ul");
  let chosen = -1;
  let latest = 0;

  function choose(index) {
    chosen = index;
    [...list.children].forEach((option, n) => option.setAttribute("aria-selected", n === index));
    if (index < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", list.children[index].id);
  }

  function offer(events) {
    latest += 1;
    const option = (event, n) =>
      h("li", { id: `completion-${n}`, role: "option", onclick: () => go(event, true) }, event);
    list.replaceChildren(...events.map(option));
    list.hidden = events.length === 0;
    input.setAttribute("aria-expanded", !list.hidden);
    choose(-1);
  }

  function go(text, isEvent) {
    offer([]);
    if (text) submit(text, isEvent);
  }

  input.addEventListener("input", async () => {
    const turn = ++latest;
    const q = input.value.trim();
    // A search still works without completions, and reports the fault itself.
    const { events } = q ? await get("complete", { q }).catch(() => ({ events: [] })) : { events: [] };
    if (turn === latest) offer(events);
  });
  input.addEventListener("keydown", (event) => {
    // While an input method is converting kana, these keys are its own.
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const places = list.children.length + 1;
    if (step) {
      event.preventDefault();
      choose(((chosen + 1 + step + places) % places) - 1);
    } else if (event.key === "Escape") offer([]);
  });
  input.addEventListener("blur", () => offer([]));
  list.addEventListener("mousedown", (event) => event.preventDefault());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    go(chosen < 0 ? input.value.trim() : list.children[chosen].textContent, chosen >= 0);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, textarea")) return;
    event.preventDefault();
    input.focus();
    input.select();
  });
  return input;
}
