import { row, sorted } from "../cards.js";
import { h } from "../dom.js";
import { tr } from "../language.js";
import { fly } from "../table/motion.js";
import { actor, nameAt } from "../table/narration.js";
import { cardCount, cardNames } from "../words.js";
import { allHints, RANKS } from "./hints.js";
import { moveButton } from "./keys.js";

/** @import {ClimbingView, ClimbingYourTurn, Games, RoomState} from "../../cardhall_js/index.js" */

/** @type {Record<string, string>} */
const COMBOS = {
  single: tr`single`,
  pair: tr`pair`,
  trio: tr`trio`,
  trio_single: tr`trio with a single`,
  trio_pair: tr`trio with a pair`,
  straight: tr`straight`,
  pair_chain: tr`run of pairs`,
  plane: tr`plane`,
  plane_singles: tr`plane with singles`,
  plane_pairs: tr`plane with pairs`,
  four_singles: tr`four with two singles`,
  four_pairs: tr`four with two pairs`,
  bomb: tr`bomb`,
  rocket: tr`rocket`,
};

/** @type {(state: RoomState) => ClimbingView} */
const viewOf = (state) => /** @type {any} */ (state.view);

/** @type {import("./index.js").Skin} */
export const climbing = {
  emblem: ["7C", "8D", "9S", "TH", "JS"],
  ranks: RANKS,

  centre(state) {
    const { to_beat } = viewOf(state);
    if (!to_beat) return h(".spot");
    const by = to_beat.seat === state.seat ? tr`yours` : tr`from ${nameAt(state, to_beat.seat)}`;
    return [
      row(sorted(to_beat.cards, RANKS), "landing"),
      h("p.label", {}, h("strong", {}, COMBOS[to_beat.combo]), by),
    ];
  },

  saying(state, seat) {
    const { trick, turn } = viewOf(state);
    return trick[seat]?.length === 0 && turn !== seat ? tr`Pass` : undefined;
  },

  narrate(/** @type {Games["paodekuai"]["events"]} */ event, state) {
    if (event.t !== "trick_won" && event.t !== "played") return;
    const [own, name] = actor(state, event.seat);
    if (event.t === "trick_won")
      return own ? tr`You take the trick.` : tr`${name} takes the trick.`;
    const [combo, cards] = [COMBOS[event.combo], cardNames(event.cards)];
    if (event.cards.length > 2)
      return own ? tr`You play a ${combo}.` : tr`${name} plays a ${combo}.`;
    return own ? tr`You play the ${cards}.` : tr`${name} plays the ${cards}.`;
  },

  animate(/** @type {Games["paodekuai"]["events"]} */ event) {
    if (event.t === "played") fly(event.cards.length, event.seat, null);
  },

  question(/** @type {ClimbingYourTurn} */ { to_beat, hints }, state) {
    if (!to_beat) return tr`You lead. Play any combination.`;
    const combo = COMBOS[viewOf(state).to_beat?.combo ?? "single"];
    return hints.length
      ? tr`Your turn. Beat the ${combo}, or pass.`
      : tr`You can't beat the ${combo}.`;
  },

  controls(screen, /** @type {ClimbingYourTurn} */ { moves, hints }) {
    const cards = screen.hand.chosen;
    const pass = () => screen.move({ t: "pass" });
    if (!hints.length) return moveButton(tr`Pass`, "P", pass, "primary", { "data-first": true });
    const hint = () => {
      const { hand, to_beat } = viewOf(screen.room.state);
      const plays = allHints(hints, hand ?? [], to_beat);
      screen.notes.hint = ((screen.notes.hint ?? -1) + 1) % plays.length;
      screen.hand.choose(plays[screen.notes.hint]);
    };
    const label = cards.length ? tr`Play ${cardCount(cards.length)}` : tr`Pick cards`;
    return [
      moveButton(tr`Hint`, "H", hint),
      moveButton(label, "Enter", () => screen.move({ t: "play", cards }), "primary", {
        disabled: !cards.length,
      }),
      moves.includes("pass") && moveButton(tr`Pass`, "P", pass),
    ];
  },
};
