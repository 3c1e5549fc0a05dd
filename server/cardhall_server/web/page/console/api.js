// The console's calls to the server. The token goes only in a header, which no other site can add.

const TOKEN = "cardhall.admin";

/** It is kept for this tab alone. */
export const token = {
  get: () => sessionStorage.getItem(TOKEN) ?? "",
  /** @param {string} text */
  set: (text) => sessionStorage.setItem(TOKEN, text),
};

export class Refusal extends Error {
  /** @param {{message: string, code?: string, reason?: string}} body */
  constructor({ message, code = "", reason = "" }) {
    super(message.replaceAll("`", ""));
    this.causes = [code, reason];
  }
}

/** @type {(error: unknown, cause: string) => boolean} by its code or its reason */
export const isRefusal = (error, cause) => error instanceof Refusal && error.causes.includes(cause);

/** path`rooms/${code}` escapes its values. @type {(parts: TemplateStringsArray, ...values: (string | number)[]) => string} */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

/** @type {(method: string, path: string, fields?: object) => Promise<any>} under /api */
export async function call(method, path, fields) {
  // A header holds bytes, one for each character.
  const bytes = String.fromCharCode(...new TextEncoder().encode(token.get()));
  const reply = await fetch(`api/${path}`, {
    method,
    headers: { Authorization: `Bearer ${bytes}`, "Content-Type": "application/json" },
    body: fields && JSON.stringify(fields),
    credentials: "omit",
  }).catch(() => null);
  const body = await reply?.json().catch(() => null);
  if (reply?.ok && body) return body;
  throw new Refusal(body ?? { message: "The server can't be reached." });
}

/** @type {(path: string, query?: Record<string, string>) => Promise<any>} */
export const read = (path, query) =>
  call("GET", query ? `${path}?${new URLSearchParams(query)}` : path);

/** A round with all its steps. @param {string} path */
export async function readRound(path) {
  const round = await read(path);
  while (round.next !== null) {
    const { steps, next } = await read(path, { after: round.next });
    round.steps.push(...steps);
    round.next = next;
  }
  return round;
}
