// The play that every server gets: quick to choose, and with all that can happen in a round.

import { RANKS, ofRank, rankOf } from "../servers/cards.js";

const CHANCE = { object: 0.08, falseLead: 0.25, falseFollow: 0.3 };
const BETTING = { fold: 0.6, raise: 0.12, open: 0.35 };

/** Numbers from 0 up to 1, by a Lehmer generator. */
export function seeded(seed) {
  const modulus = 2 ** 31 - 1;
  let state = (((seed + 1) ** 2 * 7919) % (modulus - 1)) + 1;
  const next = () => (state = (state * 48271) % modulus) / modulus;
  next();
  return next;
}

export const pick = (items, random) => items[Math.floor(random() * items.length)];

export function choose({ hand, objecting, claim }, random) {
  if (objecting) return { t: random() < CHANCE.object ? "object" : "accept" };
  if (claim === null) {
    const rank = rankOf(pick(hand, random));
    const said = random() < CHANCE.falseLead ? pick(RANKS, random) : rank;
    return { t: "play", cards: ofRank(hand, rank), claim: said };
  }
  const cards = ofRank(hand, claim);
  if (cards.length) return { t: "play", cards };
  return random() < CHANCE.falseFollow ? { t: "play", cards: [pick(hand, random)] } : { t: "pass" };
}

/** Hold'em, from the prompt alone. A raise is to between the least allowed and twice that. */
export function bet({ asked: { to_call, min_to, max_to } }, random) {
  const drawn = random();
  if (min_to && drawn < (to_call ? BETTING.raise : BETTING.open)) {
    return { t: "raise", to: Math.min(Math.round(min_to * (1 + random())), max_to) };
  }
  if (!to_call) return { t: "check" };
  return { t: drawn < 1 - BETTING.fold ? "call" : "fold" };
}
