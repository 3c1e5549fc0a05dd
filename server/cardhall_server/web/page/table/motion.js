// Cards in flight. They are decoration: the table is already as it will be when they land.

import { card } from "../cards.js";
import { h } from "../dom.js";

const MOST_IN_FLIGHT = 8;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {string} part of the table's screen */
export function centreOf(part) {
  const box = document.querySelector(`.room ${part}`)?.getBoundingClientRect();
  return box && `${box.x + box.width / 2}px ${box.y + box.height / 2}px`;
}

/** @param {number | null} seat or null for the middle of the table */
const placeOf = (seat) =>
  centreOf(seat === null ? ":is(.centre, .middle)" : `[data-seat="${seat}"] .portrait`);

/** @type {(card: () => Element, path: Keyframe[], delay: number) => void} */
function launch(card, path, delay) {
  if (stillness.matches || document.hidden) return;
  const flier = h(".flier", {}, card());
  document.body.append(flier);
  const flight = flier.animate(path, { duration: 420, delay, easing: "ease-out" });
  flight.onfinish = flight.oncancel = () => flier.remove();
}

/**
 * @param {number} count of cards, face down
 * @param {number | null} from
 * @param {number | null} to
 */
export function fly(count, from, to, delay = 0) {
  const [start, end] = [placeOf(from), placeOf(to)];
  if (!start || !end) return;
  for (let number = 0; number < Math.min(count, MOST_IN_FLIGHT); number++) {
    const path = [
      { translate: start, scale: from === null ? 1 : 0.5, opacity: 1 },
      { opacity: 1, offset: 0.85 },
      {
        translate: end,
        scale: to === null ? 1 : 0.5,
        rotate: `${170 + number * 9}deg`,
        opacity: 0,
      },
    ];
    launch(() => card("back"), path, delay + number * 60);
  }
}

/** Upright, so that their faces can be read. @type {(cards: (() => Element)[], start?: string, end?: string) => void} */
export function flyCards(cards, start, end) {
  if (!start || !end) return;
  const path = [
    { translate: start, opacity: 1 },
    { opacity: 1, offset: 0.85 },
    { translate: end, opacity: 0 },
  ];
  cards.slice(0, MOST_IN_FLIGHT).forEach((each, number) => launch(each, path, number * 60));
}

/** @param {number} seats */
export function deal(seats) {
  for (let seat = 0; seat < seats; seat++) fly(4, null, seat, seat * 90);
}
