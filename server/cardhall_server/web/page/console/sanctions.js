// Bans and mutes.

import { button, h } from "../dom.js";
import { isRefusal } from "../server.js";
import { call, path, read } from "./api.js";
import { confirm, text, time } from "./parts.js";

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
export function imposeButton(screen, { route, verb, state }, player, after) {
  const address = path`admin/${route}/${player}`;
  /** @param {object} asked */
  const put = (asked) => call("PUT", address, asked).then(after);

  /** @param {object} asked */
  async function askToShorten(asked) {
    const { sanction } = await read(address);
    if (!sanction) return put(asked);
    const longer = h("p", {}, `${state} ${until(sanction)}: `, text(sanction.reason));
    return confirm(`Shorten the ${verb.toLowerCase()}?`, longer, "Shorten it", () =>
      screen.attempt(() => put({ ...asked, shorten: true })),
    );
  }

  /** @param {FormData} fields */
  function impose(fields) {
    const typed = String(fields.get("hours")).trim().replace(",", ".");
    // As text, since JSON has null for a number that is too large, and null is for good.
    const asked = { reason: fields.get("reason"), hours: typed && String(Number(typed)) };
    screen.attempt(() =>
      put(asked).catch((error) => {
        if (!isRefusal(error, "longer_sanction")) throw error;
        return askToShorten(asked);
      }),
    );
  }

  const fields = () =>
    h(
      ".profile",
      {},
      h("label", {}, "Reason", h("input", REASON)),
      h("label", {}, "Hours; empty for good", h("input", HOURS)),
    );
  return button(verb, () => confirm(`${verb} this player?`, fields(), `${verb} now`, impose));
}
