import { button, h } from "./dom.js";

/** @import {Child} from "./dom.js" */
/** @import {GameEntry} from "./server.js" */

/**
 * @param {string} title
 * @param {(close: () => void) => Child} content
 */
export function openDialog(title, content, style = "narrow") {
  const dialog = /** @type {HTMLDialogElement} */ (h(`dialog.${style}`, { "aria-label": title }));
  const close = () => dialog.close();
  const heading = h(
    ".heading",
    {},
    h("h2", {}, title),
    button("", close, "danger.call", { hidden: true }),
    button("✕", close, "quiet", { "aria-label": "Close" }),
  );
  dialog.append(heading, h(".content", {}, content(close)));
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** @param {string} call what a table under a dialog wants of the player, if anything */
export function callFromDialog(call) {
  for (const each of document.querySelectorAll("dialog .call")) {
    each.toggleAttribute("hidden", !call);
    if (each.textContent !== call) each.textContent = call;
  }
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** @param {GameEntry} game */
export function showRules({ title, rules: [gist, ...rules] }) {
  openDialog(`How to play ${title}`, () => [
    h("p.gist", {}, gist),
    h(
      "ol.rules",
      { tabindex: 0 },
      rules.map((rule) => h("li", {}, rule)),
    ),
  ]);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
