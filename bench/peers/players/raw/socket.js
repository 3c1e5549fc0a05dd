// The least of WebSocket that the three servers need. With a library's streams and events, the
// generator would cost more per move than the server that it is meant to keep busy.

import { randomBytes } from "node:crypto";
import { connect } from "node:net";

const [FINAL, MASKED, TEXT, BINARY, PING, PONG] = [0x80, 0x80, 0x1, 0x2, 0x9, 0xa];
const MASK = randomBytes(4);
const shared = Buffer.allocUnsafe(65536);

/** The bytes of all frames, headers included. */
export const traffic = { sent: 0, received: 0 };

export class Socket {
  /** A message is only valid during this call. */
  onMessage = null;
  #tcp;
  #partial = null;
  #onOpen;

  constructor(url, onClose) {
    const { hostname: host, port, pathname, search } = new URL(url);
    const onread = { buffer: shared, callback: (size) => this.#read(shared.subarray(0, size)) };
    this.#tcp = connect({ host, port, noDelay: true, onread });
    this.#tcp.on("error", () => {}).on("close", onClose);
    this.opened = new Promise((resolve) => (this.#onOpen = resolve));
    this.#tcp.write(
      `GET ${pathname}${search} HTTP/1.1\r\nHost: ${host}:${port}\r\n` +
        "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n" +
        `Sec-WebSocket-Key: ${randomBytes(16).toString("base64")}\r\n\r\n`,
    );
  }

  send(message) {
    if (typeof message === "string") this.#write(TEXT, Buffer.from(message));
    else this.#write(BINARY, message);
  }

  #write(kind, payload) {
    const size = payload.length;
    const start = size < 126 ? 6 : 8;
    const frame = Buffer.allocUnsafe(start + size);
    frame[0] = FINAL | kind;
    frame[1] = MASKED | Math.min(size, 126);
    if (size >= 126) frame.writeUInt16BE(size, 2);
    frame.set(MASK, start - 4);
    for (let at = 0; at < size; at++) frame[start + at] = payload[at] ^ MASK[at & 3];
    traffic.sent += frame.length;
    this.#tcp.write(frame);
  }

  #read(chunk) {
    const data = this.#partial ? Buffer.concat([this.#partial, chunk]) : chunk;
    let at = this.#onOpen ? this.#handshake(data) : 0;
    while (!this.#onOpen && at + 2 <= data.length) {
      const medium = data[at + 1] === 126;
      const start = at + (medium ? 4 : 2);
      if (start > data.length) break;
      const end = start + (medium ? data.readUInt16BE(at + 2) : data[at + 1]);
      if (end > data.length) break;
      const kind = data[at] ^ FINAL;
      if (kind === BINARY || kind === TEXT) this.onMessage(data.subarray(start, end));
      else if (kind === PING) this.#write(PONG, data.subarray(start, end));
      else this.#tcp.destroy();
      traffic.received += end - at;
      at = end;
    }
    this.#partial = at < data.length ? Buffer.from(data.subarray(at)) : null;
  }

  #handshake(data) {
    const end = data.indexOf("\r\n\r\n");
    if (end < 0) return 0;
    if (!data.includes("HTTP/1.1 101")) throw new Error(`No WebSocket: ${data}`);
    this.#onOpen();
    this.#onOpen = null;
    return end + 4;
  }
}
