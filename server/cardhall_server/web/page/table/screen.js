// The screen of one table: what it remembers besides the room's state, and how it is laid out.

import { callFromDialog, messageOf, openDialog, showRules } from "../dialogs.js";
import { button, h } from "../dom.js";
import { offerControls } from "../skins/generic.js";
import { skinOf } from "../skins/index.js";
import { listed } from "../words.js";
import { felt } from "./felt.js";
import { Hand } from "./hand.js";
import { interval, shuffleMark } from "./interval.js";
import { ignoreDoubleTaps, keepFocus, pressShortcut } from "./input.js";
import { deal } from "./motion.js";
import { isMidMatch, narrate, nameAt } from "./narration.js";
import { Panel } from "./panel.js";

/** @import {EventOf, Room} from "../../cardhall_js/index.js" */
/** @import {Page} from "../main.js" */
/** @import {GameEntry} from "../server.js" */

const TICK_MS = 250;

export class TableScreen {
  hand = new Hand(() => this.#chose());
  /** @type {Record<string, any>} What the game's controls remember while a prompt is open. */
  notes = {};
  problem = "";
  /** @type {EventOf[]} Of the latest move. */
  #latest = [];
  #caption = "";
  #seq = 0;
  #asked = 0;
  #answered = 0;
  /** @type {Map<string, string>} By player, so that one who has left can still be named. */
  names = new Map();
  #drawing = false;
  #stopped = new AbortController();
  #page;

  /**
   * @param {Page} page
   * @param {Room} room
   * @param {string} token
   */
  constructor(page, room, token) {
    this.#page = page;
    this.room = room;
    this.skin = skinOf(room.state.game);
    this.game = /** @type {GameEntry} */ (page.games.find(({ game }) => game === room.state.game));
    this.panel = new Panel(this, token);
    room.subscribe(() => this.drawSoon());
    room.on("*", (event) => this.#hear(event));

    const { signal } = this.#stopped;
    const timer = setInterval(() => room.msLeft() === null || this.#draw(), TICK_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    page.left.addEventListener("abort", () => this.stop());
    addEventListener("keydown", pressShortcut, { signal });
    addEventListener("click", ignoreDoubleTaps(), { signal, capture: true });
    addEventListener("animationend", () => keepFocus(false), { signal });
    this.#draw();
  }

  stop() {
    this.#stopped.abort();
  }

  /** Once for all that one step causes. */
  drawSoon() {
    if (this.#drawing) return;
    this.#drawing = true;
    queueMicrotask(() => {
      this.#drawing = false;
      this.#draw();
    });
  }

  /**
   * A refusal is shown to the player.
   * @param {Promise<unknown>} command
   */
  async attempt(command) {
    this.problem = "";
    this.problem = await command.then(() => this.problem, messageOf);
    this.drawSoon();
  }

  /** @param {{t: string, [field: string]: unknown}} move */
  async move(move) {
    const { prompt } = this.room.state;
    if (!prompt || this.#answered === prompt.prompt) return;
    this.#answered = prompt.prompt;
    await this.attempt(this.room.move(prompt, move));
    if (this.#answered === prompt.prompt) this.#answered = 0;
  }

  /** @param {{t: string, [field: string]: unknown}} move */
  async takeOffer(move) {
    const { offer } = this.room.state;
    if (offer) await this.attempt(this.room.move(offer, move));
  }

  #chose() {
    this.problem = "";
    this.drawSoon();
  }

  /** @param {EventOf} event */
  #hear(event) {
    const { state } = this.room;
    if (event.t === "snapshot" || event.t === "round_start")
      [this.#latest, this.#caption] = [[], ""];
    if (event.t === "round_start") {
      this.hand.choose([]);
      queueMicrotask(() => deal(state.seats.length));
    }
    const line = narrate(this.skin, event, state);
    if (line) {
      if (this.#seq !== state.seq) [this.#latest, this.#caption, this.#seq] = [[], "", state.seq];
      this.#latest.push(event);
      this.#caption = `${this.#caption} ${line}`.trim();
    }
    if (state.online) this.skin.animate(event);
    this.panel.hear(event);
  }

  #draw() {
    if (this.#stopped.signal.aborted) return;
    const { state } = this.room;
    const asked = state.prompt?.prompt ?? 0;
    const isNew = asked !== this.#asked;
    if (isNew) [this.#asked, this.notes, this.problem] = [asked, {}, ""];
    this.hand.hold(state.status === "playing" ? (state.view?.hand ?? []) : [], this.skin.ranks);
    const mood = state.prompt?.t === "object_now" ? "objecting" : state.prompt ? "asked" : "calm";
    const call = this.call();
    document.title = `${call && `${call} · `}${this.game.title} · Cardhall`;
    callFromDialog(call);
    for (const at of state.seats) if (at) this.names.set(at.player, at.name);
    const scene = {
      state,
      skin: this.skin,
      latest: this.#latest,
      msLeft: this.room.msLeft(),
      chats: this.panel.recentChats(),
    };
    this.#page.draw(
      h(
        ".room",
        { "data-mood": mood, "data-panel": this.panel.open, "data-status": state.status },
        this.#bar(),
        h("main.stage", {}, felt(scene, interval(this)), this.#tray()),
        this.panel.draw(),
      ),
    );
    this.panel.settle();
    keepFocus(isNew);
  }

  /** What needs the player now, for wherever the table is out of sight. */
  call() {
    const { online, prompt } = this.room.state;
    if (!online) return "Reconnecting…";
    if (prompt) return prompt.t === "object_now" ? "Object?" : "Your turn";
    const seconds = this.#secondsToGetReady();
    return seconds === null ? "" : `Ready? ${seconds} s`;
  }

  #secondsToGetReady() {
    const { seat, seats, ready_deadline_ms } = this.room.state;
    if (seat === null || seats[seat]?.ready || ready_deadline_ms === null) return null;
    return Math.ceil((this.room.msLeft() ?? 0) / 1000);
  }

  #bar() {
    const { state } = this.room;
    return h(
      "header.bar",
      {},
      button("Leave", () => this.#leave(), "quiet"),
      h(
        "h1",
        {},
        this.game.title,
        h("small", {}, state.room, state.round > 0 && ` · round ${state.match_round}`),
      ),
      state.status === "playing" && shuffleMark(state.shuffle, true),
      button("Rules", () => showRules(this.game), "quiet"),
      this.panel.toggle(),
    );
  }

  #tray() {
    const { state } = this.room;
    const own = state.seat === null ? null : state.seats[state.seat];
    const takeBack = () => this.attempt(this.room.move({ prompt: 0 }, { t: "pass" }));
    return h(
      "section.tray",
      { "aria-label": "Your hand and moves" },
      h("p.caption", { "aria-live": "polite" }, this.#caption),
      h("p.question", { "aria-live": "polite", "data-offline": !state.online }, this.#question()),
      h(
        ".controls",
        { key: `${state.prompt?.t} ${state.prompt?.prompt}` },
        own?.autoplay && !state.closed
          ? button("I'm back", takeBack, "primary", { "data-first": true })
          : [
              state.prompt && this.skin.controls(this, state.prompt),
              state.offer && offerControls(this, state.offer),
            ],
      ),
      h("p.problem", { role: "alert" }, this.problem),
      this.hand.draw(),
    );
  }

  #question() {
    const { state } = this.room;
    if (!state.online) return "Reconnecting…";
    if (state.closed) return "This table has closed.";
    if (state.seat !== null && state.seats[state.seat]?.autoplay)
      return "A bot is playing for you.";
    if (state.prompt) return this.skin.question(state.prompt, state);
    const seconds = this.#secondsToGetReady();
    if (seconds !== null) {
      // In tens, or a screen reader would never stop counting.
      return `The others are ready. Join them within ${Math.ceil(seconds / 10) * 10} seconds to keep your seat.`;
    }
    if (state.start_deadline_ms !== null) return "The cards will be dealt in a moment.";
    const names = (state.waiting_for?.seats ?? []).map((seat) => nameAt(state, seat));
    const waiting =
      names.length > 2
        ? "Waiting for the others…"
        : names.length
          ? `Waiting for ${listed(names)}…`
          : "";
    return state.seat === null ? `You are watching. ${waiting}` : waiting;
  }

  #leave() {
    const { state } = this.room;
    if (state.closed || !state.online) return this.#page.go({});
    const leave = async () => {
      await this.attempt(this.room.leave());
      // In place of this table, to which the Back button would otherwise lead.
      history.replaceState(null, "", "#");
      this.#page.go({});
    };
    const midMatch = isMidMatch(state);
    if (!(state.status === "playing" || midMatch) || state.seat === null) return leave();
    const part = midMatch || state.options.on_leave === "forfeit" ? "match" : "round";
    const byBot = midMatch ? "A bot will play for you." : "A bot will play your hand out.";
    const outcome = state.options.on_leave === "bot" ? byBot : `The ${part} will end for everyone.`;
    openDialog(`Leave in the middle of a ${part}?`, (close) => [
      h("p", {}, outcome),
      h(
        ".actions",
        {},
        button("Stay", close, "", { autofocus: true }),
        button("Leave the table", leave, "danger"),
      ),
    ]);
  }

  toLobby() {
    this.#page.go({});
  }

  sitDown() {
    this.#page.go({ code: this.room.code });
  }
}
