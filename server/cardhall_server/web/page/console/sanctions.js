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

/** @param {Sanction} sanction */
export const until = ({ until_ms }) => (until_ms ? `until ${time(until_ms)}` : "for good");

/** @type {(screen: Screen, kind: typeof SANCTIONS[0], player: string, after: () => unknown) => HTMLElement} */
export function imposeButton(screen, { route, verb }, player, after) {
  /** @param {FormData} fields */
  const impose = (fields) =>
    screen.attempt(async () => {
      const asked = { reason: fields.get("reason"), hours: fields.get("hours") || undefined };
      await call("PUT", path`admin/${route}/${player}`, asked);
      await after();
    });
  const fields = () =>
    h(
      ".profile",
      {},
      h("label", {}, "Reason", h("input", { name: "reason", required: true, autofocus: true })),
      h("label", {}, "Hours; empty for good", h("input", { name: "hours", inputmode: "decimal" })),
    );
  return button(verb, () => confirm(`${verb} this player?`, fields(), `${verb} now`, impose));
}
