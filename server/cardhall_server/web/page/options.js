// A table's options, in the words of its players.

import { h } from "./dom.js";
import { spelledOut } from "./words.js";

/** @import {GameEntry} from "./server.js" */

const CHOICES = new Map([
  ["on_leave bot", "A bot plays on"],
  ["on_leave end", "The round ends"],
  ["on_leave forfeit", "The match ends"],
  ["claims same", "Stay the same"],
  ["claims ascending", "Rise from ace"],
]);

const LABELS = new Map([
  ["on_leave", "If a player leaves"],
  ["claims", "Claims"],
  ["rounds", "Rounds before the table closes; 0 for no limit"],
  ["match_rounds", "Rounds in a match; 0 for no limit"],
  ["start_seconds", "Seconds to wait for more players"],
  ["max_turns", "Plays in a round, after which the fewest cards win"],
]);

const ALWAYS_TOLD = ["turn_seconds", "target", "max_turns"];

/** @type {(name: string, value: unknown) => string} */
export function valueInWords(name, value) {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  return CHOICES.get(`${name} ${value}`) ?? spelledOut(String(value));
}

/** @type {(name: string, description?: string) => string} */
export const labelOf = (name, description) =>
  LABELS.get(name) ?? description?.replaceAll("`", "") ?? spelledOut(name);

/**
 * What someone who joins should know: the main options, and any that are not the usual.
 * @type {(game: GameEntry, options: Record<string, any>) => HTMLElement}
 */
export function optionList(game, options) {
  const lines = Object.entries(game.options.properties)
    .filter(([name]) => options[name] !== null && options[name] !== undefined)
    .filter(([name, schema]) => ALWAYS_TOLD.includes(name) || options[name] !== schema.default)
    .filter(([name]) => name !== "object_seconds" || "object" in game.moves)
    .map(([name, { description }]) => {
      const [label, ifZero] = labelOf(name, description).split("; 0 for ");
      const value = options[name] === 0 && ifZero ? ifZero : options[name];
      return h("div", {}, h("dt", {}, label), h("dd", {}, valueInWords(name, value)));
    });
  return h("dl.settings", {}, lines);
}
