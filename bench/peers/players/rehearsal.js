import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { DECK } from "../servers/cards.js";
import { SEATS } from "../servers/rules.js";
import { Seat } from "./seat.js";

const PATIENCE_MS = 10_000;

/** A table that is played a step at a time, and keeps what each seat was sent. */
export class Rehearsal {
  seats = SEATS.map((number) => new Seat(number, this));
  prompts = [];
  #news = new EventEmitter();
  #sighted = SEATS.map(() => []);
  #refused = new Set();
  #lastShown = [];

  received(seat, message) {
    const text = JSON.stringify(message);
    this.#sighted[seat.number].push(...DECK.filter((card) => text.includes(`"${card}"`)));
  }

  heard(seat) {
    if (seat.promptedAt === seat.seq) this.prompts.push(known(seat));
    this.#news.emit("news");
  }

  failed(seat, why) {
    assert(!["gap", "closed"].includes(why), `Seat ${seat.number} failed: ${why}.`);
    this.#refused.add(seat);
    this.#news.emit("news");
  }

  async until(done, what) {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    while (!done()) {
      await once(this.#news, "news", { signal }).catch(() => assert.fail(`No ${what} came.`));
    }
  }

  async refuses(seat, move, prompt) {
    this.#refused.clear();
    seat.send(move, prompt);
    await this.until(() => this.#refused.has(seat), `refusal of ${JSON.stringify(move)}`);
  }

  /** No seat may be sent a card but those it held or holds, and those that are `shown`. */
  async takes(seat, move, shown = []) {
    const seq = Math.max(...this.seats.map(({ seq }) => seq)) + 1;
    const held = this.seats.map(({ hand }) => hand);
    seat.send(move, seat.prompt);
    await this.until(() => this.seats.every((each) => each.seq === seq), `step for ${move.t}`);
    for (const { number, hand } of this.seats) {
      // With a refusal, boardgame.io sends the last step again.
      const allowed = [...held[number], ...hand, ...shown, ...this.#lastShown];
      const leaked = this.#sighted[number].splice(0).filter((card) => !allowed.includes(card));
      assert.deepEqual(leaked, [], `Seat ${number} was sent the hidden cards ${leaked}.`);
    }
    this.#lastShown = shown;
  }

  async begin() {
    for (const seat of this.seats) await this.takes(seat, { t: "ready" });
  }
}

export function known({ number, hand, objecting, claim, waiting }) {
  return { number, hand, objecting, claim, waiting };
}
