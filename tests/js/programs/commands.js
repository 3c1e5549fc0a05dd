import assert from "node:assert/strict";

import { CardhallError, connect } from "cardhall";

const [url] = process.argv.slice(2);
await assert.rejects(connect(url, { token: "wrong" }), { code: "bad_token" });

// This machine's clock is an hour fast.
const { now } = Date;
Date.now = () => now() + 3_600_000;
const client = await connect(url.replace("ws://", " HTTP://").replace("/ws", "/"));
await assert.rejects(client.join("BBBBBB"), CardhallError);
await assert.rejects(client.create("bluff", { seats: 99 }), { code: "bad_options" });

const deal = { hands: [["3S", "4S"], ["5S"]] };
const code = await client.create("paodekuai", { seats: 2, turn_seconds: 600 }, { deal });
const room = await client.join(code.toLowerCase());
const before = room.getState();
await room.addBot();
await room.ready();
assert.equal(before.view, null);
assert.deepEqual(room.state.view.hand, ["3S", "4S"]);
assert.equal(Math.round(room.msLeft() / 600_000), 1);

const prompt = await new Promise((resolve) => room.on("your_turn", resolve));
await assert.rejects(room.move(prompt, { t: "pass" }), {
  code: "illegal_move",
  reason: "must_lead",
});
assert.equal(await room.move({ prompt: 0 }, prompt.default), false);

const other = await client.join(await client.create("bluff"));
await Promise.all([
  other.ready(),
  other.ready(false),
  other.ready(),
  other.addBot(),
  other.addBot(),
]);
assert.deepEqual(
  other.state.seats.map((at) => at?.ready),
  [true, true, true, undefined],
);
const [, again] = await Promise.all([other.leave(), client.join(other.code)]);
assert.deepEqual([other.state.ended.reason, again.state.ended], ["left", null]);
await again.leave();

const ended = new Promise((resolve) => room.on("ended", resolve));
const newer = await connect(url, { token: client.token });
assert.deepEqual(newer.seatedIn, [code]);
await newer.join(code);
assert.equal((await ended).reason, "replaced");

newer.close();
await assert.rejects(newer.create("bluff"), { code: "disconnected" });
console.log("done");
