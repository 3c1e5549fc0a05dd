// What a table may play. The peers have only `bluff`.
//
// Before anything is measured, each table makes up to `headStart` moves, so that they are out of step.

import { bet, choose } from "./play.js";

const bluff = { seats: 4, choose, headStart: 12 };

export const GAMES = {
  bluff,
  // A match takes about as many moves as the head start, so matches end at an even rate.
  short: { ...bluff, headStart: 48, room: { options: { max_turns: 12, match_rounds: 1 } } },
  // Stacks are deep, so that all six are dealt into every hand. With no pause, each step has a mover.
  holdem: {
    seats: 6,
    choose: bet,
    headStart: 12,
    room: { game: "holdem", options: { ring: true, stack: 1_000_000, pause_seconds: 0 } },
  },
};
