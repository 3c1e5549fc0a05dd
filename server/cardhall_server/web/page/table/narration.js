// What happens at a table, in sentences: for the caption, for screen readers and for replays.

import { listed } from "../words.js";

/** @import {MatchOver, RoomState, RoundOver} from "../../cardhall_js/index.js" */
/** @import {Skin} from "../skins/index.js" */

/** @type {(state: RoomState, seat: number) => string} */
export function nameAt(state, seat) {
  const name = state.seats[seat]?.name;
  // Isolated, so that a name in a right-to-left script can't turn the sentence around.
  return name === undefined
    ? `Seat ${seat + 1}`
    : /^[ -~]*$/.test(name)
      ? name
      : `\u2068${name}\u2069`;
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
  if (winners.length)
    return `${listed(winners.map((seat) => (seat === state.seat ? "You" : nameAt(state, seat))))} win${what}`;
  if (reason === "no_bid") return "Nobody bid.";
  return reason === "player_left" ? "A player left." : "Nobody wins.";
}

/** @type {(state: RoomState, over: MatchOver) => string} */
export function matchOutcome(state, { reason, winners }) {
  const why = reason === "forfeit" ? ", as a player left." : "!";
  if (winners.length === 1) return `${does(state, winners[0], "win")} the match${why}`;
  const names = winners.map((seat) => (seat === state.seat ? "You" : nameAt(state, seat)));
  return names.length ? `${listed(names)} win the match${why}` : "Nobody wins the match.";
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
