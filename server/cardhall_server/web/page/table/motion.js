// Cards in flight. They are decoration: the table is already as it will be when they land.

import { card } from "../cards.js";
import { h } from "../dom.js";

const MOST_IN_FLIGHT = 8;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {number | null} seat or null for the middle of the table */
function placeOf(seat) {
  const part = seat === null ? ".centre" : `[data-seat="${seat}"] .portrait`;
  const box = document.querySelector(`.room ${part}`)?.getBoundingClientRect();
  return box && `${box.x + box.width / 2}px ${box.y + box.height / 2}px`;
}

/**
 * @param {number} count of cards, face down
 * @param {number | null} from
 * @param {number | null} to
 */
export function fly(count, from, to, delay = 0) {
  const [start, end] = [placeOf(from), placeOf(to)];
  if (stillness.matches || document.hidden || !start || !end) return;
  for (let number = 0; number < Math.min(count, MOST_IN_FLIGHT); number++) {
    const flier = h(".flier", {}, card("back"));
    document.body.append(flier);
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
    const flight = flier.animate(path, {
      duration: 420,
      delay: delay + number * 60,
      easing: "ease-out",
    });
    flight.onfinish = flight.oncancel = () => flier.remove();
  }
}

/** @param {number} seats */
export function deal(seats) {
  for (let seat = 0; seat < seats; seat++) fly(4, null, seat, seat * 90);
}
