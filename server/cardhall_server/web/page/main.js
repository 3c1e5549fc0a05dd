// Which screen is shown: the lobby at `#`, a table at `#CODE`, watching it at `#CODE/watch`, and
// what needs a database at `#/KIND/ID`.

import { drawCards } from "./art.js";
import { closeDialogs } from "./dialogs.js";
import { button, patch } from "./dom.js";
import { showLobby } from "./lobby.js";
import { notice } from "./notice.js";
import { hashOf, showSignedIn } from "./players/frame.js";
import { showLeaderboard } from "./players/leaderboard.js";
import { showMatch } from "./players/match.js";
import { showProfile } from "./players/profile.js";
import { showSeeking } from "./players/seeking.js";
import { messageOf } from "./refusals.js";
import { isRefusal, me, read } from "./server.js";
import { showTable } from "./table/entering.js";

/**
 * @typedef {object} Destination
 * @property {string} [code] of a table; or else
 * @property {[string, string]} [path] the kind of screen and its id; or else
 * @property {string} [match] the game of a quick match; or else it is the lobby
 * @property {boolean} [watch]
 * @property {number} [seat]
 * @property {string} [bots] the level of the bots that are to fill the table
 */

/**
 * @typedef {object} Page
 * @property {import("./server.js").GameEntry[]} games
 * @property {boolean} keepsPlayers whether the server has a database
 * @property {(destination: Destination) => void} go
 * @property {(children: import("./dom.js").Child) => void} draw does nothing once the screen is left
 * @property {AbortSignal} left
 */

const PLAYER_SCREENS = new Map([
  ["rated", showSeeking],
  ["players", showProfile],
  ["matches", showMatch],
  ["leaderboards", showLeaderboard],
]);

const screen = /** @type {HTMLElement} */ (document.getElementById("screen"));
let leaving = new AbortController();
/** @type {Page["games"]} */
let games = [];
let keepsPlayers = false;

/** @param {Destination} destination */
function show(destination) {
  leaving.abort();
  leaving = new AbortController();
  const left = leaving.signal;
  closeDialogs();
  screen.replaceChildren();
  scrollTo(0, 0);
  document.title = "Cardhall";
  /** @type {Page} */
  const page = {
    games,
    keepsPlayers,
    go,
    left,
    draw: (children) => left.aborted || patch(screen, children),
  };
  const { path } = destination;
  const playerScreen = keepsPlayers && path && PLAYER_SCREENS.get(path[0]);
  if (playerScreen) showSignedIn(page, playerScreen, path);
  else if (destination.code || destination.match) showTable(page, destination);
  else showLobby(page);
}

/** @param {Destination} destination */
function go(destination) {
  const { code = "", watch, path } = destination;
  const hash = path ? hashOf(...path) : `#${encodeURIComponent(code)}${watch ? "/watch" : ""}`;
  if (hash !== (location.hash || "#") || destination.match) history.pushState(null, "", hash);
  show(destination);
}

function followAddress() {
  const [path, query] = location.hash.slice(1).split("?");
  const token = new URLSearchParams(query).get("token");
  if (token) {
    me.adopt(token);
    history.replaceState(null, "", `#${path}`);
  }
  const [code, how, id] = path.replaceAll("%20", " ").split("/");
  if (id === undefined) show({ code: code.replaceAll(" ", ""), watch: how === "watch" });
  else show({ path: [how, decoded(id)] });
}

/** An address that was cut short may not decode. @param {string} text */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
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
  // A server has no other way to say that it has no database.
  keepsPlayers = await read(`leaderboards/${games[0].game}?limit=1`).then(
    () => true,
    (error) => !isRefusal(error, "no_database"),
  );
  addEventListener("popstate", followAddress);
  followAddress();
}

// The lobby offers a seat at its top, which the Back button must not scroll past.
history.scrollRestoration = "manual";
document.body.prepend(drawCards());
start();
