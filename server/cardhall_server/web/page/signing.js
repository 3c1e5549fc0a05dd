// Signing in with a studio's token, on a server that has no guests.

import { h, submitting } from "./dom.js";
import { notice } from "./notice.js";
import { isRefusal, me } from "./server.js";

/** @import {Destination, Page} from "./main.js" */

/** @param {unknown} error */
export const needsSignIn = (error) =>
  isRefusal(error, "no_guests") || (!me.isGuest && isRefusal(error, "bad_token"));

/** @type {(page: Page, destination: Destination) => void} */
export function showSignIn(page, destination) {
  const onsubmit = submitting((fields) => {
    me.adopt(String(fields.get("token")).trim());
    page.go(destination);
  });
  const input = h("input", {
    name: "token",
    type: "password",
    required: true,
    autocomplete: "off",
  });
  const form = h(
    "form.profile",
    { onsubmit },
    h("label", {}, "Sign-in token", input),
    h("button.button.primary", {}, "Sign in"),
  );
  const text = me.isGuest
    ? "This server has no guests. Open the link that its owner gave you, or paste your token."
    : "Your token has expired, or is not for this server. Get a new one from its owner.";
  page.draw(notice("Sign in", text, form));
}
