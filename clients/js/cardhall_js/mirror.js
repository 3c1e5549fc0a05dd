// Keeps a snapshot current by folding into it the events that follow.

import { GAMES } from "./games.js";
import { withItem } from "./lists.js";

/** @import {RoomEvent, RoomState, RoundOver, RoundStart, Seated} from "./index.js" */

/**
 * @param {RoomState} state
 * @param {RoomEvent} event or a game's own event or prompt
 * @returns {RoomState}
 */
export const fold = (state, event) => ({ ...state, ...changes(state, event) });

/** @param {Pick<Seated, "player" | "name" | "bot">} who */
export function seated({ player, name, bot }) {
  return { player, name, bot, ready: bot, connected: true, autoplay: false, score: 0, left: false };
}

/**
 * @param {RoomState} state
 * @param {RoomEvent} event
 * @returns {Partial<RoomState>}
 */
function changes(state, event) {
  switch (event.t) {
    case "waiting_for":
      return {
        waiting_for: event.seats.length ? event : null,
        prompt: event.seats.includes(state.seat ?? -1) ? state.prompt : null,
      };
    case "round_start":
      return begin(state, event);
    case "round_over":
      return end(state, event);
    case "view":
      return { view: /** @type {RoomState["view"]} */ (event.view) };
    case "ready_clock":
      return { ready_deadline_ms: event.deadline_ms };
    case "room_closed":
      return { closed: true, prompt: null, waiting_for: null };
    case "player_joined":
      return {
        seats: withItem(state.seats, event.seat, seated(event)).map(
          (at, seat) => at && { ...at, score: event.totals?.[seat] ?? 0 },
        ),
      };
    case "player_left":
      return {
        ...(event.seat === state.seat && { seat: null, prompt: null }),
        ...(event.plays_on
          ? amend(state, event.seat, { left: true, connected: false, autoplay: true })
          : { seats: withItem(state.seats, event.seat, null) }),
      };
    case "player_ready":
      return amend(state, event.seat, { ready: event.ready });
    case "presence":
      return amend(state, event.seat, { connected: event.connected, autoplay: event.autoplay });
    default:
      return inGame(state, event);
  }
}

/**
 * @param {RoomState} state
 * @param {any} event
 */
function inGame({ game, view }, event) {
  if ("prompt" in event && "moves" in event) return { prompt: event };
  const changed = view && GAMES.get(game)?.apply(view, event);
  return changed ? { view: { ...view, ...changed } } : {};
}

/**
 * @param {RoomState} state
 * @param {RoundStart} start
 */
function begin(state, start) {
  const { hand, counts, first } = start;
  const view = {
    seat: hand ? state.seat : null,
    hand,
    counts,
    phase: "playing",
    turn: first,
    ...GAMES.get(state.game)?.begin(counts.length, state.options),
  };
  return { status: "playing", round: start.round, started: start, view };
}

/**
 * @param {RoomState} state
 * @param {RoundOver} over
 */
function end({ seats, view }, over) {
  return {
    status: "waiting",
    last_round: over,
    commitment: over.next_commitment,
    view: view && { ...view, phase: "over", turn: null },
    seats: seats.map((at, seat) =>
      at && !over.left.includes(seat) ? { ...at, ready: at.bot, score: over.totals[seat] } : null,
    ),
  };
}

/**
 * @param {RoomState} state
 * @param {number} seat
 * @param {Partial<Seated>} fields
 */
function amend({ seats }, seat, fields) {
  return { seats: withItem(seats, seat, seats[seat] && { ...seats[seat], ...fields }) };
}
