import { pick, seeded } from "./play.js";
import { Seat } from "./seat.js";

const READY = { t: "ready" };
const REMEMBERED_STEPS = 64;

/**
 * Seats that make one move at a time, so that no race can give two servers different games.
 * A move waits for the last one's reply and for its own prompt, and for no other step.
 */
export class Table {
  #sent = new Array(REMEMBERED_STEPS);
  #seq = 0;
  #askedAt = 0;
  #unready;
  #waiting = [];
  #next = null;
  #replied = true;
  #owed = 0;
  #unheard = 0;
  #onRest = null;

  constructor(seed, tally, { seats, choose }) {
    this.seats = Array.from({ length: seats }, (_, number) => new Seat(number, this));
    this.#unready = [...this.seats];
    this.choose = choose;
    this.random = seeded(seed);
    this.tally = tally;
  }

  /** Lets the table make so many more moves, each as soon as it can. */
  allow(moves) {
    this.#owed += moves;
    this.#go();
  }

  halt() {
    this.#owed = 0;
  }

  /** Resolves once no move is owed, and every seat has heard every step. */
  rested() {
    return new Promise((resolve) => {
      this.#onRest = resolve;
      this.#go();
    });
  }

  heard(seat) {
    const sent = this.#sent[seat.seq % REMEMBERED_STEPS];
    if (sent?.seq !== seat.seq) {
      // Joins are steps too, and may still be on their way when play begins.
      if (this.#seq && seat.seq > this.#seq) this.failed(seat, "unasked_step");
      return;
    }
    this.#unheard--;
    const [mover, prompted] = [seat === sent.seat, seat.promptedAt === seat.seq];
    if (sent.move !== READY) this.tally.timed(sent.at, mover, prompted);
    if (mover) this.#reply(sent.move, seat.waiting);
    this.#go();
  }

  failed(_seat, why) {
    this.tally.failed(why);
  }

  #reply(move, waiting) {
    this.#replied = true;
    if (move.t !== "accept" || this.#waiting.length === 1) this.#askedAt = this.#seq;
    this.#waiting = waiting;
    if (waiting.length) this.#next = this.seats[pick(waiting, this.random)];
    else if (move !== READY) {
      this.tally.rounds++;
      this.#unready = [...this.seats];
    }
  }

  #go() {
    if (!this.#replied) return;
    if (this.#unready.length) {
      this.#send(this.#unready.shift(), READY);
    } else if (this.#owed > 0) {
      if (this.#next.promptedAt < this.#askedAt) return;
      this.#owed--;
      this.#send(this.#next, this.choose(this.#next, this.random));
    } else if (this.#unheard === 0) {
      this.#onRest?.();
      this.#onRest = null;
    }
  }

  #send(seat, move) {
    this.#seq ||= Math.max(...this.seats.map(({ seq }) => seq));
    const seq = ++this.#seq;
    this.#sent[seq % REMEMBERED_STEPS] = { seq, seat, move, at: performance.now() };
    this.#replied = false;
    this.#unheard += this.seats.length;
    seat.send(move, seat.prompt);
  }
}
