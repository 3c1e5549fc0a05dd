import { Client, LobbyClient } from "boardgame.io/dist/cjs/client.js";
import { SocketIO } from "boardgame.io/dist/cjs/multiplayer.js";
import { Bluff } from "../../servers/boardgame/game.js";

export async function sit(seats, [url], setupData) {
  const server = url.replace(/^ws/, "http");
  const lobby = new LobbyClient({ server });
  const numPlayers = seats.length;
  const { matchID } = await lobby.createMatch(Bluff.name, { numPlayers, setupData });
  for (const seat of seats) {
    const joined = await lobby.joinMatch(Bluff.name, matchID, { playerName: "Checker" });
    const client = Client({
      game: Bluff,
      numPlayers,
      matchID,
      playerID: joined.playerID,
      credentials: joined.playerCredentials,
      multiplayer: SocketIO({ server, socketOpts: { transports: ["websocket"], forceNew: true } }),
      debug: false,
    });
    seat.send = ({ t, ...fields }, prompt) => client.moves[t](prompt, fields);
    client.start();
    const { socket } = client.transport;
    socket.onAny((...event) => seat.listener.received(seat, event));
    socket.on("update", () => seat.adopt(client.getState()));
    await new Promise((synced) => socket.once("sync", synced));
  }
}
