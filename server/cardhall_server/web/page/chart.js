// A line chart, for a player's rating and for the console.

import { h, svg } from "./dom.js";
import { tr } from "./language.js";

/** @type {(title: string, values: readonly number[], inWords: (value: number) => string) => HTMLElement} */
export function lineChart(title, values, inWords) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  // In percent, so that the chart fits any width and its marks keep their shape.
  const points = values.map((value, at) => ({
    x: `${(100 * at) / (values.length - 1 || 1)}%`,
    y: `${100 - (100 * (value - low)) / (high - low || 1)}%`,
  }));
  const marks = points.map(({ x, y }, at) => [
    at > 0 && svg("line", { x1: points[at - 1].x, y1: points[at - 1].y, x2: x, y2: y }),
    svg("circle", { cx: x, cy: y, r: 2 }, svg("title", {}, inWords(values[at]))),
  ]);
  const [first, last] = [values[0], values[values.length - 1]].map(inWords);
  const label = tr`From ${first} to ${last}. Lowest ${inWords(low)}, highest ${inWords(high)}.`;
  return h(
    "figure.chart",
    {},
    h("figcaption", {}, title),
    h(
      ".axis",
      { "aria-hidden": true },
      h("span", {}, high > low && inWords(high)),
      h("span", {}, inWords(low)),
    ),
    svg("svg", { role: "img", "aria-label": label }, marks),
  );
}
