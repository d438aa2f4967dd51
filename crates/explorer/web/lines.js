// Lines between boxes that the browser has laid out, drawn again whenever the layout changes.

import { svg } from "./dom.js";

/** A curve from the side of one box that faces another to the facing side of that one. */
export function curve(from, to) {
  if (from.right <= to.left && !from.stacked) {
    const middle = (from.right + to.left) / 2;
    return `M${from.right} ${from.y}C${middle} ${from.y} ${middle} ${to.y} ${to.left} ${to.y}`;
  }
  const middle = (from.bottom + to.top) / 2;
  return `M${from.x} ${from.bottom}C${from.x} ${middle} ${to.x} ${middle} ${to.x} ${to.top}`;
}

/** Puts a layer of lines behind a figure. `draw` gets a function from an element to its box, and returns SVG nodes. */
export function withLines(figure, draw) {
  const layer = svg("svg", { class: "lines", "aria-hidden": "true" });
  figure.prepend(layer);
  new ResizeObserver(() => {
    const origin = figure.getBoundingClientRect();
    const stacked = getComputedStyle(figure).flexDirection === "column";
    const box = (element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      const [left, top] = [x - origin.x, y - origin.y];
      return {
        left,
        top,
        right: left + width,
        bottom: top + height,
        x: left + width / 2,
        y: top + height / 2,
        stacked,
      };
    };
    layer.replaceChildren(...draw(box));
  }).observe(figure);
  return figure;
}
