// Checks each deal against what the server had promised before it.

/** @import {RoomState, RoundOver, RoundStart, ShuffleChecked} from "./index.js" */

const DECK = [..."HDCS"].flatMap((suit) => [..."A23456789TJQK"].map((rank) => rank + suit));

/** @param {ArrayBuffer | Uint8Array} bytes */
const hex = (bytes) =>
  Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {string} text */
const utf8 = (text) => new TextEncoder().encode(text);

/** @param {number} bytes */
export const randomHex = (bytes) => hex(crypto.getRandomValues(new Uint8Array(bytes)));

export class Audit {
  // The round that we gave entropy to, the commitment that we had seen, and that entropy.
  #pledge = { round: 0, commitment: "", entropy: "" };
  #unpromised = 0;

  /**
   * Fresh for each deal, and drawn only after its commitment has been seen.
   * @param {RoomState} state
   */
  entropyFor({ round, commitment }) {
    if (this.#pledge.round !== round + 1) {
      this.#pledge = { round: round + 1, commitment, entropy: randomHex(32) };
    }
    return this.#pledge.entropy;
  }

  /**
   * @param {RoomState} before the room just before the deal
   * @param {RoundStart} start
   */
  begin(before, { round, stacked }) {
    if (round !== before.round + 1 || stacked !== before.stacked) this.#unpromised = round;
  }

  /**
   * @param {RoomState} before the room just before the round's end
   * @param {RoundOver} over
   * @returns {Promise<ShuffleChecked>}
   */
  async check(before, over) {
    const [verdict, message] = await this.#judge(before, over.secret ?? "");
    return { t: "shuffle_checked", round: over.round, verdict, message };
  }

  /**
   * @param {RoomState} state
   * @param {string} secret
   * @returns {Promise<[ShuffleChecked["verdict"], string]>}
   */
  async #judge({ room, round, seat, started, stacked, options, commitment }, secret) {
    if (round === this.#unpromised) return ["unfair", "The deal is not the one committed to."];
    if (stacked) return ["unchecked", "The deal was stacked."];
    if (!options.reveal || !started) return ["unchecked", "This table keeps its shuffles secret."];
    if (!crypto.subtle) return ["unchecked", "A page needs HTTPS to check a shuffle."];
    const pledge = this.#pledge.round === round ? this.#pledge : { commitment, entropy: "" };
    const pool = `${room}-${round}`;
    const digest = await crypto.subtle.digest("SHA-256", utf8(`cards-v1|commit|${pool}|${secret}`));
    if (hex(digest) !== pledge.commitment || !/^[0-9a-f]{64}$/.test(secret)) {
      return ["unfair", `The secret of ${pool} is not the one that was committed to.`];
    }
    if (started.hand && seat !== null) {
      if (pledge.entropy && started.entropy[seat] !== pledge.entropy) {
        return ["unfair", `Our entropy was left out of ${pool}.`];
      }
      const { counts, deck_size, entropy } = started;
      const dealt = counts.reduce((sum, count) => sum + count);
      const order = await shuffled(deck_size, pool, secret, entropy);
      const hand = order.filter((_, place) => place < dealt && place % counts.length === seat);
      if (hand.sort().join() !== [...started.hand].sort().join()) {
        return ["unfair", `Our hand in ${pool} is not the one that its shuffle gives.`];
      }
    }
    if (started.hand && pledge.entropy) {
      return ["fair", `${pool} was dealt as the server had promised.`];
    }
    const checked = started.hand ? "its commitment and our hand" : "its commitment";
    return ["fair", `The secret of ${pool} fits ${checked}. This client gave it no entropy.`];
  }
}

/**
 * @param {number} size
 * @param {string} pool
 * @param {string} secret
 * @param {readonly string[]} entropy
 */
async function shuffled(size, pool, secret, entropy) {
  const deck = size % DECK.length === 0 ? DECK : [...DECK, "BJ", "RJ"];
  const bytes = Uint8Array.from(secret.match(/../g) ?? [], (pair) => parseInt(pair, 16));
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", bytes, algorithm, false, ["sign"]);
  const placed = Array.from({ length: size }, async (_, number) => {
    const text = `cards-v1|deck|${pool}|${size}|${entropy.join(",")}|${number}`;
    return hex(await crypto.subtle.sign("HMAC", key, utf8(text))) + deck[number % deck.length];
  });
  return (await Promise.all(placed)).sort().map((entry) => entry.slice(64));
}
