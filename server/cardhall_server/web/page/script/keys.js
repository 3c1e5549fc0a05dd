// The arrow keys, among the cards that can be picked wherever they lie.

const PILES = ".room :is(.hand, .pile):has(button)";

/** @param {Element} pile */
const buttonsOf = (pile) => [...pile.querySelectorAll("button")];

/** Left and right go from card to card, and up and down from pile to pile. @param {KeyboardEvent} event */
export function steer(event) {
  const piles = [...document.querySelectorAll(PILES)];
  const pile = /** @type {Element} */ (event.currentTarget);
  const [all, here] = [piles.flatMap(buttonsOf), buttonsOf(pile)];
  const at = all.indexOf(/** @type {HTMLButtonElement} */ (event.target));
  /** @param {number} by */
  const inNextPile = (by) => {
    const cards = buttonsOf(piles[(piles.indexOf(pile) + by + piles.length) % piles.length]);
    return cards.find((card) => card.tabIndex === 0);
  };
  const target = new Map([
    ["ArrowLeft", all.at(at - 1)],
    ["ArrowRight", all[(at + 1) % all.length]],
    ["ArrowUp", inNextPile(-1)],
    ["ArrowDown", inNextPile(1)],
    ["Home", here[0]],
    ["End", here.at(-1)],
  ]).get(event.key);
  if (!target) return;
  event.preventDefault();
  target.focus();
}
