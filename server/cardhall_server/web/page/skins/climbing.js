import { row, sorted } from "../cards.js";
import { h } from "../dom.js";
import { fly } from "../table/motion.js";
import { does, nameAt } from "../table/narration.js";
import { cardName, listed, some } from "../words.js";
import { allHints, RANKS } from "./hints.js";
import { moveButton } from "./keys.js";

/** @import {ClimbingView, ClimbingYourTurn, Games, RoomState} from "../../cardhall_js/index.js" */

/** @type {Record<string, string>} */
const COMBOS = {
  trio_single: "trio with a single",
  trio_pair: "trio with a pair",
  pair_chain: "run of pairs",
  plane_singles: "plane with singles",
  plane_pairs: "plane with pairs",
  four_singles: "four with two singles",
  four_pairs: "four with two pairs",
};

/** @param {string} combo */
const comboName = (combo) => COMBOS[combo] ?? combo;

/** @type {(state: RoomState) => ClimbingView} */
const viewOf = (state) => /** @type {any} */ (state.view);

/** @type {import("./index.js").Skin} */
export const climbing = {
  emblem: ["7C", "8D", "9S", "TH", "JS"],
  ranks: RANKS,

  centre(state) {
    const { to_beat } = viewOf(state);
    if (!to_beat) return h(".spot");
    const by = to_beat.seat === state.seat ? "yours" : `from ${nameAt(state, to_beat.seat)}`;
    return [
      row(sorted(to_beat.cards, RANKS), "landing"),
      h("p.label", {}, h("strong", {}, comboName(to_beat.combo)), by),
    ];
  },

  saying(state, seat) {
    const { trick, turn } = viewOf(state);
    return trick[seat]?.length === 0 && turn !== seat ? "Pass" : undefined;
  },

  narrate(/** @type {Games["paodekuai"]["events"]} */ event, state) {
    if (event.t === "trick_won") return `${does(state, event.seat, "take")} the trick.`;
    if (event.t !== "played") return;
    const what =
      event.cards.length > 2
        ? `a ${comboName(event.combo)}`
        : `the ${listed(event.cards.map(cardName))}`;
    return `${does(state, event.seat, "play")} ${what}.`;
  },

  animate(/** @type {Games["paodekuai"]["events"]} */ event) {
    if (event.t === "played") fly(event.cards.length, event.seat, null);
  },

  question(/** @type {ClimbingYourTurn} */ { to_beat, hints }, state) {
    if (!to_beat) return "You lead. Play any combination.";
    const combo = comboName(viewOf(state).to_beat?.combo ?? "");
    return hints.length ? `Your turn. Beat the ${combo}, or pass.` : `You can't beat the ${combo}.`;
  },

  controls(screen, /** @type {ClimbingYourTurn} */ { moves, hints }) {
    const cards = screen.hand.chosen;
    const pass = () => screen.move({ t: "pass" });
    if (!hints.length) return moveButton("Pass", "P", pass, "primary", { "data-first": true });
    const hint = () => {
      const { hand, to_beat } = viewOf(screen.room.state);
      const plays = allHints(hints, hand ?? [], to_beat);
      screen.notes.hint = ((screen.notes.hint ?? -1) + 1) % plays.length;
      screen.hand.choose(plays[screen.notes.hint]);
    };
    const label = cards.length ? `Play ${some(cards.length, "card")}` : "Pick cards";
    return [
      moveButton("Hint", "H", hint),
      moveButton(label, "Enter", () => screen.move({ t: "play", cards }), "primary", {
        disabled: !cards.length,
      }),
      moves.includes("pass") && moveButton("Pass", "P", pass),
    ];
  },
};
