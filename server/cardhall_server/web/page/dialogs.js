import { button, h } from "./dom.js";
import { tr } from "./language.js";

/** @import {Child} from "./dom.js" */
/** @import {GameEntry} from "./server.js" */

/**
 * @param {string} title
 * @param {(close: () => void) => Child} content
 */
export function openDialog(title, content, style = "narrow") {
  // A double tap asks for it twice.
  const open = [...document.querySelectorAll("dialog[open]")];
  if (open.some((each) => each.getAttribute("aria-label") === title)) return;
  const dialog = /** @type {HTMLDialogElement} */ (h(`dialog.${style}`, { "aria-label": title }));
  const close = () => dialog.close();
  const heading = h(
    ".heading",
    {},
    h("h2", {}, title),
    button("", close, "danger.call", { hidden: true }),
    button("✕", close, "quiet", { "aria-label": tr`Close` }),
  );
  dialog.append(heading, h(".content", {}, content(close)));
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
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

/** @type {(game: GameEntry, more?: Child) => void} */
export function showRules({ title, rules: [gist, ...rules] }, more) {
  openDialog(tr`How to play ${title}`, () => [
    h("p.gist", {}, gist),
    h(
      "ol.rules",
      { tabindex: 0 },
      rules.map((rule) => h("li", {}, rule)),
    ),
    more,
  ]);
}

/** @type {(question: string, outcome: string, action: string, act: () => unknown) => void} */
export function confirmFirst(question, outcome, action, act) {
  openDialog(question, (close) => {
    const confirm = () => {
      close();
      act();
    };
    return [
      h("p", {}, outcome),
      h(
        ".actions",
        {},
        button(tr`Cancel`, close, "", { autofocus: true }),
        button(action, confirm, "danger"),
      ),
    ];
  });
}
