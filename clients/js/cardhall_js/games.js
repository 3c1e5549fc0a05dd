// How the built-in games' events change a view. Any other game sends its view with each move.

/** @import {BluffView, ClimbingView, Games, View} from "./index.js" */

/**
 * @typedef {object} Folding
 * @property {(seats: number) => object} begin the view's own fields, at the deal
 * @property {(view: any, event: any, options: any) => object | undefined} apply those that change
 */

const NO_PILE = {
  phase: "master",
  claim: null,
  pile: 0,
  last_play: null,
  accepted: [],
  passed: [],
};

/** @type {Folding} */
const bluff = {
  begin: () => ({ ...NO_PILE, broomed: 0, plays: 0 }),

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
          ...NO_PILE,
          ...pickUp(view, event.loser, event.count, event.taken),
          turn: event.bluff ? event.seat : event.against,
        };
      case "broomed":
        return { ...NO_PILE, broomed: view.broomed + event.count };
    }
  },
};

/** @type {Folding} */
const climbing = {
  begin: (seats) => ({
    to_beat: null,
    trick: Array(seats).fill(null),
    played: Array(seats).fill([]),
  }),

  /** @type {(view: ClimbingView, event: Games["paodekuai"]["events"]) => Partial<ClimbingView> | undefined} */
  apply(view, event) {
    const { seat } = event;
    switch (event.t) {
      case "played":
        return {
          ...putDown(view, seat, event.cards.length, event.cards),
          to_beat: { seat, cards: event.cards, combo: event.combo },
          trick: view.trick.with(seat, event.cards),
          played: view.played.with(seat, [...view.played[seat], ...event.cards]),
          turn: after(view, seat),
        };
      case "passed":
        return { trick: view.trick.with(seat, []), turn: after(view, seat) };
      case "trick_won":
        return { to_beat: null, trick: view.trick.map(() => null), turn: seat };
    }
  },
};

export const GAMES = new Map([
  ["bluff", bluff],
  ["paodekuai", climbing],
]);

/** @type {(view: View, seat: number) => number} */
const after = (view, seat) => (seat + 1) % view.counts.length;

/** @typedef {(view: View, seat: number, count: number, cards?: readonly string[]) => Pick<View, "hand" | "counts">} Transfer */

/** @type {Transfer} */
function putDown(view, seat, count, cards = []) {
  const counts = view.counts.with(seat, view.counts[seat] - count);
  if (seat !== view.seat || !view.hand) return { counts, hand: view.hand };
  // One at a time, as two decks have each card twice.
  return {
    counts,
    hand: cards.reduce((hand, card) => hand.toSpliced(hand.indexOf(card), 1), view.hand),
  };
}

/** @type {Transfer} */
function pickUp(view, seat, count, cards = []) {
  const hand = seat === view.seat && view.hand ? [...view.hand, ...cards] : view.hand;
  return { counts: view.counts.with(seat, view.counts[seat] + count), hand };
}
