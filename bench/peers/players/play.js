// The play that every server gets: quick to choose, and with all that can happen in a round.

import { RANKS, ofRank, rankOf } from "../servers/cards.js";

const CHANCE = { object: 0.08, falseLead: 0.25, falseFollow: 0.3 };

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
