// The server's shuffle, to be run again once its secret is known.

import { sha256, signer } from "./hashing.js";

const DECK = [..."HDCS"].flatMap((suit) => [..."A23456789TJQK"].map((rank) => rank + suit));

/** @param {ArrayBuffer | Uint8Array} bytes */
export const hex = (bytes) =>
  Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {string} text */
const utf8 = (text) => new TextEncoder().encode(text);

/** @type {(pool: string, secret: string) => Promise<string>} */
export const commitment = async (pool, secret) =>
  hex(await sha256(utf8(`cards-v1|commit|${pool}|${secret}`)));

/** @param {number} size */
export function deckOf(size) {
  const deck = size % DECK.length === 0 ? DECK : [...DECK, "BJ", "RJ"];
  return Array.from({ length: size }, (_, number) => deck[number % deck.length]);
}

/**
 * @param {readonly string[]} deck
 * @param {string} pool
 * @param {string} secret
 * @param {readonly string[]} entropy
 */
export async function shuffled(deck, pool, secret, entropy) {
  const bytes = Uint8Array.from(secret.match(/../g) ?? [], (pair) => parseInt(pair, 16));
  const sign = await signer(bytes);
  const placed = deck.map(async (card, number) => {
    const text = `cards-v1|deck|${pool}|${deck.length}|${entropy.join(",")}|${number}`;
    return hex(await sign(utf8(text))) + card;
  });
  return (await Promise.all(placed)).sort().map((entry) => entry.slice(64));
}

/**
 * By code point, as the server sorts. JavaScript's own order differs for emoji.
 * @param {readonly string[]} cards
 */
export const sorted = (cards) =>
  [...cards].sort((one, other) => (hex(utf8(one)) < hex(utf8(other)) ? -1 : 1));

/**
 * Cards go out one at a time from seat 0, passing over each hand that has its count.
 * @type {(cards: readonly string[], counts: readonly number[], seat: number) => string[]}
 */
export function handOf(cards, counts, seat) {
  const hand = [];
  for (let lap = 0, place = 0; lap < Math.min(counts[seat], cards.length); lap++) {
    for (const [at, count] of counts.entries()) {
      if (at === seat) hand.push(cards[place]);
      if (lap < count) place++;
    }
  }
  return hand;
}
