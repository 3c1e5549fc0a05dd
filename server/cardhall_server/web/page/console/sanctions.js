// Bans and mutes.

import { button, h } from "../dom.js";
import { call, path } from "./api.js";
import { confirm, time } from "./parts.js";

/** @import {Screen} from "./main.js" */

/** @typedef {{player: string, reason: string, until_ms: number | null}} Sanction */

export const SANCTIONS = [
  { route: "bans", verb: "Ban", state: "Banned" },
  { route: "mutes", verb: "Mute", state: "Muted" },
];

const REASON = { name: "reason", required: true, maxlength: 500, autofocus: true };
// Some phones have only a comma for a decimal point. With three digits after it, it may not be one.
const HOURS = {
  name: "hours",
  inputmode: "decimal",
  pattern: String.raw` *\d*([.,]\d\d?)? *`,
  title: "A number, such as 24 or 0.5",
};

/** @param {Sanction} sanction */
export const until = ({ until_ms }) => (until_ms ? `until ${time(until_ms)}` : "for good");

/** @type {(screen: Screen, kind: typeof SANCTIONS[0], player: string, after: () => unknown) => HTMLElement} */
export function imposeButton(screen, { route, verb }, player, after) {
  /** @param {FormData} fields */
  const impose = (fields) =>
    screen.attempt(async () => {
      const typed = String(fields.get("hours")).trim().replace(",", ".");
      const asked = { reason: fields.get("reason"), hours: typed ? Number(typed) : undefined };
      await call("PUT", path`admin/${route}/${player}`, asked);
      await after();
    });
  const fields = () =>
    h(
      ".profile",
      {},
      h("label", {}, "Reason", h("input", REASON)),
      h("label", {}, "Hours; empty for good", h("input", HOURS)),
    );
  return button(verb, () => confirm(`${verb} this player?`, fields(), `${verb} now`, impose));
}
