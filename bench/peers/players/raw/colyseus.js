import { post } from "./http.js";
import { pack, unpack } from "./msgpack.js";
import { Socket } from "./socket.js";

const [JOIN_ROOM, ROOM_DATA] = [10, 13];
const headOf = (type) => Buffer.from([ROOM_DATA, ...pack(type)]);
const [MOVE, STEP] = [headOf("move"), headOf("step")];

export async function sit(seats, [url], options) {
  let route = "create/bluff";
  for (const seat of seats) {
    const { processId, roomId, sessionId } = await post(`${url}/matchmake/${route}`, options);
    route = `joinById/${roomId}`;
    await connect(seat, `${url}/${processId}/${roomId}?sessionId=${sessionId}`);
  }
}

function connect(seat, url) {
  const socket = new Socket(url, () => seat.fail("closed"));
  seat.send = (move, prompt) => socket.send(Buffer.concat([MOVE, pack({ prompt, move })]));
  return new Promise((joined) => {
    socket.onMessage = (frame) => {
      if (STEP.every((byte, at) => frame[at] === byte)) {
        seat.follow(unpack(frame.subarray(STEP.length)));
      } else if (frame[0] === JOIN_ROOM) {
        socket.send([JOIN_ROOM]);
        joined();
      } else {
        seat.fail("refused");
      }
    };
  });
}
