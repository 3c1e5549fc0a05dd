import { randomInt } from "node:crypto";

export const RANKS = [..."A23456789TJQK"];
export const DECK = [..."HDCS"].flatMap((suit) => RANKS.map((rank) => rank + suit));

export const rankOf = (card) => card[0];
export const ofRank = (cards, rank) => cards.filter((card) => rankOf(card) === rank);
export const without = (cards, gone) => cards.filter((card) => !gone.includes(card));

/** Four hands. `below(n)` draws a whole number under n. */
export function dealt(below = randomInt) {
  const deck = [...DECK];
  for (let last = deck.length - 1; last > 0; last--) {
    const drawn = below(last + 1);
    [deck[last], deck[drawn]] = [deck[drawn], deck[last]];
  }
  return [0, 13, 26, 39].map((start) => deck.slice(start, start + 13));
}
