// Finding a room, and watching one as a spectator would.

import { completed } from "../../cardhall_js/mirror.js";
import { button, h } from "../dom.js";
import { isRefusal } from "../server.js";
import { skinOf } from "../skins/index.js";
import { felt } from "../table/felt.js";
import { showReplay } from "../table/replay.js";
import { call, causeOf, path, read, readRound } from "./api.js";
import { confirm, link, Pages, searchForm, table, text } from "./parts.js";
import { awaited } from "./waiting.js";

/** @import {RoomState} from "../../cardhall_js/index.js" */
/** @import {Screen, Show} from "./main.js" */

/** @type {Show} */
export function showRooms(screen) {
  /** @type {Pages} */
  let rooms;

  /** @param {string} q */
  async function search(q) {
    rooms = new Pages(screen, "admin/rooms", "rooms", { q });
    await rooms.load();
    draw();
  }

  /** @param {any} entry */
  const line = ({ room, game, status, round, names, private: secluded }) => [
    link("rooms", room),
    game,
    secluded ? `${status}, private` : status,
    round,
    text(names.filter(Boolean).join(", ")),
  ];

  const draw = () =>
    screen.draw(
      "Rooms",
      searchForm("Code, game, name or id", (q) => screen.attempt(() => search(q))),
      rooms.draw("Open rooms", ["Room", "Game", "Status", "Round", "Players"], line, draw),
    );
  return search("");
}

/** @type {Show} */
export function showRoom(screen, code) {
  const route = path`admin/rooms/${code}`;

  function closeButton() {
    const outcome = h("p", {}, "A round that is running gets no result.");
    const close = () => screen.attempt(() => call("DELETE", route).then(draw));
    return button("Close the room", () => confirm(`Close ${code}?`, outcome, "Close it", close));
  }

  /** @param {any} room */
  function draw({ snapshot, node, ref, reserved }) {
    /** @type {RoomState} */
    const state = { ...completed(snapshot), online: true };
    const last = state.last_round?.round;
    const replay = async () => showReplay(await readRound(path`rooms/${code}/rounds/${last ?? 0}`));
    screen.draw(
      `Room ${state.room}`,
      h(
        "p.none",
        {},
        [state.game, `round ${state.round}`, node && `on node ${node}`].filter(Boolean).join(" · "),
        ref && [" · reserved as ", text(ref)],
      ),
      h("p", { role: "status" }, awaited(state, reserved).join(" ")),
      h(
        ".actions",
        {},
        !state.closed && closeButton(),
        last !== undefined && button(`Replay round ${last}`, () => screen.attempt(replay)),
      ),
      state.seats.length > 0 && [
        h(".watched", {}, felt({ state, skin: skinOf(state), latest: [] })),
        table("Seats", ["Seat", "Player", "Total", "Action"], seatLines(screen, state)),
      ],
    );
  }

  /** @param {Error} error */
  function explain(error) {
    const isUnreadable = isRefusal(error, "unreadable_room");
    if (!isUnreadable && !isRefusal(error, "no_such_room")) throw error;
    const cause = h("p", { role: "status" }, causeOf(error));
    screen.draw(`Room ${code}`, cause, h(".actions", {}, isUnreadable && closeButton()));
  }

  return screen.keepFresh(() => read(route).then(draw, explain));
}

/** @type {(screen: Screen, state: RoomState) => import("../dom.js").Child[][]} */
const seatLines = (screen, { room, seats, closed }) =>
  seats.flatMap((at, seat) => {
    if (!at) return [];
    const remove = () =>
      screen.attempt(() => call("DELETE", path`admin/rooms/${room}/players/${at.player}`));
    const outcome = h("p", {}, "It is as if ", text(at.name), " had left, and it is no ban.");
    const ask = () => confirm("Take this seat away?", outcome, "Take it away", remove);
    const action = !(at.bot || at.left || closed) && button("Remove", ask);
    return [[seat + 1, at.bot ? at.name : link("players", at.player, at.name), at.score, action]];
  });
