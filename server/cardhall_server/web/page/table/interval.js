// What lies on the table between rounds: the invitation, the result, and the way to the next deal.

import { row, sorted } from "../cards.js";
import { button, h } from "../dom.js";
import { signed, spelledOut } from "../words.js";
import { endedMatch, isMidMatch, matchOutcome, outcome } from "./narration.js";

/** @import {RoundOver, ShuffleChecked} from "../../cardhall_js/index.js" */
/** @import {TableScreen} from "./screen.js" */

const LOOPBACK = /^(localhost|127\..*|\[::1\])$/;

const MARKS = {
  fair: "✓ Shuffle checked",
  unfair: "⚠ Unfair shuffle",
  unchecked: "Shuffle not checked",
};

/** @type {(shuffle: ShuffleChecked | null, brief?: boolean) => HTMLElement | null} */
export function shuffleMark(shuffle, brief = false) {
  if (!shuffle || (brief && shuffle.verdict === "unchecked")) return null;
  const { verdict, message } = shuffle;
  const detail = !brief && verdict !== "fair" && `. ${message}`;
  return h("p.mark", { "data-verdict": verdict, title: message }, MARKS[verdict], detail);
}

/** @param {TableScreen} screen */
export function interval(screen) {
  const { state } = screen.room;
  if (state.status === "playing" && !state.closed) return null;
  const over = state.status === "playing" ? null : state.last_round;
  const invites = state.seats.includes(null) && !state.closed && !isMidMatch(state);
  return h(
    "section.interval",
    {
      key: over?.round ?? 0,
      "data-result": over !== null,
      "aria-label": over ? "The result" : "Before the round",
    },
    over
      ? result(screen, over)
      : h("h2", {}, state.closed ? "Closed" : invites ? "Invite friends" : "All seated"),
    invites && invitation(screen),
    h(".actions", {}, actions(screen, over)),
  );
}

/** @type {(screen: TableScreen, over: RoundOver) => HTMLElement[]} */
function result({ room: { state }, skin, names }, over) {
  const match = endedMatch(state);
  const seats = [...over.scores.keys()].filter((seat) => (match ?? over).players[seat]);
  if (match) seats.sort((one, other) => (match.ranks[one] ?? 0) - (match.ranks[other] ?? 0));
  const lines = seats.map((seat) => {
    const player = (match ?? over).players[seat];
    const hand = over.hands?.[seat] ?? [];
    const stayed = state.seats[seat]?.player === player;
    const name = `${names.get(player) ?? ""}${stayed ? "" : " (left)"}`;
    return h(
      "tr",
      { "data-won": (match ?? over).winners.includes(seat) },
      h("th", { scope: "row" }, h("bdi", {}, name)),
      h("td", {}, hand.length > 0 && row(sorted(hand, skin.ranks), "tiny")),
      h("td", {}, match ? signed(match.totals[seat]).replace("+", "") : signed(over.scores[seat])),
    );
  });
  const { shuffle } = state;
  const isCurrent = shuffle && shuffle.round >= (match?.first_round ?? over.round);
  const mark = isCurrent ? shuffleMark(shuffle) : null;
  return [
    h("h2", {}, match ? matchOutcome(state, match) : outcome(state, over)),
    h("table.result", {}, match && h("caption", {}, "Totals"), h("tbody", {}, lines)),
    h("div", {}, mark),
  ];
}

/** @param {TableScreen} screen */
function invitation(screen) {
  const link = new URL(`#${screen.room.code}`, location.href).href;
  const select = () => document.querySelector(".invitation")?.querySelector("input")?.select();
  async function copy() {
    select();
    // There is no clipboard without HTTPS, and then the link is at least selected.
    await navigator.clipboard?.writeText(link);
    screen.notes.copied = "clipboard" in navigator;
  }
  return h(
    ".invitation",
    {},
    h("input", { readonly: true, value: link, "aria-label": "Invitation link", onclick: select }),
    button(screen.notes.copied ? "Copied" : "Copy link", () => screen.attempt(copy())),
    LOOPBACK.test(location.hostname) &&
      h("small", {}, "It opens only on this machine. For others, serve with --host 0.0.0.0."),
  );
}

/** @type {(screen: TableScreen, over: RoundOver | null) => import("../dom.js").Child} */
function actions(screen, over) {
  const { room, game } = screen;
  const { seats, seat, closed } = room.state;
  const replay =
    over && screen.panel.mayReplay && button("Replay", () => screen.panel.replay(over.round));
  if (closed)
    return [
      button("To the lobby", () => screen.toLobby(), "primary", { "data-first": true }),
      replay,
    ];
  if (seat === null)
    return [
      seats.includes(null) && button("Take a seat", () => screen.sitDown(), "primary"),
      replay,
    ];
  const ready = seats[seat]?.ready;
  const midMatch = isMidMatch(room.state);
  const bot = seats.map((at) => at?.bot).lastIndexOf(true);
  /** @param {string} level */
  const fill = (level) => {
    const label = game.bots.length > 1 ? `${spelledOut(level)} bots` : "Fill with bots";
    return button(label, () => screen.attempt(room.fillWithBots(level)), "", { key: level });
  };
  return [
    button(
      ready ? "Not ready" : midMatch ? "Next round" : over ? "Play again" : "I'm ready",
      () => screen.attempt(room.ready(!ready)),
      ready ? "" : "primary",
      { key: "ready", "data-first": true },
    ),
    seats.includes(null) && !midMatch && game.bots.map(fill),
    replay,
    bot >= 0 &&
      !ready &&
      !midMatch &&
      button("Free a seat", () => screen.attempt(room.removeBot(bot)), "quiet"),
  ];
}
