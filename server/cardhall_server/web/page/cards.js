import { h, svg } from "./dom.js";
import { cardName } from "./words.js";

/** @param {string} name a card, or "back" */
export const card = (name) =>
  svg(
    "svg",
    { class: "card", viewBox: "0 0 100 140", "aria-hidden": true },
    svg("use", { href: `#card-${name}` }),
  );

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
  return [...cards].sort((one, other) => place(one) - place(other));
}
