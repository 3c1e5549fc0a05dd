// Beside the table, or over it on a phone: the scores of the rounds so far, and the chat.

import { button, h, submitting } from "../dom.js";
import { read } from "../server.js";
import { signed } from "../words.js";
import { showReplay } from "./replay.js";

/** @import {RoundOver} from "../../cardhall_js/index.js" */
/** @import {TableScreen} from "./screen.js" */

const ROUNDS_SHOWN = 30;
const CHATS = "cardhall.chats";
const CHATS_KEPT = 200;
const BUBBLE_MS = 5000;

export class Panel {
  open = false;
  /** @type {{id: number, seat: number, name: string, text: string, atMs: number}[]} */
  #chats = [];
  #unread = 0;
  #grown = false;
  /** @type {Map<number, RoundOver>} */
  #results = new Map();
  #screen;
  #token;

  /**
   * @param {TableScreen} screen
   * @param {string} token
   */
  constructor(screen, token) {
    this.#screen = screen;
    this.#token = token;
    const kept = JSON.parse(sessionStorage.getItem(CHATS) ?? "{}");
    this.#chats = kept[screen.room.code] ?? [];
    this.#catchUp();
  }

  /** @param {any} event */
  hear(event) {
    const { state } = this.#screen.room;
    if (event.t === "snapshot") this.#catchUp();
    if (event.t === "round_over") this.#results.set(event.round, event);
    if (event.t !== "chat") return;
    const { seat, text } = event;
    const chat = {
      id: state.seq,
      seat,
      name: state.seats[seat]?.name ?? "",
      text,
      atMs: Date.now(),
    };
    this.#chats = [...this.#chats, chat].slice(-CHATS_KEPT);
    sessionStorage.setItem(CHATS, JSON.stringify({ [state.room]: this.#chats }));
    this.#unread += this.open ? 0 : 1;
    this.#grown = true;
    setTimeout(() => this.#screen.drawSoon(), BUBBLE_MS);
  }

  recentChats() {
    const recent = this.#chats.filter(({ atMs }) => Date.now() - atMs < BUBBLE_MS);
    return new Map(recent.map(({ seat, text }) => [seat, text]));
  }

  /** A private table's history is for those who took part. */
  get mayReplay() {
    const { private: secluded, seat } = this.#screen.room.state;
    return !secluded || seat !== null;
  }

  /** @param {number} round */
  replay(round) {
    this.#screen.attempt(showReplay(this.#screen.room.code, round, this.#token));
  }

  toggle() {
    const onclick = () => {
      [this.open, this.#unread, this.#grown] = [!this.open, 0, true];
      this.#screen.drawSoon();
    };
    const props = { key: "toggle", "aria-expanded": this.open };
    if (!this.open) {
      const badge = this.#unread > 0 && h("b.badge", {}, this.#unread);
      return button(["Chat", badge], onclick, "quiet.toggle", props);
    }
    const call = this.#screen.call();
    return button(call ? h("b.badge", {}, call) : "Table", onclick, "quiet.toggle", props);
  }

  draw() {
    return h("aside.panel", { "aria-label": "Scores and chat" }, this.#scores(), this.#chat());
  }

  /** After the page is drawn. */
  settle() {
    if (this.#grown) document.querySelector(".chats")?.scrollTo(0, 1e9);
    this.#grown = false;
  }

  async #catchUp() {
    const { room, round, last_round } = this.#screen.room.state;
    if (!last_round) return;
    this.#results.set(last_round.round, last_round);
    if (!this.mayReplay) return;
    const path = `rooms/${room}/rounds?after=${Math.max(round - ROUNDS_SHOWN, 0)}`;
    // Without the earlier rounds, the totals are still right.
    const { rounds } = await read(path, this.#token).catch(() => ({ rounds: [] }));
    for (const { result } of rounds) if (result) this.#results.set(result.round, result);
    this.#screen.drawSoon();
  }

  #scores() {
    const { seats, match } = this.#screen.room.state;
    // Totals start again with each match, and when anyone new sits down.
    const results = [...this.#results.values()]
      .filter((over) => over.match === match)
      .filter(({ players }) =>
        players.every((player, seat) => !player || (seats[seat]?.player ?? player) === player),
      )
      .sort((one, other) => other.round - one.round)
      .slice(0, ROUNDS_SHOWN);
    const heads = results.map(({ round }) =>
      h(
        "th",
        { scope: "col", key: round },
        this.mayReplay
          ? button(`▸ ${round}`, () => this.replay(round), "quiet", {
              "aria-label": `Replay round ${round}`,
            })
          : round,
      ),
    );
    const lines = seats.map(
      (at, seat) =>
        at &&
        h(
          "tr",
          { key: seat },
          h("th", { scope: "row" }, h("bdi", {}, at.name)),
          h("td.total", {}, signed(at.score).replace("+", "")),
          results.map(({ scores }) => h("td", {}, signed(scores[seat]))),
        ),
    );
    const head = h(
      "tr",
      {},
      h("th", { scope: "col" }, "Player"),
      h("th", { scope: "col" }, "Total"),
      heads,
    );
    return h(
      "section.scores",
      {},
      h("h2", {}, "Scores"),
      h(
        ".scroll",
        { tabindex: 0, role: "group", "aria-label": "Scores by round" },
        h("table", {}, h("thead", {}, head), h("tbody", {}, lines)),
      ),
    );
  }

  #chat() {
    const { room } = this.#screen;
    const onsubmit = submitting((fields, form) => {
      const text = String(fields.get("text")).trim();
      if (text) this.#screen.attempt(room.chat(text));
      form.reset();
    });
    const lines = this.#chats.map(({ id, name, text }) =>
      h("p", { key: id }, h("bdi.speaker", {}, name), " ", h("bdi", {}, text)),
    );
    const input = h("input", {
      name: "text",
      maxlength: 500,
      autocomplete: "off",
      placeholder: "Say something",
      "aria-label": "Chat message",
    });
    return h(
      "section.chat",
      {},
      h("h2", {}, "Chat"),
      h(".chats", { role: "log", tabindex: 0, "aria-label": "Chat" }, lines),
      room.state.seat !== null &&
        !room.state.closed &&
        h("form", { onsubmit }, input, h("button.button", {}, "Send")),
    );
  }
}
