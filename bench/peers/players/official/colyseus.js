import { Client } from "@colyseus/sdk";

export async function sit(seats, [url], options) {
  const client = new Client(url);
  let room;
  for (const seat of seats) {
    const joined = await (room ? client.joinById(room.roomId) : client.create("bluff", options));
    room ??= joined;
    seat.send = (move, prompt) => joined.send("move", { prompt, move });
    joined.onMessage("*", (type, message) => {
      seat.listener.received(seat, message);
      if (type === "step") seat.follow(message);
      else seat.fail(message);
    });
  }
}
