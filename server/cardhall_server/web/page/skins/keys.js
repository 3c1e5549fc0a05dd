import { button, h } from "../dom.js";

const CAPS = new Map([
  ["Enter", "↵"],
  ["Escape", "⎋"],
]);

/**
 * A button for a move, which a key presses too.
 * @type {(label: string, key: string, onclick: () => unknown, style?: string, props?: object) => HTMLElement}
 */
export const moveButton = (label, key, onclick, style = "", props = {}) =>
  button([label, h("kbd", { "aria-hidden": true }, CAPS.get(key) ?? key)], onclick, style, {
    key,
    "aria-keyshortcuts": key,
    ...props,
  });
