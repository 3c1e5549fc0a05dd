// What lies over something else on a script's table, and what of the player's is off the screen.
/* global document, innerWidth, innerHeight */
() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const box = (part) => part.getBoundingClientRect();
  const name = (part) => part.ariaLabel ?? (part.textContent || part.className);
  const SLACK = 3;
  const overlap = (one, other) =>
    Math.min(one.right, other.right) - Math.max(one.left, other.left) > SLACK &&
    Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > SLACK;
  const owner = (part) => part.closest(".pile, .seat") ?? part;
  const parts = all(
    ".board :is(.portrait, .plate, .shown li, .laid:not([aria-pressed=true]), .pile-name)",
  );
  const covered = parts.flatMap((one, at) =>
    parts
      .slice(at + 1)
      .filter((other) => owner(one) !== owner(other) && overlap(box(one), box(other)))
      .map((other) => `${name(one)} / ${name(other)}`),
  );
  const beside = [...parts, ...all(".tray button")].filter(
    (part) => box(part).left < -SLACK || box(part).right > innerWidth + SLACK,
  );
  const below = all(".controls button, .hand").filter(
    (part) => box(part).bottom > innerHeight + SLACK,
  );
  return [...covered, ...[...beside, ...below].map((part) => `${name(part)} is off the screen`)];
};
