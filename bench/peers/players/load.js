// The load generator: node load.js CONTENDER GAME TABLES URL...
//
// It seats the tables and says so. Then each line of input, {seconds, rate}, is a slice of play, for
// which it prints a line when the last step has arrived, and another with the tally.

import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { GAMES } from "./games.js";
import * as boardgame from "./raw/boardgame.js";
import * as cardhall from "./raw/cardhall.js";
import * as colyseus from "./raw/colyseus.js";
import { Table } from "./table.js";
import { Tally } from "./tally.js";

const SEATED_AT_ONCE = 50;
const PATIENCE_MS = 20_000;
// Clocks are set at every prompt, but must not run out while another contender has its turn.
const CLOCK_SECONDS = 900;

const [contender, name, count, ...urls] = process.argv.slice(2);
const game = GAMES[name];
const { sit } = { cardhall, colyseus, "boardgame.io": boardgame }[contender];
const tally = new Tally();
const tables = Array.from({ length: Number(count) }, (_, seed) => new Table(seed, tally, game));
let turn = 0;

async function seatAll() {
  const unseated = tables.entries();
  const usher = async () => {
    for (const [number, table] of unseated) {
      // Of several nodes, each owns as many rooms, and no two seats of a table share one.
      const doors = table.seats.map((seat) => urls[(number + seat.number) % urls.length]);
      const stuck = setTimeout(giveUp, PATIENCE_MS, number);
      await sit(table.seats, doors, { ...game.room, clockSeconds: CLOCK_SECONDS });
      // Or all tables would lead in the same second, and all accept in the next.
      table.allow(number % game.headStart);
      await table.rested();
      clearTimeout(stuck);
    }
  };
  await Promise.all(Array.from({ length: SEATED_AT_ONCE }, usher));
}

function giveUp(number) {
  throw new Error(`Table ${number} could not begin. ${JSON.stringify(tally.errors)}`);
}

async function flatOut(ms) {
  for (const table of tables) table.allow(Infinity);
  await sleep(ms);
}

/** Tables take turns by the clock, however late the server is. */
async function paced(ms, rate) {
  const start = performance.now();
  for (let given = 0; given < (ms * rate) / 1000;) {
    await sleep(1);
    const due = (Math.min(performance.now() - start, ms) * rate) / 1000;
    for (; given < due; given++) tables[turn++ % tables.length].allow(1);
  }
}

async function rest() {
  const restless = new Set(tables);
  const rested = tables.map((table) => {
    table.halt();
    return table.rested().then(() => restless.delete(table));
  });
  await Promise.race([Promise.all(rested), sleep(PATIENCE_MS)]);
  restless.forEach(() => tally.failed("stalled"));
}

await seatAll();
console.log("seated");
for await (const line of createInterface({ input: process.stdin })) {
  const { seconds, rate } = JSON.parse(line);
  tally.begin();
  await (rate ? paced(seconds * 1000, rate) : flatOut(seconds * 1000));
  await rest();
  console.log("played");
  console.log(JSON.stringify(tally.end()));
}
process.exit();
