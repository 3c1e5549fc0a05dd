// A script's cards: the standard ones as in every game, and its own from their titles and pictures.

import { card } from "../cards.js";
import { h } from "../dom.js";
import { isCard } from "../words.js";

/** @import {Wording} from "./wording.js" */

const WIDEST_INDEX = 8;

/** The browser's own colours of these names glare on the cloth. */
const SHADES = new Map([
  ["red", "#c9283a"],
  ["yellow", "#e8b923"],
  ["green", "#2f9e55"],
  ["blue", "#2a6fd0"],
  ["purple", "#8347b8"],
]);

/** @param {string} colour */
const shade = (colour) => SHADES.get(colour) ?? (colour || null);

/** @type {(name: string, wording: Wording) => boolean} */
function isStandard(name, { faces }) {
  const face = faces.get(name);
  return isCard(name) && !(face?.title || face?.picture || face?.text);
}

/** @type {(name: string, wording: Wording) => string} */
function titleOf(name, wording) {
  const face = wording.faces.get(name);
  return wording.text(face?.title || (face?.suit && face.rank) || name);
}

/** In letters, of which a Chinese character takes two. @param {string} title */
const widthOf = (title) => title.replaceAll(/\p{Script=Han}/gu, "xx").length;

/**
 * Whether a card can't be told by its corner, so that no other may cover it.
 * @type {(name: string | null, wording: Wording) => boolean}
 */
export const isWordy = (name, wording) =>
  name !== null &&
  !isStandard(name, wording) &&
  (widthOf(titleOf(name, wording)) > WIDEST_INDEX || Boolean(wording.faces.get(name)?.text));

/** @type {(name: string | null, wording: Wording) => Element} */
export function faceOf(name, wording) {
  if (name === null || isStandard(name, wording)) return card(name ?? "back");
  const {
    rank = "",
    suit = "",
    text = "",
    colour = "",
    picture = "",
  } = wording.faces.get(name) ?? {};
  const title = titleOf(name, wording);
  const props = { "aria-hidden": true, "--colour": shade(colour), "--letters": widthOf(title) };
  const image = picture && h("img", { src: picture, alt: "", draggable: "false" });
  if (!isWordy(name, wording)) {
    const edge = suit && h("small", {}, wording.text(suit));
    return h("span.card.numbered", props, h("b", {}, title), image || h("i", {}, title), edge);
  }
  return h(
    "span.card.titled",
    props,
    h("span.picture", {}, image, rank && rank !== title && h("b", {}, wording.text(rank))),
    h("strong", {}, title),
    text && h("small", {}, wording.text(text)),
  );
}

/** The colour of a suit of the game's own. @type {(value: unknown, wording: Wording) => string | null} */
export const colourOf = (value, { faces }) =>
  shade([...faces.values()].find(({ suit }) => suit === value)?.colour ?? "");

/** @type {(wording: Wording) => (one: string | null, other: string | null) => number} */
export function byHandOrder({ faces }) {
  const order = /** @type {(string | null)[]} */ ([...faces.keys(), null]);
  return (one, other) => order.indexOf(one) - order.indexOf(other);
}

/** Cards to look at, outside the table. @type {(cards: readonly string[], style: string, wording: Wording) => HTMLElement} */
export const rowOf = (cards, style, wording) =>
  h(
    `.row.${style}`,
    { role: "img", "aria-label": wording.cards(cards), "--count": cards.length },
    cards.map((name, at) => h("span", { "--at": at }, faceOf(name, wording))),
  );
