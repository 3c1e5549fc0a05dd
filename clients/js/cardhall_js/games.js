// How the built-in games' events change a view. Any other but a script sends its view with each move.

import { withItem, withoutOne } from "./lists.js";
import { script } from "./script.js";

/** @import {BluffView, ClimbingView, DouDizhuView, Games, View} from "./index.js" */

/**
 * @typedef {object} Folding
 * @property {(view: View, options: any) => object} begin the view's own fields, at the deal
 * @property {(view: any, event: any) => object | undefined} apply those that change
 */

/** @param {string} claims */
const noPile = (claims) => ({
  phase: claims === "ascending" ? "following" : "master",
  claim: null,
  pile: 0,
  last_play: null,
  accepted: [],
  passed: [],
});

/** @type {Folding} */
const bluff = {
  begin: (_, { decks, claims }) => ({ ...noPile(claims), decks, claims, broomed: 0, plays: 0 }),

  /** @type {(view: BluffView, event: Games["bluff"]["events"]) => Partial<BluffView> | undefined} */
  apply(view, event) {
    switch (event.t) {
      case "played":
        return {
          ...putDown(view, event.seat, event.count, event.cards),
          phase: "objections",
          turn: after(view, event.seat),
          claim: event.claim,
          pile: event.pile,
          last_play: { seat: event.seat, count: event.count },
          accepted: [],
          passed: [],
          plays: view.plays + 1,
        };
      case "accepted": {
        const accepted = [...view.accepted, event.seat];
        return {
          accepted,
          phase: accepted.length < view.counts.length - 1 ? view.phase : "following",
        };
      }
      case "passed":
        return { passed: [...view.passed, event.seat], turn: after(view, event.seat) };
      case "objected":
        return {
          ...noPile(view.claims),
          ...pickUp(view, event.loser, event.count, event.taken),
          ...(view.claims !== "ascending" && { turn: event.bluff ? event.seat : event.against }),
        };
      case "broomed":
        return { ...noPile(view.claims), broomed: view.broomed + event.count };
    }
  },
};

/** @type {Folding} */
const climbing = {
  begin: ({ counts }) => ({
    to_beat: null,
    trick: counts.map(() => null),
    played: counts.map(() => []),
  }),

  /** @type {(view: ClimbingView, event: Games["paodekuai"]["events"]) => Partial<ClimbingView> | undefined} */
  apply(view, event) {
    const { seat } = event;
    switch (event.t) {
      case "played":
        return {
          ...putDown(view, seat, event.cards.length, event.cards),
          to_beat: { seat, cards: event.cards, combo: event.combo },
          trick: withItem(view.trick, seat, event.cards),
          played: withItem(view.played, seat, [...view.played[seat], ...event.cards]),
          turn: after(view, seat),
        };
      case "passed":
        return { trick: withItem(view.trick, seat, []), turn: after(view, seat) };
      case "trick_won":
        return { to_beat: null, trick: view.trick.map(() => null), turn: seat };
    }
  },
};

/** @type {Folding} */
const doudizhu = {
  begin: (view, options) => ({
    ...climbing.begin(view, options),
    ...{ phase: "auction", bid: 0, calls: view.counts.map(() => null), landlord: null },
    ...{ kitty: [], turns: [], bombs: 0 },
  }),

  /** @type {(view: DouDizhuView, event: Games["doudizhu"]["events"]) => Partial<DouDizhuView> | undefined} */
  apply(view, event) {
    const { seat } = event;
    /** @param {number} points */
    const call = (points) => ({
      calls: withItem(view.calls, seat, points),
      turn: after(view, seat),
    });
    switch (event.t) {
      case "bid":
        return { ...call(event.points), bid: event.points };
      case "landlord": {
        const { kitty } = event;
        const taken = pickUp(view, seat, kitty.length, kitty);
        return { ...taken, phase: "playing", landlord: seat, turn: seat, kitty };
      }
      case "passed":
        if (view.landlord === null) return call(0);
        return { ...climbing.apply(view, event), turns: [...view.turns, []] };
      case "played": {
        const bombs = view.bombs + Number(event.combo === "bomb" || event.combo === "rocket");
        return { ...climbing.apply(view, event), turns: [...view.turns, event.cards], bombs };
      }
      default:
        return climbing.apply(view, event);
    }
  },
};

const GAMES = new Map([
  ["bluff", bluff],
  ["paodekuai", climbing],
  ["doudizhu", doudizhu],
]);

/** @type {(view: View, seat: number) => number} */
const after = (view, seat) => (seat + 1) % view.counts.length;

/** @typedef {(view: View, seat: number, count: number, cards?: readonly string[]) => Pick<View, "hand" | "counts">} Transfer */

/** @type {Transfer} */
function putDown(view, seat, count, cards = []) {
  const counts = withItem(view.counts, seat, view.counts[seat] - count);
  if (seat !== view.seat || !view.hand) return { counts, hand: view.hand };
  // One at a time, as two decks have each card twice.
  return { counts, hand: cards.reduce(withoutOne, view.hand) };
}

/** @type {Transfer} */
function pickUp(view, seat, count, cards = []) {
  const hand = seat === view.seat && view.hand ? [...view.hand, ...cards] : view.hand;
  return { counts: withItem(view.counts, seat, view.counts[seat] + count), hand };
}

/**
 * A built-in game's is only for the version that this SDK was written for.
 * @param {{game: string, game_id: string, script: boolean}} room
 */
export function foldingOf(room) {
  if (room.script) return script;
  return room.game_id === `${room.game}@1` ? GAMES.get(room.game) : undefined;
}
