// The server that this page came from, and who we are to it.

import { CardhallError, connect } from "../cardhall_js/index.js";

/**
 * @typedef {object} GameEntry
 * @property {string} game
 * @property {string} title
 * @property {string[]} rules
 * @property {import("./form.js").Schema} options
 * @property {Record<string, import("./form.js").Schema>} moves
 * @property {string[]} bots
 * @property {number | null} min_seats
 */

const MOODS = ["Lucky", "Sly", "Bold", "Calm", "Merry", "Swift", "Wily", "Brave"];
const BEASTS = ["Otter", "Fox", "Heron", "Badger", "Lynx", "Magpie", "Hare", "Wren"];

/** @param {string[]} words */
const anyOf = (words) => words[Math.floor(Math.random() * words.length)];

// A tab may have a player of its own, so that one browser can fill several seats.
const storage = () => (sessionStorage.getItem("cardhall.apart") ? sessionStorage : localStorage);

export const me = {
  get token() {
    return storage().getItem("cardhall.token") ?? "";
  },

  get named() {
    return storage().getItem("cardhall.named") !== null;
  },
  get name() {
    return storage().getItem("cardhall.name") ?? `${anyOf(MOODS)} ${anyOf(BEASTS)}`;
  },

  /**
   * A guest's name is in its token, so another name is another guest.
   * @param {string} name
   */
  rename(name) {
    storage().setItem("cardhall.named", "yes");
    if (name.trim() === "" || name.trim() === storage().getItem("cardhall.name")) return;
    storage().setItem("cardhall.name", name.trim());
    storage().removeItem("cardhall.token");
  },

  setApart() {
    sessionStorage.clear();
    sessionStorage.setItem("cardhall.apart", "yes");
  },
};

// A tab keeps the key to its own seat, whoever the browser's player has become in another.
export const keys = {
  /** @param {string} code */
  to: (code) => sessionStorage.getItem(`cardhall.seat.${code.toUpperCase()}`) ?? "",
  /** @type {(code: string, token: string) => void} */
  keep: (code, token) => sessionStorage.setItem(`cardhall.seat.${code}`, token),
  /** @param {string} code */
  drop: (code) => sessionStorage.removeItem(`cardhall.seat.${code.toUpperCase()}`),
};

/** @type {(code?: string) => Promise<import("../cardhall_js/index.js").Client>} */
export async function signIn(code = "") {
  const { name } = me;
  const token = keys.to(code) || me.token;
  try {
    const client = await connect(new URL("ws", document.baseURI), {
      name,
      token,
      patienceMs: Infinity,
    });
    if (!token) {
      storage().setItem("cardhall.name", client.name);
      storage().setItem("cardhall.token", client.token);
    }
    return client;
  } catch (error) {
    // A server without Redis forgets its guests when it restarts.
    if (!(token && error instanceof CardhallError && error.code === "bad_token")) throw error;
    keys.drop(code);
    if (token === me.token) storage().removeItem("cardhall.token");
    return signIn();
  }
}

/**
 * @param {string} path under /api
 * @param {string} [token]
 */
export async function read(path, token) {
  const headers = token ? { Authorization: `Bearer ${token}` } : undefined;
  const reply = await fetch(`api/${path}`, { headers, credentials: "omit" }).catch(() => null);
  const body = await reply?.json().catch(() => null);
  if (reply?.ok && body) return body;
  throw new CardhallError(
    body ?? { code: "disconnected", message: "The server can't be reached." },
  );
}
