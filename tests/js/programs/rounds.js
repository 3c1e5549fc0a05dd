// Plays two rounds, and after each move holds its state against a spectator's fresh snapshot.

import assert from "node:assert/strict";

import * as msgpack from "@msgpack/msgpack";
import { connect } from "cardhall";

const [url, game, options, form] = process.argv.slice(2);
const client = await connect(url, { name: "Ada", codec: form === "msgpack" ? msgpack : undefined });
const code = await client.create(game, { ...JSON.parse(options), bot_seconds: 0 });
const room = await client.join(code);

const states = new Map();
room.subscribe((state) => states.set(state.seq, state));

async function compare() {
  const other = await connect(url, { token: client.token });
  const { state: fresh } = await other.join(code, { watch: true });
  other.close();
  if (!states.has(fresh.seq)) {
    await new Promise((resolve) => room.subscribe(({ seq }) => seq >= fresh.seq && resolve()));
  }
  const kept = states.get(fresh.seq);
  assert.deepEqual({ ...kept.view, seat: null, hand: null }, fresh.view);
  assert.equal(kept.view.hand.length, fresh.view.counts[0]);
  for (const part of ["status", "seats", "waiting_for", "commitment", "last_round"]) {
    assert.deepEqual(kept[part], fresh[part]);
  }
}

for (const kind of ["your_turn", "object_now"]) {
  room.on(kind, async (prompt) => {
    await compare();
    const move = prompt.hints?.length ? { t: "play", cards: prompt.hints[0] } : prompt.default;
    const objects = kind === "object_now" && prompt.prompt % 3 === 0;
    await room.move(prompt, objects ? { t: "object" } : move);
  });
}

await room.fillWithBots();
for (let round = 1; round <= 2; round++) {
  const checked = new Promise((resolve) => room.on("shuffle_checked", resolve));
  await room.ready();
  console.log((await checked).verdict);
}
await room.leave();
client.close();
