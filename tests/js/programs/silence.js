// Its link goes silent, by a fake clock.

import assert from "node:assert/strict";
import { mock } from "node:test";

import { connect } from "cardhall";
import Socket from "ws";

const dropped = [];
let silent = false;
globalThis.WebSocket = class extends Socket {
  send(frame) {
    if (silent) dropped.push(JSON.parse(frame).t);
    else super.send(frame);
  }
};

mock.timers.enable({ apis: ["setTimeout"] });
const client = await connect(process.argv[2]);
const pass = (ms) => (mock.timers.tick(ms), new Promise(setImmediate));
silent = true;

await pass(2500);
assert.deepEqual(dropped, ["ping"]);
await pass(2499);
console.log(client.status);
await pass(1);
console.log(client.status);
client.close();
