// The admin's console: signing in, and which screen is shown at `#KIND` or `#KIND/ID`.

import { drawCards } from "../art.js";
import { loadCatalog } from "../catalog.js";
import { closeDialogs } from "../dialogs.js";
import { button, h, patch } from "../dom.js";
import { notice } from "../notice.js";
import { isRefusal } from "../server.js";
import { tokenForm } from "../signing.js";
import { showActions } from "./actions.js";
import { causeOf, read, token } from "./api.js";
import { showCluster } from "./cluster.js";
import { showPlayer, showPlayers } from "./players.js";
import { showReports } from "./reports.js";
import { showRoom, showRooms } from "./rooms.js";

/**
 * @typedef {object} Screen
 * @property {(title: string, ...content: import("../dom.js").Child[]) => void} draw
 * @property {(work: () => Promise<unknown>) => Promise<void>} attempt shows the refusal, if any
 * @property {(work: () => Promise<unknown>) => Promise<void>} keepFresh does it again and again
 * @property {AbortSignal} left
 */

/** @typedef {(screen: Screen, id: string) => Promise<void>} Show */

const REFRESH_MS = 2000;

/** @type {Map<string, {label: string, all: Show, one?: Show}>} */
const SCREENS = new Map([
  ["cluster", { label: "Cluster", all: showCluster }],
  ["rooms", { label: "Rooms", all: showRooms, one: showRoom }],
  ["players", { label: "Players", all: showPlayers, one: showPlayer }],
  ["reports", { label: "Reports", all: showReports }],
  ["actions", { label: "Record", all: showActions }],
]);

const root = /** @type {HTMLElement} */ (document.getElementById("screen"));
let leaving = new AbortController();

function leave() {
  leaving.abort();
  leaving = new AbortController();
  closeDialogs();
  root.replaceChildren();
}

function askForToken(problem = "") {
  leave();
  token.set("");
  const form = tokenForm("Admin token", (typed) => {
    token.set(typed);
    read("admin/nodes").then(show, (error) =>
      askForToken(isRefusal(error, "bad_token") ? "That is not the admin token." : causeOf(error)),
    );
  });
  patch(root, notice("Cardhall console", problem, form));
  form.querySelector("input")?.focus();
}

/** @param {string} current */
function navigation(current) {
  const links = [...SCREENS].map(([kind, { label }]) => {
    const href = `#${kind}`;
    // A link to where the tab is gives no `hashchange`.
    const onclick = () => void (location.hash === href && show());
    return h("a.link", { href, onclick, "aria-current": kind === current && "page" }, label);
  });
  const signOut = button("Sign out", () => askForToken(), "quiet");
  return h("nav", { "aria-label": "Console" }, links, signOut);
}

function show() {
  if (!token.get()) return askForToken();
  leave();
  const left = leaving.signal;
  const [named, id = ""] = location.hash.slice(1).split("/");
  const kind = SCREENS.has(named) ? named : "cluster";
  const { label, all, one } = /** @type {any} */ (SCREENS.get(kind));
  const [alert, body] = [h("p.problem.toast", { role: "alert" }), h(".stack")];
  root.append(h("main.lobby.records.console", {}, navigation(kind), alert, body));
  /** @type {Screen} */
  const screen = {
    left,
    draw(title, ...content) {
      if (left.aborted) return;
      document.title = `${title} · Cardhall console`;
      patch(body, [h("h1", {}, h("bdi", {}, title)), content]);
    },
    async attempt(work) {
      alert.textContent = "";
      await work().catch(fail);
    },
    async keepFresh(work) {
      let hadFailed = false;
      while (!left.aborted) {
        const hasFailed = await work().then(() => false, fail);
        // The refusal of an action stays until the next action.
        if (hadFailed && !hasFailed) alert.textContent = "";
        hadFailed = hasFailed;
        await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
      }
    },
  };
  /** @param {Error} error */
  function fail(error) {
    if (!left.aborted && isRefusal(error, "bad_token")) askForToken("The token no longer holds.");
    alert.textContent = causeOf(error);
    return true;
  }
  screen.draw(label);
  screen.attempt(async () => (id && one ? one(screen, decodeURIComponent(id)) : all(screen, "")));
}

document.body.prepend(drawCards());
// Without it, the cards of a script go by their names.
await loadCatalog().catch(() => {});
addEventListener("hashchange", show);
show();
