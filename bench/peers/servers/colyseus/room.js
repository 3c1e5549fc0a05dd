import { Room } from "@colyseus/core";
import { SEATS, apply, defaultMove, newTable, refusal } from "../rules.js";
import { copyFor, privyTo } from "../secrets.js";

/** Uses messages, not a synchronised state, whose patches would keep prompts waiting. */
export class BluffRoom extends Room {
  maxClients = SEATS.length;
  seatReservationTimeout = 120;
  // There is nothing to patch, but a rate of null would tick each room's clock 60 times a second.
  patchRate = 3_600_000;

  messages = {
    move(client, message) {
      const seat = client.userData;
      const reason = refusal(this.table, seat, message?.prompt, message?.move);
      if (reason) client.send("refused", reason);
      else this.play(seat, message.move);
    },
  };

  seats = [];
  seq = 0;

  onCreate(options) {
    this.table = newTable(options);
  }

  onJoin(client) {
    client.userData = this.seats.push(client) - 1;
  }

  onDispose() {
    clearTimeout(this.timer);
  }

  play(seat, move) {
    const { table } = this;
    const { prompt } = table;
    this.tell(apply(table, seat, move));
    if (table.prompt === prompt && table.deadline) return;
    clearTimeout(this.timer);
    if (table.deadline) this.timer = setTimeout(() => this.timeOut(), table.clockMs);
  }

  timeOut() {
    for (const seat of this.table.waiting) this.play(seat, defaultMove(this.table, seat));
  }

  /** One message for each seat, encoded once for all who are privy to nothing in it. */
  tell(events) {
    const seq = ++this.seq;
    const stepFor = (seat) => ({ seq, events: events.map((event) => copyFor(seat, event)) });
    const except = [];
    for (const event of events) {
      for (const seat of privyTo(event)) {
        this.seats[seat].send("step", stepFor(seat));
        except.push(this.seats[seat]);
      }
    }
    this.broadcast("step", stepFor(null), { except });
  }
}
