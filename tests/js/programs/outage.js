// Makes its first move while the server is down, with a token that is fetched for each connection.

import assert from "node:assert/strict";

import { connect } from "cardhall";

const [url, ...tokens] = process.argv.slice(2);
const client = await connect(url, {
  token: async () => (tokens.length > 1 ? tokens.shift() : tokens[0]),
});
const room = await client.join(await client.create("paodekuai", { rounds: 1, bot_seconds: 0 }));
const lost = new Promise((resolve) => client.on("status", resolve));

let seq = room.state.seq;
room.subscribe((state) => {
  assert.ok(state.seq - seq <= 1);
  seq = state.seq;
});
room.on("your_turn", async (prompt) => {
  if (tokens[0] !== client.token) {
    console.log("asked");
    console.log((await lost).status);
  }
  assert.equal(await room.move(prompt, prompt.default), true);
});
room.on("ended", () => {
  console.log(room.state.shuffle.verdict, client.name);
  client.close();
});
await room.fillWithBots();
await room.ready();
