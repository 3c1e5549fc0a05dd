import { traffic } from "./raw/socket.js";

/** What the tables have seen since it was last taken. Times run from the sending of a move. */
export class Tally {
  constructor() {
    this.#reset();
  }

  timed(ms, mover, prompted) {
    if (mover) this.times.reply.push(ms);
    if (prompted) this.times.prompt.push(ms);
    if (!mover && !prompted) this.times.other.push(ms);
  }

  failed(why) {
    this.errors[why] = (this.errors[why] ?? 0) + 1;
  }

  take() {
    const { times, errors } = this;
    const taken = { times_ms: times, errors, bytes_in: traffic.sent, bytes_out: traffic.received };
    this.#reset();
    return taken;
  }

  #reset() {
    this.times = { reply: [], prompt: [], other: [] };
    this.errors = {};
    traffic.sent = traffic.received = 0;
  }
}
