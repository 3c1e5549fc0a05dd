import { pack, unpack } from "./msgpack.js";
import { Socket } from "./socket.js";

/** Seats each of `seats` through its own of `urls`, at a new table. */
export async function sit(seats, urls, table) {
  let room;
  for (const seat of seats) {
    const { send, call } = await connect(seat, urls[seat.number]);
    await call({ t: "hello", name: `Seat ${seat.number}` });
    room ??= (await call(create(table))).room;
    await call({ t: "join", room });
    seat.send = (move, prompt) =>
      send(move.t === "ready" ? { t: "ready", room } : { t: "move", room, prompt, move });
  }
}

function create({ game = "bluff", options: own, clockSeconds: seconds, stacked: hands }) {
  const clocks = { turn_seconds: seconds, object_seconds: seconds, ready_seconds: seconds };
  const options = { ...clocks, ...own };
  return { t: "create", game, private: true, options, deal: hands ? { hands } : null };
}

async function connect(seat, url) {
  const socket = new Socket(url, () => seat.fail("closed"));
  let id = 0;
  let answer = null;
  const send = (command) => {
    command.id = ++id;
    socket.send(pack(command));
  };
  const call = (command) => {
    send(command);
    return new Promise((resolve) => (answer = resolve));
  };
  socket.onMessage = (frame) => {
    const message = unpack(frame);
    if (message.t === "events") return seat.follow(message);
    if (message.code || !answer) return seat.fail(message.code ?? message.t);
    if (message.t === "snapshot") seat.seq = message.seq;
    answer(message);
    answer = null;
  };
  await socket.opened;
  return { send, call };
}
