// Which screen is shown: the lobby at `#`, a table at `#CODE`, and watching it at `#CODE/watch`.

import { drawCards } from "./art.js";
import { closeDialogs, messageOf } from "./dialogs.js";
import { button, patch } from "./dom.js";
import { showLobby } from "./lobby.js";
import { notice } from "./notice.js";
import { read } from "./server.js";
import { showTable } from "./table/entering.js";

/**
 * @typedef {object} Destination
 * @property {string} [code] of a table; or else
 * @property {string} [match] the game of a quick match; or else it is the lobby
 * @property {boolean} [watch]
 * @property {string} [bots] the level of the bots that are to fill the table
 */

/**
 * @typedef {object} Page
 * @property {import("./server.js").GameEntry[]} games
 * @property {(destination: Destination) => void} go
 * @property {(children: import("./dom.js").Child) => void} draw does nothing once the screen is left
 * @property {AbortSignal} left
 */

const screen = /** @type {HTMLElement} */ (document.getElementById("screen"));
let leaving = new AbortController();
/** @type {Page["games"]} */
let games = [];

/** @param {Destination} destination */
function show(destination) {
  leaving.abort();
  leaving = new AbortController();
  const left = leaving.signal;
  closeDialogs();
  screen.replaceChildren();
  document.title = "Cardhall";
  /** @type {Page} */
  const page = { games, go, left, draw: (children) => left.aborted || patch(screen, children) };
  if (destination.code || destination.match) showTable(page, destination);
  else showLobby(page);
}

/** @param {Destination} destination */
function go(destination) {
  const { code = "", watch } = destination;
  const hash = `#${encodeURIComponent(code)}${watch ? "/watch" : ""}`;
  if (hash !== (location.hash || "#") || destination.match) history.pushState(null, "", hash);
  show(destination);
}

function followAddress() {
  const [code, how] = location.hash.slice(1).replaceAll("%20", "").split("/");
  show({ code, watch: how === "watch" });
}

async function start() {
  try {
    ({ games } = await read("games"));
  } catch (error) {
    return patch(
      screen,
      notice("No connection", messageOf(error), button("Try again", start, "primary")),
    );
  }
  addEventListener("popstate", followAddress);
  followAddress();
}

document.body.prepend(drawCards());
start();
