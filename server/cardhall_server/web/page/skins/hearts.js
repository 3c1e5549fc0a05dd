// A game of tricks, with the pass before it and each seat's points on show.

import { row } from "../cards.js";
import { h } from "../dom.js";
import { tr } from "../language.js";
import { actor, nameAt } from "../table/narration.js";
import { cardCount, cardName, cardNames, pointCount } from "../words.js";
import { moveButton } from "./keys.js";
import * as tricks from "./tricks.js";

/** @import {Games, HeartsView, RoomState, TricksYourTurn} from "../../cardhall_js/index.js" */
/** @import {TableScreen} from "../table/screen.js" */

const ALL_POINTS = 26;

/** @type {Record<number, {arrow: string, label: string}>} By `pass_offset`. */
const PASSES = {
  1: { arrow: "←", label: tr`Pass left` },
  2: { arrow: "↑", label: tr`Pass across` },
  3: { arrow: "→", label: tr`Pass right` },
};

/** @type {(state: RoomState) => HeartsView} */
const viewOf = (state) => /** @type {any} */ (state.view);

/** @type {(state: RoomState, seat: number) => string} */
const receiver = (state, seat) => nameAt(state, (seat + viewOf(state).pass_offset) % tricks.SEATS);

/** @type {(state: RoomState, seat: number) => string} */
const giver = (state, seat) =>
  nameAt(state, (seat + tricks.SEATS - viewOf(state).pass_offset) % tricks.SEATS);

/**
 * Three, but for a stacked deal with smaller hands.
 * @type {(prompt: any) => number}
 */
const passSize = (prompt) => prompt.default.cards.length;

/** @param {RoomState} state */
const isFirstTrick = (state) => !viewOf(state).tricks.some(Boolean);

/** @type {import("./index.js").Skin} */
export const hearts = {
  emblem: ["2H", "TH", "AH", "QS"],
  ranks: `CDSH${tricks.RANKS}`,

  centre(state) {
    const { phase, pass_offset, broken, received } = viewOf(state);
    if (state.status !== "playing") return null;
    if (phase === "passing") {
      const { arrow, label } = PASSES[pass_offset];
      return h("p.label.passing", {}, h("strong", { "aria-hidden": true }, arrow), label);
    }
    return [
      tricks.trickOnTable(state),
      h("p.corner", {}, broken ? tr`Hearts are broken` : tr`Hearts are not broken`),
      isFirstTrick(state) &&
        received.length > 0 &&
        h(".corner.far", {}, tr`You received`, row(received, "tiny")),
    ];
  },

  holdings(state, seat) {
    if (state.status !== "playing") return null;
    const points = viewOf(state).points[seat];
    const label = tr`${pointCount(points)} this round`;
    return h(
      ".taken",
      { role: "img", "aria-label": label, "data-bad": points > 0 },
      `♥\uFE0E${points}`,
    );
  },

  saying(state, seat) {
    const hasPassed = viewOf(state).phase === "passing" && !state.waiting_for?.seats.includes(seat);
    return hasPassed && state.waiting_for ? tr`Done` : undefined;
  },

  narrate(/** @type {Games["hearts"]["events"]} */ event, state) {
    switch (event.t) {
      case "cards_passed":
        if (!event.cards) return;
        return tr`You pass the ${cardNames(event.cards)} to ${receiver(state, event.seat)}.`;
      case "cards_received":
        if (!event.cards) return;
        return tr`${giver(state, event.seat)} passes you the ${cardNames(event.cards)}.`;
      case "leads":
        return event.seat === state.seat ? tr`You lead.` : tr`${nameAt(state, event.seat)} leads.`;
      case "played":
        return tricks.narratePlay(event, state);
      case "trick_won":
        return narrateTrick(state, event.seat);
    }
  },

  animate: tricks.animateTrick,

  question(/** @type {TricksYourTurn} */ prompt, state) {
    if (prompt.moves.includes("pass_cards"))
      return tr`Pick ${cardCount(passSize(prompt))} to pass to ${receiver(state, state.seat ?? 0)}.`;
    if (viewOf(state).trick.length)
      return tricks.askToFollow(prompt, state) ?? tr`Your turn. You can't follow suit, so discard.`;
    return isFirstTrick(state) ? tr`Lead the ${cardName(prompt.playable[0])}.` : tr`Lead a card.`;
  },

  controls: (screen, /** @type {TricksYourTurn} */ prompt) =>
    prompt.moves.includes("pass_cards")
      ? passControls(screen, passSize(prompt))
      : tricks.playControls(screen, prompt, ruleInForce(screen.room.state, prompt)),
};

/** @type {(state: RoomState, seat: number) => string} */
function narrateTrick(state, seat) {
  const points = viewOf(state).points[seat];
  const [own, name] = actor(state, seat);
  if (points === ALL_POINTS) return own ? tr`You shoot the moon!` : tr`${name} shoots the moon!`;
  if (!points) return own ? tr`You take the trick.` : tr`${name} takes the trick.`;
  return own
    ? tr`You take the trick, and have ${pointCount(points)} this round.`
    : tr`${name} takes the trick, and has ${pointCount(points)} this round.`;
}

/** @type {(state: RoomState, prompt: TricksYourTurn) => string} */
function ruleInForce(state, { playable }) {
  if (!isFirstTrick(state))
    return tr`You can't lead a heart until a heart or the queen of spades has been played.`;
  return viewOf(state).trick.length
    ? tr`You can't play a heart or the queen of spades on the first trick.`
    : tr`The first trick starts with the ${cardName(playable[0])}.`;
}

/** @type {(screen: TableScreen, size: number) => HTMLElement} */
function passControls(screen, size) {
  screen.hand.limit({ most: size });
  const cards = screen.hand.chosen;
  const lacking = size - cards.length;
  const label = lacking ? tr`${cards.length} of ${size} picked` : tr`Pass ${cardCount(size)}`;
  return moveButton(label, "Enter", () => screen.move({ t: "pass_cards", cards }), "primary", {
    disabled: lacking > 0,
  });
}
