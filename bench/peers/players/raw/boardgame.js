import { post } from "./http.js";
import { Socket } from "./socket.js";

// Socket.IO's packets, the last two in the game's namespace.
const [OPEN, CONNECT, EVENT] = ["0", "40/bluff,", "42/bluff,"];

export async function sit(seats, [url], setupData) {
  const lobby = `${url}/games/bluff`;
  const { matchID } = await post(`${lobby}/create`, { numPlayers: seats.length, setupData });
  for (const seat of seats) {
    const joined = await post(`${lobby}/${matchID}/join`, { playerName: `Seat ${seat.number}` });
    await connect(seat, url, matchID, joined);
  }
}

function connect(seat, url, matchID, { playerID, playerCredentials: credentials }) {
  const address = `${url}/socket.io/?EIO=4&transport=websocket`;
  const socket = new Socket(address, () => seat.fail("closed"));
  const emit = (...event) => socket.send(EVENT + JSON.stringify(event));
  seat.send = ({ t, ...fields }, prompt) => {
    const payload = { type: t, args: [prompt, fields], playerID, credentials };
    emit("update", { type: "MAKE_MOVE", payload }, seat.seq, matchID, playerID);
  };
  return new Promise((synced) => {
    socket.onMessage = (frame) => {
      const packet = frame.toString();
      if (packet.startsWith(OPEN)) return socket.send(CONNECT);
      if (packet.startsWith(CONNECT)) return emit("sync", matchID, playerID, credentials);
      const [name, , state] = JSON.parse(packet.slice(EVENT.length));
      if (name === "update") seat.adopt(state);
      else if (name === "sync") synced();
    };
  });
}
