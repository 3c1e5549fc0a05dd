// SHA-256 and its HMAC. Browsers keep theirs from a page on plain HTTP, so it is worked out here too.

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

const BLOCK = 64;

const PRIMES = /** @type {number[]} */ ([]);
for (let number = 2; PRIMES.length < 64; number++) {
  if (PRIMES.every((prime) => number % prime)) PRIMES.push(number);
}

/** The first 32 bits after the point. @param {number} root */
const fraction = (root) => (root % 1) * 2 ** 32;
const FIRST_STATE = Int32Array.from(PRIMES.slice(0, 8), (prime) => fraction(Math.sqrt(prime)));
const ROUND_CONSTANTS = Int32Array.from(PRIMES, (prime) => fraction(Math.cbrt(prime)));

/** @param {Bytes} message */
export const sha256 = async (message) =>
  crypto.subtle ? new Uint8Array(await crypto.subtle.digest("SHA-256", message)) : digest(message);

/**
 * A function that gives the HMAC-SHA-256 of each message under this key.
 * @type {(key: Bytes) => Promise<(message: Bytes) => Promise<Bytes>>}
 */
export async function signer(key) {
  if (!crypto.subtle) return async (message) => hmac(key, message);
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const imported = await crypto.subtle.importKey("raw", key, algorithm, false, ["sign"]);
  return async (message) => new Uint8Array(await crypto.subtle.sign("HMAC", imported, message));
}

/** As in RFC 2104. @type {(key: Bytes, message: Bytes) => Bytes} */
function hmac(key, message) {
  /** @type {(mask: number, rest: Bytes) => Bytes} */
  const keyed = (mask, rest) => {
    const bytes = new Uint8Array(BLOCK + rest.length);
    bytes.set(key.length > BLOCK ? digest(key) : key);
    for (let at = 0; at < BLOCK; at++) bytes[at] ^= mask;
    bytes.set(rest, BLOCK);
    return digest(bytes);
  };
  return keyed(0x5c, keyed(0x36, message));
}

/** As in FIPS 180-4. @type {(message: Bytes) => Bytes} */
function digest(message) {
  const padded = new Uint8Array(Math.ceil((message.length + 9) / BLOCK) * BLOCK);
  padded.set(message);
  padded[message.length] = 0x80;
  const view = new DataView(padded.buffer);
  view.setBigUint64(padded.length - 8, BigInt(message.length * 8));
  const state = FIRST_STATE.slice();
  const words = new Int32Array(64);
  for (let start = 0; start < padded.length; start += BLOCK) {
    for (let at = 0; at < 16; at++) words[at] = view.getInt32(start + 4 * at);
    compress(state, words);
  }
  state.forEach((word, at) => view.setInt32(4 * at, word));
  return padded.slice(0, 32);
}

/** @type {(word: number, by: number) => number} */
const rotated = (word, by) => (word >>> by) | (word << (32 - by));

/**
 * Mixes a block into the state.
 * @param {Int32Array} state
 * @param {Int32Array} words the block's 16, and room for 48 more
 */
function compress(state, words) {
  for (let at = 16; at < 64; at++) {
    const [early, late] = [words[at - 15], words[at - 2]];
    const sigma0 = rotated(early, 7) ^ rotated(early, 18) ^ (early >>> 3);
    const sigma1 = rotated(late, 17) ^ rotated(late, 19) ^ (late >>> 10);
    words[at] = words[at - 16] + sigma0 + words[at - 7] + sigma1;
  }
  let [a, b, c, d, e, f, g, h] = state;
  for (let at = 0; at < 64; at++) {
    const sum0 = rotated(a, 2) ^ rotated(a, 13) ^ rotated(a, 22);
    const sum1 = rotated(e, 6) ^ rotated(e, 11) ^ rotated(e, 25);
    const first = h + sum1 + ((e & f) ^ (~e & g)) + ROUND_CONSTANTS[at] + words[at];
    const second = sum0 + ((a & b) ^ (a & c) ^ (b & c));
    [a, b, c, d, e, f, g, h] = [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
  }
  [a, b, c, d, e, f, g, h].forEach((word, at) => (state[at] += word));
}
