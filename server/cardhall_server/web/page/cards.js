import { h, svg } from "./dom.js";
import { cardName, isCard } from "./words.js";

/** @param {string} name a card, or "back" */
export const card = (name) =>
  svg(
    "svg",
    { class: "card", viewBox: "0 0 100 140", "aria-hidden": true },
    isCard(name) || name === "back" ? svg("use", { href: `#card-${name}` }) : plainFace(name),
  );

/**
 * For a card of a game's own deck. Its text runs down the edge that shows from under the next card.
 * @param {string} name
 */
const plainFace = (name) => [
  svg("rect", { width: 100, height: 140, rx: 8, fill: "#fffdf7", stroke: "#0005" }),
  svg(
    "text",
    { transform: "translate(8 8) rotate(90)", "font-size": 24, "font-weight": 700 },
    name,
  ),
];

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

/** @type {(cards: readonly string[], ranks: string) => string[]} */
export function sorted(cards, ranks) {
  /** @param {string} name */
  const place = (name) => ranks.indexOf(name[0]) * 4 + "SHCD".indexOf(name[1]);
  if (!cards.every(isCard)) return [...cards].sort();
  return [...cards].sort((one, other) => place(one) - place(other));
}
