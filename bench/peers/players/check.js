// Checks that the peers play Cardhall's game: node check.js CARDHALL_URL PEER=URL...
//
// All get the same deals and moves, each peer through its official client.

import assert from "node:assert/strict";
import { DECK, RANKS, dealt, without } from "../servers/cards.js";
import * as boardgame from "./official/boardgame.js";
import * as colyseus from "./official/colyseus.js";
import { choose, pick, seeded } from "./play.js";
import * as cardhall from "./raw/cardhall.js";
import { Rehearsal, known } from "./rehearsal.js";

const SEEDS = [1, 2, 3];
const ROUNDS = 2;

async function seated({ sit, url }, random, clockSeconds) {
  const table = new Rehearsal();
  const stacked = dealt((count) => Math.floor(random() * count));
  await sit(table.seats, Array(4).fill(url), { clockSeconds, stacked });
  return table;
}

/** What every seat knew after each move, and who won. A wrong move comes before each right one. */
async function rounds(server, seed) {
  const random = seeded(seed);
  const table = await seated(server, random, 600);
  const { seats } = table;
  const story = [];
  for (let round = 0; round < ROUNDS; round++) {
    await table.begin();
    let lastPlay = [];
    while (seats[0].waiting.length) {
      const seat = seats[pick(seats[0].waiting, random)];
      const move = choose(seat, random);
      await table.refuses(...pick(wrongMoves(seats, seat, move), random));
      lastPlay = move.cards ?? lastPlay;
      await table.takes(seat, move, move.t === "object" ? lastPlay : []);
      story.push({ move, seats: seats.map(known) });
    }
    story.push({ winners: seats.map(({ winners }) => winners) });
  }
  return story;
}

function wrongMoves(seats, seat, move) {
  const { hand, prompt, objecting } = seat;
  const claim = seat.claim ?? "A";
  const play = (cards, said = claim) => [seat, { t: "play", cards, claim: said }, prompt];
  const unasked = seats.filter(({ number }) => !seat.waiting.includes(number));
  return [
    [seat, move, prompt - 1000],
    ...unasked.map((late) => [late, { t: "object" }, late.prompt]),
    [seat, { t: objecting || seat.claim === null ? "pass" : "accept" }, prompt],
    play([]),
    play([hand[0], hand[0]]),
    play([...hand, ...DECK].slice(0, 5)),
    play([without(DECK, hand)[0]]),
    play([hand[0]], seat.claim === null ? "X" : without(RANKS, [claim])[0]),
  ];
}

/** The prompts at a table where nobody answers, up to the second seat that has to follow. */
async function clocks(server) {
  const table = await seated(server, seeded(0), 0.5);
  await table.begin();
  await table.until(() => table.prompts.length >= 6, "move by the clock");
  return table.prompts.slice(0, 6).sort((a, b) => a.number - b.number);
}

async function everything(server) {
  const stories = await Promise.all([clocks(server), ...SEEDS.map((seed) => rounds(server, seed))]);
  return stories.flat();
}

const OFFICIAL = { colyseus, "boardgame.io": boardgame };
const [url, ...words] = process.argv.slice(2);
const peers = words.map((word) => word.split("="));
const [ours, ...theirs] = await Promise.all([
  everything({ sit: cardhall.sit, url }),
  ...peers.map(([name, url]) => everything({ sit: OFFICIAL[name].sit, url })),
]);
// A move at a time, as the difference of two whole stories is too large to work out.
for (const story of theirs) ours.forEach((step, at) => assert.deepEqual(story[at], step));
const moves = ours.filter(({ move }) => move).length;
console.log(JSON.stringify({ rounds: SEEDS.length * ROUNDS, moves }));
process.exit();
