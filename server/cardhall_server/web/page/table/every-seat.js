// With `--dev`, one tab plays every seat, for someone who is writing a game. The tab shows the seat
// that is asked.

import { connectAs } from "../server.js";

/** @import {Client, Room} from "../../cardhall_js/index.js" */
/** @import {Page} from "../main.js" */

/** The tokens of the other seats' players, which outlast a reload. @param {Room} room */
const keyOf = (room) => `cardhall.others.${room.code}`;

/** @type {(room: Room) => string[]} */
const tokensAt = (room) => JSON.parse(sessionStorage.getItem(keyOf(room)) ?? "[]");

/** @param {Room} room */
export const playsEverySeat = (room) => tokensAt(room).length > 0;

/**
 * Takes the free seats, or those that it had before a reload.
 * @param {Page} page
 * @param {{client: Client, room: Room}} own
 * @param {(client: Client, room: Room) => void} show puts another seat on the screen
 */
export async function playEverySeat(page, own, show) {
  const seats = [own];
  const tokens = playsEverySeat(own.room)
    ? tokensAt(own.room)
    : own.room.state.seats.filter((at) => !at).map(() => "");
  for (const token of tokens) {
    const client = await connectAs(`${own.client.name} ${seats.length + 1}`, token);
    page.left.addEventListener("abort", () => client.close());
    seats.push({ client, room: await client.join(own.room.code) });
    const taken = seats.slice(1).map((seat) => seat.client.token);
    if (!token) sessionStorage.setItem(keyOf(own.room), JSON.stringify(taken));
  }
  let shown = own;
  const follow = () => {
    const isPlaying = own.room.state.status === "playing";
    const asked = [shown, ...seats].find(({ room }) => room.state.prompt);
    const next = isPlaying ? (asked ?? shown) : own;
    if (next !== shown && !page.left.aborted) show((shown = next).client, next.room);
  };
  for (const { room } of seats) room.subscribe(follow);
  for (const { room } of seats.slice(1)) {
    // The others are always ready, so the table waits only for the tab's own player.
    const getReady = () => room.ready().catch(() => {});
    room.on("round_over", getReady);
    getReady();
  }
  follow();
}
