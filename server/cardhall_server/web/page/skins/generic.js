// Any game at all: its view as a list, and a form for each kind of move, made from its schema.

import { row } from "../cards.js";
import { h, submitting } from "../dom.js";
import { field, plain, valuesOf } from "../form.js";
import { nameAt } from "../table/narration.js";
import { cardName, isCard, RANKS, spelledOut } from "../words.js";
import { moveButton } from "./keys.js";

/** @import {TableScreen} from "../table/screen.js" */

const SHOWN_ELSEWHERE = ["seat", "hand", "counts", "turn", "phase"];
const OF_EVERY_PROMPT = ["t", "to", "moves", "default", "prompt", "deadline_ms", "timeout_ms"];
const NOT_THE_GAMES =
  /^(your_turn|object_now|waiting_for|view|chat|presence|snapshot|ended|shuffle_checked|(ready|start)_clock|sitting_out|room_closed|player_.*)$/;

/** @type {(fields: object, but: string[]) => [string, any][]} */
const filled = (fields, but) =>
  Object.entries(fields).filter(([name, value]) => !but.includes(name) && inWords(value) !== "");

/** @type {(value: any) => string} */
function inWords(value) {
  if (isCard(value)) return cardName(value);
  if (value === null || typeof value !== "object") return String(value ?? "");
  if (Array.isArray(value)) {
    // A list may be by seat, so an empty item keeps its place.
    const items = value.map(inWords);
    const between = value.some(Array.isArray) ? "; " : ", ";
    return items.some(Boolean) ? items.map((item) => item || "–").join(between) : "";
  }
  return filled(value, ["t"])
    .map(([name, inner]) => `${name.replaceAll("_", " ")} ${inWords(inner)}`)
    .join(", ");
}

/** @param {any} value */
const areCards = (value) => [value].flat().every(isCard);

/** @param {any} value */
const inPictures = (value) => (areCards(value) ? row([value].flat(), "small") : inWords(value));

/** @type {import("./index.js").Skin} */
export const generic = {
  emblem: ["AS", "AH", "AC", "AD"],
  ranks: `${RANKS.join("")}BR`,

  centre({ view }) {
    // Cards come first, as a phone shows only the first few without scrolling.
    const fields = filled(view ?? {}, SHOWN_ELSEWHERE).sort(
      ([, one], [, other]) => +areCards(other) - +areCards(one),
    );
    const facts = fields.map(([name, value]) =>
      h("div", { key: name }, h("dt", {}, spelledOut(name)), h("dd", {}, inPictures(value))),
    );
    return h("dl.facts", { tabindex: 0, "aria-label": "On the table" }, facts);
  },

  saying: () => undefined,

  narrate({ t, seat, ...rest }, state) {
    if (NOT_THE_GAMES.test(t) || ("prompt" in rest && "moves" in rest)) return;
    const what = [t.replaceAll("_", " "), inWords(rest)].filter(Boolean).join(": ");
    const who = seat === state.seat ? "You" : nameAt(state, seat);
    return typeof seat === "number" ? `${who} ${what}.` : `${spelledOut(what)}.`;
  },

  animate() {},

  question(prompt) {
    const asked = filled(prompt, OF_EVERY_PROMPT).filter(
      ([, value]) => !Array.isArray(value) || !value.some(Array.isArray),
    );
    return `Your turn. ${asked.map(([name, value]) => `${spelledOut(name)}: ${inWords(value)}.`).join(" ")}`;
  },

  controls(screen, prompt) {
    const { t, ...rest } = prompt.default;
    const suggestion = [t.replaceAll("_", " "), ...Object.values(rest).map(inWords)]
      .filter(Boolean)
      .join(" ");
    return [
      prompt.moves.map((/** @type {string} */ kind) =>
        moveForm(screen, kind, (move) => screen.move(move)),
      ),
      moveButton(`Default: ${suggestion}`, "D", () => screen.move(prompt.default), "quiet"),
    ];
  },
};

/**
 * For the moves that an open prompt doesn't have already.
 * @type {(screen: TableScreen, offer: {moves: readonly string[]}) => HTMLElement[]}
 */
export const offerControls = (screen, { moves }) =>
  moves
    .filter((kind) => !screen.room.state.prompt?.moves.includes(kind))
    .map((kind) => moveForm(screen, kind, (move) => screen.takeOffer(move)));

/**
 * A list is typed as `AS 2S 3S`, a list of lists as `AS 2S 3S; 4H 4D 4C`, and anything as JSON.
 * @type {(text: any, schema: import("../form.js").Schema) => unknown}
 */
function valueOf(text, schema) {
  const { type, items = {} } = plain(schema);
  if (typeof text !== "string" || type === "string") return text;
  if (/^\s*[[{]/.test(text)) {
    try {
      return JSON.parse(text);
    } catch {
      return text; // the server's refusal says what the field takes
    }
  }
  if (type !== "array") return text;
  const parts = text.split(plain(items).type === "array" ? ";" : /[\s,]+/);
  return parts.filter((part) => part.trim()).map((part) => valueOf(part, items));
}

/**
 * A field named `card` or `cards` is filled from the hand.
 * @type {(screen: TableScreen, t: string, send: (move: any) => unknown) => HTMLElement}
 */
function moveForm(screen, t, send) {
  const { properties, required } = screen.game.moves[t];
  const { chosen } = screen.hand;
  const fromHand = {
    ...(properties.cards && { cards: chosen }),
    ...(properties.card && { card: chosen[0] }),
  };
  const lacksCards =
    (required.includes("cards") && !chosen.length) ||
    (required.includes("card") && chosen.length !== 1);
  const asked = Object.keys(properties).filter((name) => name !== "t" && !(name in fromHand));
  const onsubmit = submitting((_, form) => {
    const values = Object.entries(valuesOf(form)).map(([name, value]) => [
      name,
      valueOf(value, properties[name]),
    ]);
    send({ ...Object.fromEntries(values), ...fromHand, t });
  });
  return h(
    "form.move",
    { key: t, onsubmit },
    asked.map((name) => field(name, properties[name])),
    h(
      `button.button${Object.keys(fromHand).length ? ".primary" : ""}`,
      { disabled: lacksCards },
      spelledOut(t),
    ),
  );
}
