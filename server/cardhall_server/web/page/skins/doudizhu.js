// A climbing game, with an auction before it and the kitty and the stake on show.

import { row } from "../cards.js";
import { h } from "../dom.js";
import { fly } from "../table/motion.js";
import { does } from "../table/narration.js";
import { cardName, listed } from "../words.js";
import { climbing } from "./climbing.js";
import { moveButton } from "./keys.js";

/** @import {DouDizhuView, Games, RoomState} from "../../cardhall_js/index.js" */

const BIDS = [1, 2, 3];

/** @type {(state: RoomState) => DouDizhuView} */
const viewOf = (state) => /** @type {any} */ (state.view);

/** @type {import("./index.js").Skin} */
export const doudizhu = {
  ...climbing,
  emblem: ["2S", "2H", "BJ", "RJ"],

  centre(state, latest) {
    const { landlord, bid, bombs, kitty } = viewOf(state);
    if (landlord === null) {
      const backs = h("div", { "aria-hidden": true }, row(["back", "back", "back"]));
      return [backs, h("p.label", {}, h("strong", {}, "The kitty"), bid > 0 && `for ${bid}`)];
    }
    const stake = h(".stake", {}, row(kitty, "tiny"), `Stake ${bid * 2 ** bombs}`);
    return [climbing.centre(state, latest), stake];
  },

  saying(state, seat, latest) {
    const { landlord, calls, turn } = viewOf(state);
    if (landlord !== null) return climbing.saying(state, seat, latest);
    if (calls[seat] === null || turn === seat) return undefined;
    return calls[seat] ? `Bid ${calls[seat]}` : "Pass";
  },

  role(state, seat) {
    const landlord = state.status === "playing" ? viewOf(state).landlord : null;
    if (landlord !== null) return seat === landlord ? "♛ landlord" : "peasant";
  },

  narrate(/** @type {Games["doudizhu"]["events"]} */ event, state) {
    if (event.t === "bid") return `${does(state, event.seat, "bid")} ${event.points}.`;
    if (event.t !== "landlord") return climbing.narrate(event, state);
    return `${does(state, event.seat, "take")} the kitty: ${listed(event.kitty.map(cardName))}.`;
  },

  animate(/** @type {Games["doudizhu"]["events"]} */ event) {
    if (event.t === "landlord") fly(event.kitty.length, null, event.seat);
    else climbing.animate(event);
  },

  question: (prompt, state) =>
    prompt.moves.includes("bid")
      ? "Bid to be the landlord, or pass."
      : climbing.question(prompt, state),

  controls(screen, prompt) {
    if (!prompt.moves.includes("bid")) return climbing.controls(screen, prompt);
    const higher = BIDS.filter((points) => points > viewOf(screen.room.state).bid);
    return [
      higher.map((points) =>
        moveButton(`Bid ${points}`, String(points), () => screen.move({ t: "bid", points })),
      ),
      moveButton("Pass", "P", () => screen.move({ t: "pass" }), "", { "data-first": true }),
    ];
  },
};
