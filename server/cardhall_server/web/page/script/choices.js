// The legal moves of a prompt or an offer, and which of them fit what has been picked on the table.

/** @import {Blank, Choice, Choices, ScriptView} from "../../cardhall_js/index.js" */
/** @import {Wording} from "./wording.js" */

/**
 * A field of a move that is picked on the table: from `min` to `max` of the names in `among`.
 * @typedef {object} Slot
 * @property {string} field
 * @property {"one" | "list" | "cards" | "groups"} t only the last two are blanks
 * @property {readonly string[]} among
 * @property {number} min
 * @property {number} max
 */

/**
 * One listed move, or one form.
 * @typedef {object} Option
 * @property {Choice} move
 * @property {boolean} isOffer
 * @property {Slot[]} slots in the order in which they are picked
 * @property {[string, Blank & {t: "number"}][]} numbers
 */

/**
 * An option that the picks so far may lead to.
 * @typedef {object} Fit
 * @property {Option} option
 * @property {Choice | null} move with the picks filled in, once there are enough of them
 * @property {Slot | undefined} slot the one that is being picked
 */

/** Among the picks, it ends a group, or a slot that could take more. */
export const BREAK = "#";

const PICKED_IN_ORDER = ["one", "list", "cards", "groups"];

/** @type {(asked: Choices | null, isOffer: boolean, view: ScriptView, wording: Wording) => Option[]} */
export function optionsOf(asked, isOffer, view, wording) {
  const listed = (asked?.choices ?? []).map((move) => ({ move, blanks: {} }));
  return [...listed, .../** @type {Choices["forms"]} */ (asked?.forms ?? [])].map((form) => {
    const { move } = form;
    /** @type {Option} */
    const option = { move, isOffer, slots: [], numbers: [] };
    for (const [field, value] of Object.entries(move)) {
      const among = /** @type {string[]} */ ([value ?? []].flat(2));
      if (!wording.kindOf(move.t, field) || !among.length) continue;
      // A card that is its own target is picked once.
      const uses = option.slots.filter((slot) => slot.among.includes(among[0])).length;
      if (!Array.isArray(value) && uses >= placesOf(among[0], view).length) continue;
      const t = Array.isArray(value) ? "list" : "one";
      option.slots.push({ field, t, among, min: among.length, max: among.length });
    }
    for (const [field, blank] of /** @type {[string, Blank][]} */ (Object.entries(form.blanks))) {
      if (blank.t === "number") option.numbers.push([field, blank]);
      else option.slots.push({ field, ...blank });
    }
    const turn = (/** @type {Slot} */ slot) => PICKED_IN_ORDER.indexOf(slot.t);
    option.slots.sort((one, other) => turn(one) - turn(other));
    return option;
  });
}

/**
 * Where the card or pile of this name lies. A face that has copies is one in the player's hand.
 * @type {(name: string, view: ScriptView) => string[]}
 */
export function placesOf(name, { piles, seat }) {
  const own = seat === null ? [] : [piles[seat]];
  const pile = [...own, ...piles].find(({ cards }) => cards.includes(name));
  return pile?.cards.flatMap((card, at) => (card === name ? [`${pile.id}#${at}`] : [])) ?? [name];
}

/**
 * The face of a card that a move names, or null if it is unseen.
 * @type {(name: string | null, view: ScriptView) => string | null}
 */
export function faceAt(name, { piles }) {
  if (!name?.includes("#")) return name;
  const [id, index] = name.split("#");
  return piles.find((pile) => pile.id === id)?.cards[Number(index)] ?? null;
}

/**
 * The move with each card that it names put through `change`.
 * @type {(move: Choice, wording: Wording, change: (name: string | null) => string | null) => Choice}
 */
export function withCards(move, wording, change) {
  const fields = Object.entries(move).map(([field, value]) => {
    const isCards = wording.kindOf(move.t, field) === "card";
    return [field, isCards ? /** @type {any[]} */ ([value].flat(2)).map(change) : value];
  });
  return Object.fromEntries(fields);
}

/** @type {(option: Option, picks: readonly string[]) => Fit | null} */
export function fit(option, picks) {
  const [left, move] = [[...picks], { ...option.move }];
  let isWhole = true;
  /** @type {Slot | undefined} */
  let current;
  for (const slot of option.slots) {
    const unused = [...slot.among];
    /** @type {string[][]} */
    const groups = [];
    let taken, isEnded;
    do {
      taken = take(left, unused, slot.max);
      const mayEnd =
        slot.t === "groups"
          ? taken.length >= slot.min || !taken.length
          : taken.length >= slot.min && taken.length < slot.max;
      isEnded = left[0] === BREAK && mayEnd;
      if (isEnded) left.shift();
      if (taken.length) groups.push(taken);
    } while (slot.t === "groups" && isEnded && taken.length);
    const isShort = taken.length < slot.min && (slot.t !== "groups" || taken.length > 0);
    if (isShort && left.length) return null;
    isWhole &&= !isShort;
    const isFull = taken.length === slot.max && slot.t !== "groups";
    if (!left.length && !isEnded && !isFull) current ??= slot;
    if (slot.t === "cards") move[slot.field] = taken;
    if (slot.t === "groups") move[slot.field] = groups;
  }
  return left.length ? null : { option, move: isWhole ? move : null, slot: current };
}

/**
 * Takes the first picks out of both lists, for as long as they are among the `unused`.
 * @type {(picks: string[], unused: string[], most: number) => string[]}
 */
function take(picks, unused, most) {
  const taken = [];
  while (taken.length < most && unused.includes(picks[0])) {
    taken.push(...unused.splice(unused.indexOf(picks[0]), 1));
    picks.shift();
  }
  return taken;
}
