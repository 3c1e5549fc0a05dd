// Ratings, and what a rated match did to one.

import { tr } from "../language.js";
import { isRefusal } from "../server.js";
import { amount, signed } from "../words.js";

/** @import {Client, PlayedMatch, RatingChange} from "../../cardhall_js/index.js" */
/** @import {TableScreen} from "../table/screen.js" */

/** @typedef {{rating: number, matches: number}} Rating */

const BEFORE = "cardhall.rating";
const POLL_MS = 1000;
const MOST_POLLS = 30;

/** @param {number} rating */
export const ratingInWords = (rating) => amount(Math.round(rating * 10) / 10);

/**
 * The rating before the first of these matches that was rated, and after each.
 * @type {(newestFirst: readonly PlayedMatch[], player: string) => number[]}
 */
export function ratingsThrough(newestFirst, player) {
  const changes = newestFirst
    .flatMap(({ players, ratings }) => ratings[players.indexOf(player)] ?? [])
    .reverse();
  return changes.length ? [changes[0].before, ...changes.map(({ after }) => after)] : [];
}

/** @param {RatingChange | null} change */
export const changeInWords = (change) =>
  change ? signed(Math.round((change.after - change.before) * 10) / 10) : "–";

/** A player who has finished no match has no profile, and a private match is not shown. @param {unknown} error */
export function unlessUnknown(error) {
  if (!isRefusal(error, "not_found", "forbidden")) throw error;
  return null;
}

/** @type {(client: Client, game: string) => Promise<Rating>} */
export async function ownRating(client, game) {
  const profile = await client.profile().catch(unlessUnknown);
  return profile?.ratings[game] ?? { rating: 0, matches: 0 };
}

/** @type {(code: string, before: Rating) => void} */
export const noteRatedTable = (code, before) =>
  sessionStorage.setItem(BEFORE, JSON.stringify({ [code]: before }));

/** At a rated table, tells the change after its first match. @type {(screen: TableScreen, client: Client) => void} */
export function followRating(screen, client) {
  const { room } = screen;
  /** @type {Rating | undefined} */
  const before = JSON.parse(sessionStorage.getItem(BEFORE) ?? "{}")[room.code];
  if (!before) return;
  const tell = async () => {
    // A match is stored a moment after its end.
    for (let polls = 0; polls < MOST_POLLS && client.status !== "closed"; polls++) {
      const after = await ownRating(client, room.state.game).catch(() => before);
      if (after.matches > before.matches) {
        screen.rating = tr`Your rating went from ${ratingInWords(before.rating)} to ${ratingInWords(after.rating)}. A rematch is not rated.`;
        return screen.drawSoon();
      }
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  };
  if (room.state.last_match) return void tell();
  const stop = room.subscribe(({ last_match }) => {
    if (!last_match) return;
    stop();
    tell();
  });
}
