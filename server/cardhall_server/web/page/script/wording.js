// A script's cards, piles, facts and moves, as its players would say them.

import { translationsOf } from "../catalog.js";
import { tr } from "../language.js";
import { nameAt } from "../table/narration.js";
import { SUIT_NAMES, amount, cardCount, cardName, isCard, listed } from "../words.js";

/** @import {Choice, Facts, Pile, RoomState} from "../../cardhall_js/index.js" */
/** @import {Face, ScriptEntry} from "../server.js" */

const SUITS = new Map([..."SHDC"].map((suit, at) => [suit, `${"♠♥♦♣"[at]}\uFE0E`]));

/** The names that the kit itself gives. */
const KIT_WORDS = new Map([
  ["stock", tr`stock`],
  ["hand", tr`hand`],
  ["pass", tr`pass`],
  ["play", tr`play`],
  ["discard", tr`discard`],
]);

/** @param {string} name of a field, a fact or a value */
export const isSeat = (name) => /(^|_)seat$/.test(name);

/** @param {string} text */
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export class Wording {
  #translations;
  #fields;

  /** @param {ScriptEntry} script */
  constructor(script) {
    /** @type {Map<string, Face>} In the order of a hand. */
    this.faces = new Map(script.cards.map((face) => [face.name, face]));
    this.#translations = translationsOf(script);
    this.#fields = script.fields;
    /** @type {unknown[]} In the order of a hand. */
    this.ranks = [...new Set(script.cards.map(({ rank }) => rank))];
    /** Whether it has the standard cards. */
    this.hasSuits = script.cards.some(({ name }) => isCard(name));
  }

  /** @param {string} text the game's own */
  text(text) {
    return this.#translations.get(text) ?? KIT_WORDS.get(text) ?? text;
  }

  /** @param {string} name of a pile, a fact, a move or a field */
  name(name) {
    const text = name.replaceAll("_", " ");
    return this.#translations.get(text) ?? this.text(text.replace(/ seat$/, ""));
  }

  /** @param {string | null} name */
  card(name) {
    const { title = "", suit = "", rank = "" } = this.faces.get(name ?? "") ?? {};
    if (name === null || (isCard(name) && !title)) return cardName(name ?? "back");
    // A title such as "3" is shared by a card of each suit.
    const isShared = suit && rank && (title || rank) === rank;
    const words = isShared ? `${this.text(suit)} ${this.text(rank)}` : this.text(title || name);
    return this.#translations.get(name) ?? words;
  }

  /** A note may be put together from several of the game's words. @param {string} note */
  note(note) {
    return this.#translations.get(note) ?? note.replaceAll(/\S+/g, (word) => this.text(word));
  }

  /** @param {readonly (string | null)[]} cards */
  cards(cards) {
    const seen = cards.filter((card) => card !== null).map((card) => this.card(card));
    const unseen = cards.length - seen.length;
    return listed(unseen ? [...seen, cardCount(unseen)] : seen);
  }

  /** @type {(pile: Pile, state: RoomState) => string} */
  pile({ name, seat }, state) {
    const words = this.name(name);
    return seat === null ? capitalized(words) : `${nameAt(state, seat)} · ${words}`;
  }

  /** @param {unknown} value */
  suit(value) {
    return this.hasSuits ? SUITS.get(String(value)) : undefined;
  }

  /** @type {(name: string, value: unknown, state: RoomState) => string} */
  value(name, value, state) {
    if (Array.isArray(value)) return listed(value.map((each) => this.value(name, each, state)));
    if (typeof value === "boolean") return value ? this.name(name) : tr`not ${this.name(name)}`;
    if (typeof value === "number") return isSeat(name) ? nameAt(state, value) : amount(value);
    if (typeof value !== "string") return tr`none`;
    if (this.faces.has(value)) return this.card(value);
    if (value === "T" && this.hasSuits) return "10";
    return this.suit(value) ? `${this.suit(value)} ${SUIT_NAMES[value]}` : this.text(value);
  }

  /** @type {(name: string, value: Facts[string], state: RoomState) => string} */
  fact(name, value, state) {
    const words = this.value(name, value, state);
    return typeof value === "boolean" ? words : `${this.name(name)} ${words}`;
  }

  /** @type {(text: string, values: Record<string, unknown>, state: RoomState) => string} */
  sentence(text, values, state) {
    const filled = this.text(text).replaceAll(/\{(\w+)[^}]*\}/g, (_, name) =>
      this.value(name, values[name], state),
    );
    return capitalized(/\p{P}$/u.test(filled) ? filled : tr`${filled}.`);
  }

  /**
   * What a field of a move holds, if it is something that lies on the table.
   * @type {(t: string, field: string) => "card" | "pile" | undefined}
   */
  kindOf(t, field) {
    return this.#fields[t]?.[field];
  }

  /**
   * Such as "attack Fire Imp → Reef Crab". Its cards are faces, null if unseen, or "" for none.
   * @type {(move: Choice, state: RoomState<"script">) => string}
   */
  move({ t, ...fields }, state) {
    const [things, values] = /** @type {string[][]} */ ([[], []]);
    let isAfterName = false;
    for (const [field, value] of Object.entries(fields)) {
      const [kind, all] = [this.kindOf(t, field), /** @type {any[]} */ ([value].flat(2))];
      const piles = state.view?.piles.filter(({ id }) => all.includes(id)) ?? [];
      if (kind === "card") things.push(this.cards(all.filter((card) => card !== "")));
      else if (kind === "pile") things.push(listed(piles.map((pile) => this.pile(pile, state))));
      else if (value !== null) {
        // A name may end in a number, as in "ask Bot 2 (6)".
        const words = this.value(field, value, state);
        values.push(isAfterName ? `(${words})` : words);
        isAfterName = isSeat(field);
      }
    }
    return [this.name(t), things.filter(Boolean).join(" → "), ...values].filter(Boolean).join(" ");
  }
}
