// Plays a round of a script in both seats. A spectator's view is held against fresh snapshots, and
// a seat's against its replay.

import assert from "node:assert/strict";

import * as msgpack from "@msgpack/msgpack";
import { connect, replay } from "cardhall";

const [url, game, form] = process.argv.slice(2);
const codec = form === "msgpack" ? msgpack : undefined;
const clients = await Promise.all(
  ["Ada", "Bo", "Eve"].map((name) => connect(url, { name, codec })),
);
const code = await clients[0].create(game, { seats: 2, pause_seconds: 0 });
const rooms = [await clients[0].join(code), await clients[1].join(code)];
const watched = await clients[2].join(code, { watch: true });

const reached = (room, seq) =>
  new Promise((resolve) => {
    room.subscribe((state) => state.seq >= seq && resolve());
    if (room.state.seq >= seq) resolve();
  });
const views = new Map();
watched.subscribe(({ seq, view }) => views.set(seq, view));

async function compare() {
  const other = await connect(url, { name: "Fay" });
  const { state: fresh } = await other.join(code, { watch: true });
  other.close();
  await reached(watched, fresh.seq);
  assert.deepEqual(views.get(fresh.seq), fresh.view);
}

for (const room of rooms) {
  room.on("object_now", (prompt) => room.move(prompt, prompt.default));
  room.on("your_turn", async (prompt) => {
    if (prompt.prompt % 8 === 1) await compare();
    await room.move(
      prompt,
      prompt.choices[prompt.prompt % prompt.choices.length] ?? prompt.default,
    );
  });
}

const checked = new Promise((resolve) => rooms[0].on("shuffle_checked", resolve));
await Promise.all(rooms.map((room) => room.ready()));
console.log((await checked).verdict);

const headers = { Authorization: `Bearer ${clients[0].token}` };
const path = new URL(`api/rooms/${code}/rounds/1`, url.replace("ws", "http"));
const record = await (await fetch(path, { headers })).json();
assert.deepEqual(replay(record).at(-1).state.view, rooms[0].state.view);

clients[0].close();
const again = await connect(url, { token: clients[0].token });
assert.deepEqual((await again.join(code)).state.view, rooms[0].state.view);
for (const client of [again, ...clients]) client.close();
