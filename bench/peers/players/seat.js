import { without } from "../servers/cards.js";

/**
 * What one player knows, whichever server it came from. Whoever seats it gives it
 * `send(move, prompt)`, and `listener` is told of each step and each failure.
 */
export class Seat {
  seq = 0;
  hand = [];
  asked = null;
  prompt = 0;
  promptedAt = -1;
  objecting = false;
  claim = null;
  waiting = [];
  winners = null;

  constructor(number, listener) {
    this.number = number;
    this.listener = listener;
  }

  /** From a server that sends what happened. */
  follow({ seq, events }) {
    this.#advance(seq);
    for (const event of events) {
      switch (event.t) {
        case "accepted":
          this.waiting = without(this.waiting, [event.seat]);
          break;
        case "waiting_for":
          this.waiting = event.seats;
          break;
        case "your_turn":
        case "object_now":
          this.asked = event;
          this.#asked(event.to, event.prompt, event.t === "object_now", event.claim);
          break;
        case "played":
          if (event.seat === this.number) this.hand = without(this.hand, event.cards);
          break;
        case "objected":
          if (event.loser === this.number) this.hand = [...this.hand, ...event.taken];
          break;
        case "round_start":
          this.hand = event.hand;
          break;
        case "round_over":
          this.waiting = [];
          this.winners = event.winners;
      }
    }
    this.listener.heard(this);
  }

  /** From boardgame.io, which sends its whole state, and refuses a move by sending it unchanged. */
  adopt({ _stateID, G }) {
    if (_stateID === this.seq) return this.fail("refused");
    this.#advance(_stateID);
    const playing = G.phase !== "between";
    this.hand = G.hand;
    this.winners = G.winners;
    this.#asked(playing ? G.waiting : [], G.prompt, G.phase === "objections", G.claim);
    this.listener.heard(this);
  }

  fail(why) {
    this.listener.failed(this, why);
  }

  #advance(seq) {
    if (seq !== this.seq + 1) this.fail("gap");
    this.seq = seq;
  }

  #asked(seats, prompt, objecting, claim = null) {
    this.waiting = seats;
    if (prompt === this.prompt || !seats.includes(this.number)) return;
    this.prompt = prompt;
    this.promptedAt = this.seq;
    this.objecting = objecting;
    this.claim = claim;
  }
}
