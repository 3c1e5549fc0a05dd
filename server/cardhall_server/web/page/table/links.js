// Links to a table, to play or to watch.

import { button, h } from "../dom.js";
import { tr } from "../language.js";

/** @param {HTMLInputElement} input */
async function copy(input) {
  input.select();
  try {
    await navigator.clipboard.writeText(input.value);
    return true;
  } catch {
    // Without HTTPS there is only the older way.
    return document.execCommand("copy");
  }
}

/** @type {(hash: string, label: string, action: string, tell: (text: string) => void) => HTMLElement} */
export function copyableLink(hash, label, action, tell) {
  const value = new URL(hash, location.href).href;
  const shown = () =>
    /** @type {HTMLInputElement} */ (document.querySelector(`[aria-label="${label}"]`));
  const onclick = async () =>
    tell(
      (await copy(shown())) ? tr`The link is copied.` : tr`The link is selected, for you to copy.`,
    );
  return h(
    ".invitation",
    {},
    h("input", { readonly: true, value, "aria-label": label, onclick: () => shown().select() }),
    button(action, onclick),
  );
}

/** @param {string} code */
export function watchLink(code) {
  const status = h(
    "small",
    { role: "status" },
    tr`Anyone with this link can watch, and sees no hand.`,
  );
  const tell = (/** @type {string} */ text) => (status.textContent = text);
  return [copyableLink(`#${code}/watch`, tr`Link to watch`, tr`Copy link to watch`, tell), status];
}
