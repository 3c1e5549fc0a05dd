// The server's refusals are written for programmers. Here they are reworded for players.

import { CardhallError } from "../cardhall_js/index.js";
import { cardName } from "./words.js";

/** By reason, or else by code. */
const REFUSALS = new Map([
  ["not_a_combination", "That is not a combination. Hint shows what you can play."],
  ["too_low", "That doesn't beat the last play. Play higher cards of the same kind, or a bomb."],
  ["not_in_hand", "Each card must be in your hand, and can be used only once."],
  ["too_many_rooms", "You are at too many tables. Leave one of them first."],
  ["rate_limited", "That was too fast. Wait a moment, and try again."],
  ["unavailable", "The server is busy. Try again in a moment."],
  ["disconnected", "The server can't be reached."],
]);

/** @param {unknown} error */
export function messageOf(error) {
  if (!(error instanceof CardhallError)) return error instanceof Error ? error.message : `${error}`;
  const { reason, code, message } = error;
  return REFUSALS.get(reason ?? "") ?? REFUSALS.get(code) ?? inPlainWords(message);
}

/** A studio's game has refusals that the page can't know. @param {string} message */
const inPlainWords = (message) =>
  message
    .replaceAll(/\b[A2-9TJQK][SHDC](?: [A2-9TJQK][SHDC])*\b/g, (cards) =>
      cards.split(" ").map(cardName).join(", "),
    )
    .replaceAll("`", "")
    .replaceAll("_", " ");
