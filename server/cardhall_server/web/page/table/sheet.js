// A score sheet: a line for each round, a column for each player, and totals that they add up to.

import { button, h } from "../dom.js";
import { tr } from "../language.js";
import { amount, distinctName, isolated, listed, signed } from "../words.js";

/** @import {RoundOver} from "../../cardhall_js/index.js" */

/**
 * @typedef {object} Sheet
 * @property {readonly string[]} players by seat, with "" for none
 * @property {readonly string[]} names
 * @property {readonly number[]} totals
 * @property {readonly RoundOver[]} results of one match, the oldest first
 */

/**
 * The rounds that make up a seat's total, which starts again when the players change.
 * @type {(sheet: Sheet, seat: number) => {counted: Set<RoundOver>, before: number}}
 */
function columnOf({ players, totals, results }, seat) {
  const counted = new Set();
  let before = totals[seat];
  for (const over of [...results].reverse()) {
    const isOwn = over.players[seat] === players[seat];
    if (over.scores[seat] && !(isOwn && over.totals[seat] === before)) break;
    if (isOwn) counted.add(over);
    before -= over.scores[seat];
  }
  return { counted, before };
}

/** @type {(sheet: Sheet, label: string, replay?: (over: RoundOver) => unknown) => HTMLElement} */
export function scoreSheet(sheet, label, replay) {
  const seats = [...sheet.players.keys()].filter((seat) => sheet.players[seat]);
  const columns = seats.map((seat) => ({ seat, ...columnOf(sheet, seat) }));
  /** @type {(head: import("../dom.js").Child, cells: HTMLElement[]) => HTMLElement} */
  const line = (head, cells) => h("tr", {}, h("th", { scope: "row" }, head), cells);
  const rounds = sheet.results.map((over) =>
    line(
      replay
        ? button(`▸ ${over.match_round}`, () => replay(over), "quiet", {
            "aria-label": tr`Replay round ${over.match_round}`,
          })
        : over.match_round,
      columns.map(({ seat, counted }) =>
        h("td", {}, counted.has(over) ? signed(over.scores[seat]) : "·"),
      ),
    ),
  );
  const carried =
    columns.some(({ before }) => before) &&
    line(
      tr`Before`,
      columns.map(({ before }) => h("td", {}, amount(before))),
    );
  const heads = seats.map((seat) =>
    h("th", { scope: "col" }, h("bdi", {}, distinctName(sheet.names, seat))),
  );
  const totals = seats.map((seat) => h("td.total", {}, amount(sheet.totals[seat])));
  return h(
    ".scores",
    { tabindex: 0, role: "group", "aria-label": label },
    h(
      "table",
      {},
      h("thead", {}, h("tr", {}, h("th", { scope: "col" }, tr`Round`), heads)),
      h("tbody", {}, carried, rounds),
      h("tfoot", {}, line(tr`Total`, totals)),
    ),
  );
}

/** @type {(names: readonly string[], winners: readonly number[]) => string} */
export function wonBy(names, winners) {
  const who = listed(winners.map((seat) => isolated(distinctName(names, seat))));
  return winners.length ? tr`${who} won the match.` : tr`Nobody won the match.`;
}
