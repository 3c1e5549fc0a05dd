// Finding a player; and one player's ratings, matches, ban and mute.

import { button, h, submitting } from "../dom.js";
import { ratingInWords } from "../players/rating.js";
import { showReplay } from "../table/replay.js";
import { call, path, read, readRound, unlessNotFound } from "./api.js";
import { link, Pages, searchForm, table, text, time } from "./parts.js";
import { imposeButton, SANCTIONS, until } from "./sanctions.js";

/** @import {PlayedMatch, Profile} from "../../cardhall_js/index.js" */
/** @import {Show} from "./main.js" */
/** @import {Sanction} from "./sanctions.js" */

/** @type {Show} */
export async function showPlayers(screen) {
  let sought = "";
  /** @type {Pages | null} */
  let found = null;
  const lists = await Promise.all(
    SANCTIONS.map(({ route }) => new Pages(screen, `admin/${route}`, "sanctions").load()),
  );

  /** @param {string} q */
  async function search(q) {
    sought = q;
    const pages = q ? await new Pages(screen, "admin/players", "players", { q }).load() : null;
    if (q !== sought) return;
    found = pages;
    draw();
  }

  /** @param {{player: string, name: string}} entry */
  const playerLine = ({ player, name }) => [link("players", player, name), text(player)];
  /** @param {Sanction} each */
  const sanctionLine = (each) => [link("players", each.player), text(each.reason), until(each)];

  const draw = () =>
    screen.draw(
      "Players",
      searchForm("Start of a name, or an id", (q) => screen.attempt(() => search(q))),
      found?.draw("Players found", ["Name", "Id"], playerLine, draw),
      sought &&
        !found?.entries.length &&
        h(
          "p",
          {},
          "A search finds those who have finished a match. For others at a table, search the rooms. ",
          link("players", sought, `Open ${sought} as an id`),
        ),
      lists.map((list, at) => [
        h("h2", {}, SANCTIONS[at].state),
        list.draw(`${SANCTIONS[at].state} players`, ["Id", "Reason", "Lasts"], sanctionLine, draw),
      ]),
    );
  draw();
}

/** @type {Show} */
export async function showPlayer(screen, player) {
  /** @type {(Sanction | null)[]} */
  let sanctions = [];
  /** @type {Profile | null} */
  let profile = null;
  /** @type {Pages | null} */
  let matches = null;

  async function readSanctions() {
    const asked = SANCTIONS.map(({ route }) => read(path`admin/${route}/${player}`));
    sanctions = (await Promise.all(asked)).map(({ sanction }) => sanction);
    draw();
  }

  /** @type {(sanction: Sanction | null, at: number) => HTMLElement} */
  function sanctionLine(sanction, at) {
    const { route, verb, state } = SANCTIONS[at];
    if (!sanction) return imposeButton(screen, SANCTIONS[at], player, readSanctions);
    const lift = () => call("DELETE", path`admin/${route}/${player}`).then(readSanctions);
    return h(
      ".resume",
      {},
      h("p", {}, `${state} ${until(sanction)}: `, text(sanction.reason)),
      button(`Lift the ${verb.toLowerCase()}`, () => screen.attempt(lift)),
    );
  }

  /** @param {PlayedMatch} match */
  function matchLine({ id, game, ended_ms, players, names, ranks, rounds }) {
    const onsubmit = submitting((fields) =>
      screen.attempt(async () =>
        showReplay(await readRound(path`matches/${id}/rounds/${Number(fields.get("round"))}`)),
      ),
    );
    const round = { name: "round", type: "number", min: 1, max: rounds, value: 1 };
    return [
      time(ended_ms),
      game,
      ranks[players.indexOf(player)],
      text(names.filter(Boolean).join(", ")),
      rounds > 0 &&
        h(
          "form.code",
          { onsubmit },
          h("input", { ...round, "aria-label": "Round", hidden: rounds === 1 }),
          h("button.button", {}, "Replay"),
        ),
    ];
  }

  function draw() {
    const ratings = Object.entries(profile?.ratings ?? {}).map(([game, each]) => [
      game,
      ratingInWords(each.rating),
      each.matches,
      each.wins,
    ]);
    screen.draw(
      profile?.name ?? "Player",
      h("p.none", {}, text(player)),
      h(".actions", {}, sanctions.map(sanctionLine)),
      ratings.length > 0 && table("Ratings", ["Game", "Rating", "Matches", "Wins"], ratings),
      matches?.draw("Matches", ["Ended", "Game", "Place", "Players", "Round"], matchLine, draw),
    );
  }

  await readSanctions();
  // Only those who have finished a match have a profile.
  profile = await read(path`players/${player}`).catch(unlessNotFound);
  if (profile) matches = await new Pages(screen, path`players/${player}/matches`, "matches").load();
  draw();
}
