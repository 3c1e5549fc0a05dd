// Signing in with a studio's token, on a server that has no guests.

import { button, h, submitting } from "./dom.js";
import { languageChoice, tr } from "./language.js";
import { notice } from "./notice.js";
import { isRefusal, me } from "./server.js";

/** @import {Destination, Page} from "./main.js" */

/** @param {unknown} error */
export const needsSignIn = (error) =>
  isRefusal(error, "no_guests") || (!me.isGuest && isRefusal(error, "bad_token"));

/**
 * Anyone can make such a link, so it signs nobody in unasked.
 * @type {(page: Page, destination: Destination, token: string) => void}
 */
export function offerSignIn(page, destination, token) {
  const accept = () => {
    me.adopt(token);
    page.go(destination);
  };
  const text = tr`Whoever made this link can see your cards. Use it only if it is from this game.`;
  const decline = button(tr`No thanks`, () => page.go(destination));
  page.draw(
    notice(tr`Sign in with this link?`, text, button(tr`Sign in`, accept, "primary"), decline),
  );
}

/** The console asks with it too. @type {(label: string, use: (token: string) => void) => HTMLElement} */
export function tokenForm(label, use) {
  const input = { name: "token", type: "password", required: true, autocomplete: "off" };
  return h(
    "form.profile",
    { onsubmit: submitting((fields) => use(String(fields.get("token")).trim())) },
    h("label", {}, label, h("input", input)),
    h("button.button.primary", {}, tr`Sign in`),
  );
}

/** @type {(page: Page, destination: Destination) => void} */
export function showSignIn(page, destination) {
  const form = tokenForm(tr`Sign-in token`, (token) => {
    me.adopt(token);
    page.go(destination);
  });
  form.append(languageChoice());
  const text = me.isGuest
    ? tr`This server has no guests. Open the link that its owner gave you, or paste your token.`
    : tr`Your token has expired, or is not for this server. Get a new one from its owner.`;
  const signOut = () => {
    me.signOut();
    page.go(destination);
  };
  page.draw(notice(tr`Sign in`, text, form, me.isGuest ? [] : button(tr`Sign out`, signOut)));
}
