import { traffic } from "./raw/socket.js";

/** What the tables have seen in a slice. Times run from the sending of a move. */
export class Tally {
  constructor() {
    this.errors = {};
    this.begin();
  }

  begin() {
    this.times = { reply: [], prompt: [], other: [] };
    this.rounds = 0;
    this.begunAt = this.lastReplyAt = performance.now();
    traffic.sent = traffic.received = 0;
  }

  timed(sentAt, mover, prompted) {
    const now = performance.now();
    if (mover) this.lastReplyAt = now;
    if (mover) this.times.reply.push(now - sentAt);
    if (prompted) this.times.prompt.push(now - sentAt);
    if (!mover && !prompted) this.times.other.push(now - sentAt);
  }

  failed(why) {
    this.errors[why] = (this.errors[why] ?? 0) + 1;
  }

  /** Errors from between two slices count with the second. */
  end() {
    const { errors } = this;
    this.errors = {};
    return {
      errors,
      rounds: this.rounds,
      times_ms: this.times,
      seconds_to_last_reply: (this.lastReplyAt - this.begunAt) / 1000,
      bytes_in: traffic.sent,
      bytes_out: traffic.received,
    };
  }
}
