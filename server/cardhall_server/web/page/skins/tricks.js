// What Hearts and Spades share: the trick on the table, and playing a card to it.

import { card } from "../cards.js";
import { h } from "../dom.js";
import { tr } from "../language.js";
import { fly } from "../table/motion.js";
import { nameAt } from "../table/narration.js";
import { cardName } from "../words.js";
import { moveButton } from "./keys.js";

/** @import {HeartsView, RoomState, SpadesView, TricksPlayed, TricksYourTurn} from "../../cardhall_js/index.js" */
/** @import {TableScreen} from "../table/screen.js" */

export const SEATS = 4;
export const RANKS = "23456789TJQKA";
const PLACES = ["bottom", "left", "top", "right"];

/** @type {Record<string, string>} By the suit led. */
const FOLLOW = {
  C: tr`Your turn. Follow with a club.`,
  D: tr`Your turn. Follow with a diamond.`,
  H: tr`Your turn. Follow with a heart.`,
  S: tr`Your turn. Follow with a spade.`,
};

/** @type {Record<string, string>} */
const MUST_FOLLOW = {
  C: tr`Clubs were led, so you must play a club.`,
  D: tr`Diamonds were led, so you must play a diamond.`,
  H: tr`Hearts were led, so you must play a heart.`,
  S: tr`Spades were led, so you must play a spade.`,
};

/** @type {(state: RoomState) => HeartsView | SpadesView} */
const viewOf = (state) => /** @type {any} */ (state.view);

/**
 * Where a seat is on this player's screen.
 * @type {(state: RoomState, seat: number) => string}
 */
const placeOf = (state, seat) => PLACES[(seat - (state.seat ?? 0) + SEATS) % SEATS];

/** @type {(trick: readonly string[], trumps?: string) => string} */
function winningCard(trick, trumps) {
  const suit = trick.some((name) => name[1] === trumps) ? trumps : trick[0][1];
  return trick
    .filter((name) => name[1] === suit)
    .reduce((best, name) => (RANKS.indexOf(name[0]) > RANKS.indexOf(best[0]) ? name : best));
}

/**
 * Each card lies before the seat that played it. In a full trick, the winning one stands out.
 * @type {(state: RoomState, trumps?: string) => HTMLElement}
 */
export function trickOnTable(state, trumps) {
  const { trick, leader } = viewOf(state);
  const winner = trick.length === SEATS && winningCard(trick, trumps);
  const cards = trick.map((name, at) => {
    const seat = ((leader ?? 0) + at) % SEATS;
    const props = {
      key: name,
      role: "img",
      "aria-label": `${nameAt(state, seat)}: ${cardName(name)}`,
      "data-place": placeOf(state, seat),
      "data-winning": name === winner,
    };
    return h("span", props, card(name));
  });
  return h(".trick", { role: "group", "aria-label": tr`The trick` }, cards);
}

/** @type {(event: TricksPlayed, state: RoomState) => string} */
export const narratePlay = ({ seat, card }, state) =>
  seat === state.seat
    ? tr`You play the ${cardName(card)}.`
    : tr`${nameAt(state, seat)} plays the ${cardName(card)}.`;

/** @param {{t: string, seat: number}} event */
export function animateTrick(event) {
  if (event.t === "trick_won") fly(SEATS, null, event.seat);
}

/**
 * What is asked of one who holds the suit led.
 * @type {(prompt: TricksYourTurn, state: RoomState) => string | undefined}
 */
export function askToFollow({ playable }, state) {
  const led = viewOf(state).trick[0]?.[1];
  return playable[0][1] === led ? FOLLOW[led] : undefined;
}

/**
 * @param {TableScreen} screen
 * @param {TricksYourTurn} prompt
 * @param {string} ownRule why a card is barred, when it isn't for the suit led
 */
export function playControls(screen, { playable }, ownRule) {
  const led = viewOf(screen.room.state).trick[0]?.[1];
  screen.hand.limit({
    most: 1,
    playable,
    onRefusal(name) {
      screen.problem = playable[0][1] === led && name[1] !== led ? MUST_FOLLOW[led] : ownRule;
      screen.drawSoon();
    },
  });
  const [chosen] = screen.hand.chosen;
  const label = chosen ? tr`Play the ${cardName(chosen)}` : tr`Pick a card`;
  return moveButton(label, "Enter", () => screen.move({ t: "play", card: chosen }), "primary", {
    disabled: !chosen,
  });
}
