// Bluff for both peers. A table is plain data, so that boardgame.io can hold it as its state.

import { RANKS, dealt, ofRank, rankOf, without } from "./cards.js";

export const SEATS = [0, 1, 2, 3];
const MOST_CARDS_IN_A_PLAY = 4;
const MOST_PLAYS = 1000;
const MOVES_IN = {
  between: ["ready"],
  master: ["play"],
  following: ["play", "pass"],
  objections: ["object", "accept"],
};

const after = (seat) => (seat + 1) % SEATS.length;

export function newTable({ clockSeconds, stacked = null }) {
  return {
    clockMs: clockSeconds * 1000,
    stacked,
    phase: "between",
    waiting: SEATS,
    prompt: 0,
    deadline: null,
    hands: SEATS.map(() => []),
    pile: [],
    claim: null,
    lastPlay: null,
    plays: 0,
    passes: 0,
    winners: [0],
    totals: SEATS.map(() => 0),
  };
}

/** Why this seat may not make this move, or null if it may. */
export function refusal(table, seat, prompt, move) {
  const stale = table.phase !== "between" && prompt !== table.prompt;
  if (stale || !table.waiting.includes(seat)) return "stale_prompt";
  if (!MOVES_IN[table.phase].includes(move?.t)) return "wrong_move";
  if (move.t !== "play") return null;

  const { cards, claim = table.claim } = move;
  if (!Array.isArray(cards) || !cards.length || cards.length > MOST_CARDS_IN_A_PLAY) {
    return "wrong_count";
  }
  const hand = table.hands[seat];
  if (!cards.every((card, at) => hand.includes(card) && cards.indexOf(card) === at)) {
    return "not_in_hand";
  }
  return RANKS.includes(claim) && claim === (table.claim ?? claim) ? null : "wrong_claim";
}

/** Makes a move that was not refused, and returns what happened, secrets and all. */
export const apply = (table, seat, move) => MOVES[move.t](table, seat, move);

/** What is played for a seat whose clock has run out. */
export function defaultMove(table, seat) {
  if (table.phase !== "master") return { t: table.phase === "following" ? "pass" : "accept" };
  const hand = table.hands[seat];
  const groups = hand.map((card) => ofRank(hand, rankOf(card)));
  const cards = groups.reduce((most, group) => (group.length > most.length ? group : most));
  return { t: "play", cards, claim: rankOf(cards[0]) };
}

const MOVES = {
  ready(table, seat) {
    const ready = { t: "player_ready", seat };
    if (othersAwaited(table, seat)) return [ready];
    const hands = table.stacked ?? dealt();
    table.hands = [...hands];
    table.plays = 0;
    return [ready, { t: "round_start", hands }, lead(table, table.winners[0])];
  },

  play(table, seat, { cards, claim = table.claim }) {
    table.hands[seat] = without(table.hands[seat], cards);
    table.pile.push(...cards);
    table.claim = claim;
    table.lastPlay = { seat, count: cards.length };
    table.plays++;
    table.passes = 0;
    const played = { t: "played", seat, count: cards.length, claim, cards };
    return [played, ask(table, "objections", without(SEATS, [seat]))];
  },

  accept(table, seat) {
    const accepted = { t: "accepted", seat };
    if (othersAwaited(table, seat)) return [accepted];
    return [accepted, result(table) ?? ask(table, "following", [after(table.lastPlay.seat)])];
  },

  object(table, seat) {
    const { seat: against, count } = table.lastPlay;
    const taken = [...table.pile];
    const cards = taken.slice(-count);
    const bluff = cards.some((card) => rankOf(card) !== table.claim);
    const [loser, winner] = bluff ? [against, seat] : [seat, against];
    table.hands[loser] = [...table.hands[loser], ...taken];
    const objected = { t: "objected", seat, cards, loser, count: taken.length, taken };
    return [objected, result(table) ?? lead(table, winner)];
  },

  pass(table, seat) {
    const passed = { t: "passed", seat };
    if (++table.passes < SEATS.length) return [passed, ask(table, "following", [after(seat)])];
    return [passed, { t: "broomed", count: table.pile.length }, lead(table, after(seat))];
  },
};

function othersAwaited(table, seat) {
  table.waiting = without(table.waiting, [seat]);
  return table.waiting.length > 0;
}

function lead(table, seat) {
  table.pile = [];
  table.claim = null;
  return ask(table, "master", [seat]);
}

function ask(table, phase, to) {
  table.phase = phase;
  table.waiting = to;
  table.deadline = Date.now() + table.clockMs;
  const t = phase === "objections" ? "object_now" : "your_turn";
  return { t, prompt: ++table.prompt, to, claim: table.claim, deadline: table.deadline };
}

function result(table) {
  const counts = table.hands.map((hand) => hand.length);
  const fewest = Math.min(...counts);
  if (fewest > 0 && table.plays < MOST_PLAYS) return null;
  const winners = SEATS.filter((seat) => counts[seat] === fewest);
  const totals = table.totals.map((total, seat) => total + winners.includes(seat));
  Object.assign(table, { phase: "between", waiting: SEATS, deadline: null, winners, totals });
  return { t: "round_over", winners, totals };
}
