import { h, svg } from "./dom.js";
import { cardName, isCard } from "./words.js";

/** @param {string} name a card, or "back" */
export const card = (name) =>
  svg(
    "svg",
    { class: "card", viewBox: "0 0 100 140", "aria-hidden": true },
    isCard(name) || name === "back" ? svg("use", { href: `#card-${name}` }) : plainFace(name),
  );

/** @type {Record<string, string>} */
const COLOURS = { R: "#c9283a", Y: "#8f6a00", G: "#1d7a44", B: "#1f5fb8" };
const SHORT_NAME = 3;

/**
 * For a card of a game's own deck. Its text is on the edge that shows from under the next card.
 * A short name such as `R7` is taken to start with its colour.
 * @param {string} name
 */
function plainFace(name) {
  const isShort = name.length <= SHORT_NAME;
  const fill = (isShort && COLOURS[name[0]]) || "#2b2f3a";
  const place = isShort
    ? { x: 9, y: 38, "font-size": name.length < SHORT_NAME ? 32 : 25 }
    : { transform: "translate(12 10) rotate(90)", "font-size": 24 };
  return [
    svg("rect", {
      x: 2,
      y: 2,
      width: 96,
      height: 136,
      rx: 8,
      fill,
      stroke: "#fffdf7",
      "stroke-width": 4,
    }),
    isShort && svg("ellipse", { cx: 50, cy: 90, rx: 32, ry: 34, fill: "#fff3" }),
    svg("text", { ...place, fill: "#fff", "font-weight": 700 }, name),
  ];
}

/**
 * Cards side by side, which overlap as much as they must.
 * @param {readonly string[]} cards
 */
export function row(cards, style = "plain") {
  const label = cards.map(cardName).join(", ");
  const props = { role: "img", "aria-label": label, key: cards.join(), "--count": cards.length };
  return h(
    `.row.${style}`,
    props,
    cards.map((name, at) => h("span", { "--at": at }, card(name))),
  );
}

/**
 * @param {readonly string[]} cards
 * @param {string} ranks from the lowest, after any suits to group the cards by
 */
export function sorted(cards, ranks) {
  const suits = ranks.replace(/[^CDHS]/g, "");
  /** @param {string} name */
  const place = ([rank, suit]) =>
    (suits.indexOf(suit) * ranks.length + ranks.indexOf(rank)) * 4 + "SHCD".indexOf(suit);
  if (!cards.every(isCard)) return [...cards].sort();
  return [...cards].sort((one, other) => place(one) - place(other));
}
