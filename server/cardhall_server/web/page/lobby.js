import { row } from "./cards.js";
import { messageOf, openDialog, showRules } from "./dialogs.js";
import { button, h, submitting } from "./dom.js";
import { field, valuesOf } from "./form.js";
import { me, read, signIn } from "./server.js";
import { skinOf } from "./skins/index.js";
import { listed, some, spelledOut } from "./words.js";

/** @import {Destination, Page} from "./main.js" */
/** @import {GameEntry} from "./server.js" */

/** @typedef {{room: string, game: string, status: string, free: number, names: (string | null)[]}} RoomEntry */

const REFRESH_MS = 5000;
const TABLES_SHOWN = 12;
const FINE_POINTS =
  /^((object|ready|bot|next_round)_seconds|on_leave|reveal|max_turns|match_rounds|min_seats)$/;

/**
 * The options that are of no use to people at a table of this game.
 * @param {GameEntry} game
 */
function needless({ options, min_seats }) {
  const dealsUnasked = options.properties.next_round_seconds?.default > 0;
  return [
    ...["matches", "pause_seconds", "start_seconds"],
    ...(dealsUnasked ? ["rounds", "object_seconds"] : ["next_round_seconds"]),
    ...(min_seats ? [] : ["min_seats"]),
  ];
}

/** @param {Page} page */
export function showLobby(page) {
  let name = me.name;
  let level = "normal";
  let problem = "";
  let busy = false;
  /** @type {RoomEntry[]} */
  let tables = [];
  /** @type {readonly string[]} */
  let seats = [];

  /** @param {Destination} destination */
  function go(destination) {
    me.rename(name);
    page.go(destination);
  }

  /** @type {(game: GameEntry, options: Record<string, unknown>) => Promise<string>} */
  async function create({ game }, options) {
    me.rename(name);
    const client = await signIn();
    return client.create(game, options, { private: true }).finally(() => client.close());
  }

  /** @param {GameEntry} game */
  async function playBots(game) {
    if (busy) return;
    busy = true;
    try {
      // Nobody else is kept waiting, so a newcomer may take their time.
      const code = await create(game, { turn_seconds: 60, object_seconds: 20 });
      go({ code, bots: game.bots.includes(level) ? level : game.bots[0] });
    } catch (error) {
      [busy, problem] = [false, messageOf(error)];
      draw();
    }
  }

  /** @param {GameEntry} game */
  function setUpTable(game) {
    const refusal = h("p.problem", { role: "alert" });
    const onsubmit = submitting((_, form) =>
      create(game, valuesOf(form)).then(
        (code) => go({ code }),
        (error) => (refusal.textContent = messageOf(error)),
      ),
    );
    const options = Object.entries(game.options.properties);
    /** @param {boolean} fine */
    const fields = (fine) =>
      options
        .filter(([option]) => FINE_POINTS.test(option) === fine && !needless(game).includes(option))
        .map(([option, schema]) => field(option, schema));
    const more = h("details", {}, h("summary", {}, "More options"), fields(true));
    const submit = h("button.button.primary", { autofocus: true }, "Open the table");
    openDialog(`A private table of ${game.title}`, () =>
      h("form.options", { onsubmit }, fields(false), more, refusal, submit),
    );
  }

  /** @param {GameEntry} game */
  const gameCard = (game) =>
    h(
      "section.game",
      { key: game.game, "aria-label": game.title },
      h(".art", { "aria-hidden": true }, row(skinOf(game.game).emblem, "fan")),
      h("h2", {}, game.title),
      h("p", {}, game.rules[0]),
      button("Play against bots", () => playBots(game), "primary"),
      h(
        ".actions",
        {},
        button("Quick match", () => go({ match: game.game })),
        button("Private table", () => setUpTable(game)),
        button("Rules", () => showRules(game), "quiet"),
      ),
    );

  /** @param {RoomEntry} table */
  function tableLine({ room, game, status, free, names }) {
    const title = page.games.find((entry) => entry.game === game)?.title ?? game;
    const state = status === "playing" ? "playing" : free ? `${some(free, "seat")} free` : "full";
    const who = listed(names.filter((each) => each !== null));
    return h(
      "li",
      { key: room },
      h(".about", {}, h("strong", {}, title), ` · ${state}`, h("bdi", {}, who)),
      free > 0 && button("Join", () => go({ code: room }), "", { "aria-label": `Join ${room}` }),
      button("Watch", () => go({ code: room, watch: true }), "quiet", {
        "aria-label": `Watch ${room}`,
      }),
    );
  }

  function profile() {
    const levels = [...new Set(page.games.flatMap((game) => game.bots))];
    const nameInput = h("input", {
      value: name,
      maxlength: 40,
      autocomplete: "nickname",
      // Another name is another player, who would have none of these seats.
      readonly: seats.length > 0,
      oninput: (/** @type {any} */ event) => (name = event.target.value),
    });
    const levelInput = h(
      "select",
      { oninput: (/** @type {any} */ event) => (level = event.target.value) },
      levels.map((value) => h("option", { value }, spelledOut(value))),
    );
    return h(
      ".profile",
      {},
      h("label", {}, "Your name", nameInput),
      levels.length > 1 && h("label", {}, "Bots", levelInput),
    );
  }

  const codeForm = () =>
    h(
      "form.code",
      {
        onsubmit: submitting((fields) =>
          go({ code: String(fields.get("code")).replaceAll(/[\s-]/g, "") }),
        ),
      },
      h("input", {
        name: "code",
        required: true,
        placeholder: "Table code",
        "aria-label": "Table code",
        autocomplete: "off",
      }),
      h("button.button", {}, "Join"),
    );

  const draw = () =>
    page.draw(
      h(
        "main.lobby",
        {},
        h(
          "header",
          {},
          h("div", {}, h("h1", {}, "Cardhall"), h("p", {}, "Card games with hidden hands.")),
          profile(),
        ),
        h("p.problem", { role: "alert" }, problem),
        seats.map((code) =>
          h(
            ".resume",
            { key: code },
            `You have a seat at table ${code}.`,
            h(
              ".actions",
              {},
              button("Give it up", () => giveUp(code).catch(ignore), "quiet"),
              button("Go back to it", () => go({ code }), "primary"),
            ),
          ),
        ),
        h(".games", {}, page.games.map(gameCard)),
        h(
          "section.tables",
          {},
          h(".heading", {}, h("h2", {}, "Open tables"), codeForm()),
          tables.length
            ? h("ul", {}, tables.map(tableLine))
            : h("p.none", {}, "Nobody is at a public table just now. A quick match opens one."),
        ),
      ),
    );

  async function refresh() {
    /** @type {{rooms: RoomEntry[]}} */
    const { rooms } = await read("rooms");
    const peopled = rooms.filter((table) => table.free < table.names.length);
    tables = peopled.sort((one, other) => other.free - one.free).slice(0, TABLES_SHOWN);
    draw();
  }

  /** @param {string} code */
  async function giveUp(code) {
    const client = await signIn();
    await client
      .join(code)
      .then((room) => room.leave())
      .finally(() => client.close());
    await findSeats();
  }

  async function findSeats() {
    const client = await signIn();
    client.close();
    seats = client.seatedIn;
    draw();
  }

  draw();
  // The lobby is of use without either of these, and the first click says what is wrong.
  const ignore = () => {};
  refresh().catch(ignore);
  if (me.token) findSeats().catch(ignore);
  const timer = setInterval(() => document.hidden || refresh().catch(ignore), REFRESH_MS);
  page.left.addEventListener("abort", () => clearInterval(timer));
}
