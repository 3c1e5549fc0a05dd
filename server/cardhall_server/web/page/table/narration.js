// What happens at a table, in sentences: for the caption, for screen readers and for replays.

import { distinctName, isolated, listed } from "../words.js";

/** @import {MatchOver, RoomState, RoundOver} from "../../cardhall_js/index.js" */
/** @import {Skin} from "../skins/index.js" */

/** @type {(state: RoomState, seat: number) => string} */
export const seatName = ({ seats }, seat) =>
  seats[seat]
    ? distinctName(
        seats.map((at) => at?.name),
        seat,
      )
    : `Seat ${seat + 1}`;

/** For use in a sentence. @type {(state: RoomState, seat: number) => string} */
export const nameAt = (state, seat) => isolated(seatName(state, seat));

/** "You and Eve", never "Eve and You". @type {(state: RoomState, seats: readonly number[]) => string} */
export function namesAt(state, seats) {
  const others = seats.filter((seat) => seat !== state.seat).map((seat) => nameAt(state, seat));
  return listed(others.length < seats.length ? ["You", ...others] : others);
}

/**
 * "Ada passes", or "You pass".
 * @type {(state: RoomState, seat: number, verb: string) => string}
 */
export const does = (state, seat, verb) =>
  seat === state.seat
    ? `You ${verb}`
    : `${nameAt(state, seat)} ${verb}${verb.endsWith("s") ? "es" : "s"}`;

/** @type {(state: RoomState, over: RoundOver) => string} */
export function outcome(state, { reason, winners }) {
  const what = isMidMatch(state) ? " the round!" : "!";
  if (winners.length === 1) return `${does(state, winners[0], "win")}${what}`;
  if (winners.length) return `${namesAt(state, winners)} win${what}`;
  if (reason === "no_bid") return "Nobody bid.";
  return reason === "player_left" ? "A player left." : "Nobody wins.";
}

/** @type {(state: RoomState, over: MatchOver) => string} */
export function matchOutcome(state, { reason, winners }) {
  const why = reason === "forfeit" ? ", as a player left." : "!";
  if (winners.length === 1) return `${does(state, winners[0], "win")} the match${why}`;
  return winners.length
    ? `${namesAt(state, winners)} win the match${why}`
    : "Nobody wins the match.";
}

/**
 * The match that has just ended, until the next is dealt.
 * @param {RoomState} state
 */
export const endedMatch = ({ last_match, round }) =>
  last_match?.last_round === round ? last_match : null;

/**
 * Whether rounds have been played of a match that will have an end.
 * @param {RoomState} state
 */
export function isMidMatch(state) {
  const { next_round_seconds, match_rounds } = state.options;
  const hasEnd = match_rounds > 0 || (next_round_seconds > 0 && !state.may_sit_out);
  return hasEnd && state.round > 0 && !endedMatch(state);
}

/** @type {(skin: Skin, event: any, state: RoomState) => string | undefined} */
export function narrate(skin, event, state) {
  switch (event.t) {
    case "round_start":
      return "The cards are dealt.";
    case "round_over":
      return outcome(state, event);
    case "match_over":
      return event.secrets ? matchOutcome(state, event) : skin.narrate(event, state);
    case "timed_out":
      return `${does(state, event.seat, "run")} out of time.`;
    case "passed":
      return `${does(state, event.seat, "pass")}.`;
    case "player_joined":
      return `${does(state, event.seat, "sit")} down.`;
    default:
      return skin.narrate(event, state);
  }
}
