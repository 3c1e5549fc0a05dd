// The best players of a game.

import { button, h } from "../dom.js";
import { tr } from "../language.js";
import { listing } from "../listing.js";
import { messageOf } from "../refusals.js";
import { frame, link, titleOf } from "./frame.js";
import { ratingInWords } from "./rating.js";

const PAGE_SIZE = 50;

/** @type {import("./frame.js").Screen} */
export async function showLeaderboard(page, client, game) {
  let board = await client.leaderboard(game, { limit: PAGE_SIZE });

  /** @type {(season: string | null, after?: string) => Promise<void>} */
  async function load(season, after) {
    const earlier = after ? board.players : [];
    try {
      const more = await client.leaderboard(game, {
        season: season ?? undefined,
        after,
        limit: PAGE_SIZE,
      });
      board = { ...more, players: [...earlier, ...more.players] };
      draw();
    } catch (error) {
      draw(messageOf(error));
    }
  }

  function draw(problem = "") {
    const { players, season, next } = board;
    const games = page.games.map((each) =>
      link("leaderboards", each.game, each.title, { "aria-current": each.game === game && "page" }),
    );
    /** @type {(label: string, month: string | null) => HTMLElement} */
    const period = (label, month) =>
      button(label, () => load(month), season === month ? "primary" : "", {
        "aria-pressed": season === month,
      });
    const lines = players.map(({ place, player, name, rating, matches, wins }) => [
      link("players", player, [`${place}. `, h("bdi", {}, name)], {
        "aria-current": player === client.player,
      }),
      ratingInWords(rating),
      matches,
      wins,
    ]);
    page.draw(
      frame(
        tr`The best at ${titleOf(page, game)}`,
        problem,
        h("nav.actions", { "aria-label": tr`Games` }, games),
        h(
          ".actions",
          {},
          period(tr`All time`, null),
          period(tr`This month`, new Date().toISOString().slice(0, 7)),
        ),
        lines.length
          ? listing([tr`Player`, season ? tr`Gained` : tr`Rating`, tr`Matches`, tr`Wins`], lines)
          : h("p.none", {}, tr`No rated match has been played yet.`),
        next && button(tr`Show more`, () => load(season, next)),
        link("rated", game, tr`Play a rated game`),
      ),
    );
  }
  draw();
}
