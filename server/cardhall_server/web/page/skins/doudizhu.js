// A climbing game, with an auction before it and the kitty and the stake on show.

import { row } from "../cards.js";
import { h } from "../dom.js";
import { fly } from "../table/motion.js";
import { does } from "../table/narration.js";
import { cardName, listed, some } from "../words.js";
import { climbing } from "./climbing.js";
import { moveButton } from "./keys.js";

/** @import {DouDizhuView, Games, RoomState, RoundOver} from "../../cardhall_js/index.js" */

const BIDS = [1, 2, 3];

/** @type {(state: RoomState) => DouDizhuView} */
const viewOf = (state) => /** @type {any} */ (state.view);

/** The peasants never played, or the landlord played only the opening. @param {DouDizhuView} view */
function isSpring({ counts, turns }) {
  const plays = [...turns.keys()].filter((turn) => turns[turn].length);
  const byLandlord = plays.filter((turn) => turn % counts.length === 0).length;
  return counts.includes(0) && (byLandlord === plays.length || byLandlord === 1);
}

/** @param {DouDizhuView} view */
const stakeOf = (view) => view.bid * 2 ** (view.bombs + Number(isSpring(view)));

/** @param {DouDizhuView} view */
function stakeInWords(view) {
  const doublings = [view.bombs > 0 && some(view.bombs, "bomb"), isSpring(view) && "a spring"];
  const causes = listed(doublings.filter((each) => each !== false));
  return causes
    ? `The stake is ${stakeOf(view)}: a bid of ${view.bid}, doubled for ${causes}.`
    : `The stake is the bid of ${view.bid}.`;
}

/** @type {import("./index.js").Skin} */
export const doudizhu = {
  ...climbing,
  emblem: ["2S", "2H", "BJ", "RJ"],

  centre(state, latest) {
    const { landlord, bid, kitty } = viewOf(state);
    if (landlord === null) {
      const backs = h("div", { "aria-hidden": true }, row(["back", "back", "back"]));
      return [backs, h("p.label", {}, h("strong", {}, "The kitty"), bid > 0 && `for ${bid}`)];
    }
    const stake = h(".stake", {}, row(kitty, "tiny"), `Stake ${stakeOf(viewOf(state))}`);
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

  narrate(/** @type {Games["doudizhu"]["events"] | RoundOver} */ event, state) {
    if (event.t === "round_over")
      return event.reason === "won" ? stakeInWords(viewOf(state)) : undefined;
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
