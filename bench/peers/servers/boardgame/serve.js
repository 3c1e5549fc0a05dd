import { Master } from "boardgame.io/dist/cjs/master.js";
import { Server, SocketIO } from "boardgame.io/dist/cjs/server.js";
import { defaultMove } from "../rules.js";
import { Bluff } from "./game.js";
import { Matches } from "./matches.js";

// Like Colyseus, it is spared the pings.
const transport = new SocketIO({ socketOpts: { pingInterval: 3_600_000 } });
const db = new Matches(timeOut);

async function timeOut(matchID) {
  const sendAll = (update) => transport.pubSub.publish(`MATCH-${matchID}`, update);
  const master = new Master(Bluff, db, { sendAll });
  const { G, _stateID } = db.fetch(matchID).state;
  for (const seat of G.waiting) {
    const { t, ...fields } = defaultMove(G, seat);
    const payload = { type: t, args: [G.prompt, fields], playerID: String(seat) };
    await master.onUpdate({ type: "MAKE_MOVE", payload }, _stateID, matchID, payload.playerID);
  }
}

const server = Server({ games: [Bluff], db, transport, origins: false });
// `port` is handed to Node's `listen` as it is, which is the only way to name a host.
const { appServer } = await server.run({ port: { host: "127.0.0.1", port: 0 } });
console.log(`ws://127.0.0.1:${appServer.address().port}`);
