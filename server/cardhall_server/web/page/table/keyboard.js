// Playing without a pointer.

let byKeyboard = false;
addEventListener("keydown", () => (byKeyboard = true));
addEventListener("pointerdown", () => (byKeyboard = false));

const isBusyElsewhere = () => document.activeElement?.closest("input, select, dialog");

/**
 * On whatever answers the prompt, so that a keyboard is never far from the next move.
 * @param {boolean} promptIsNew
 */
export function keepFocus(promptIsNew) {
  const lost = byKeyboard && document.activeElement === document.body;
  if (!(promptIsNew || lost) || isBusyElsewhere()) return;
  const first =
    document.querySelector("[data-first]") ?? document.querySelector('.hand [tabindex="0"]');
  if (first instanceof HTMLElement) first.focus({ preventScroll: true });
}

/** @param {KeyboardEvent} event */
export function pressShortcut(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || isBusyElsewhere()) return;
  if (event.key === "Enter" && !document.activeElement?.closest(".hand")) return;
  const buttons = /** @type {NodeListOf<HTMLButtonElement>} */ (
    document.querySelectorAll("[aria-keyshortcuts]:enabled")
  );
  for (const each of buttons) {
    if (each.ariaKeyShortcuts?.toLowerCase() !== event.key.toLowerCase()) continue;
    event.preventDefault();
    each.click();
  }
}
