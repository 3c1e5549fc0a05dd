// A player's rating at one game, match by match.

import { h, svg } from "../dom.js";
import { tr } from "../language.js";
import { ratingInWords } from "./rating.js";

/** @import {PlayedMatch} from "../../cardhall_js/index.js" */

/**
 * The rating before the first of these matches that was rated, and after each.
 * @type {(newestFirst: readonly PlayedMatch[], player: string) => number[]}
 */
export function ratingsThrough(newestFirst, player) {
  const changes = newestFirst
    .flatMap(({ players, ratings }) => ratings[players.indexOf(player)] ?? [])
    .reverse();
  return changes.length ? [changes[0].before, ...changes.map(({ after }) => after)] : [];
}

/** @type {(title: string, ratings: number[]) => HTMLElement} of two ratings or more */
export function ratingChart(title, ratings) {
  const [low, high] = [Math.min(...ratings), Math.max(...ratings)];
  // In percent, so that the chart fits any width and its marks keep their shape.
  const points = ratings.map((rating, at) => ({
    x: `${(100 * at) / (ratings.length - 1)}%`,
    y: `${(100 * (high - rating)) / (high - low || 1)}%`,
  }));
  const marks = points.map(({ x, y }, at) => [
    at > 0 && svg("line", { x1: points[at - 1].x, y1: points[at - 1].y, x2: x, y2: y }),
    svg("circle", { cx: x, cy: y, r: 3 }, svg("title", {}, ratingInWords(ratings[at]))),
  ]);
  const [first, last] = [ratings[0], ratings[ratings.length - 1]].map(ratingInWords);
  const label = tr`From ${first} to ${last}. Lowest ${ratingInWords(low)}, highest ${ratingInWords(high)}.`;
  return h(
    "figure.chart",
    { key: title },
    h("figcaption", {}, tr`${title}, match by match`),
    h(
      ".axis",
      { "aria-hidden": true },
      [high, low].map((rating) => h("span", {}, ratingInWords(rating))),
    ),
    svg("svg", { role: "img", "aria-label": label }, marks),
  );
}
