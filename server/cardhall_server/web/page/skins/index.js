// A skin is how the page shows one game.

import { bluff } from "./bluff.js";
import { climbing } from "./climbing.js";
import { doudizhu } from "./doudizhu.js";
import { generic } from "./generic.js";
import { hearts } from "./hearts.js";
import { holdem } from "./holdem.js";
import { spades } from "./spades.js";

/** @import {EventOf, RoomState} from "../../cardhall_js/index.js" */
/** @import {Child} from "../dom.js" */
/** @import {TableScreen} from "../table/screen.js" */

/**
 * @typedef {object} Skin
 * @property {string[]} emblem cards that stand for the game in the lobby
 * @property {string} ranks the order of a hand: any suits to group it by, and then the ranks
 * @property {(state: RoomState, latest: readonly EventOf[]) => Child} centre
 * @property {(state: RoomState, seat: number, latest: readonly EventOf[]) => string | undefined} saying
 * @property {(state: RoomState, seat: number) => string | undefined} [role]
 * @property {(state: RoomState, seat: number, latest: readonly EventOf[]) => Child} [holdings]
 *   what lies at a seat, in place of the count of its cards
 * @property {(state: RoomState) => {board: readonly string[], hands: readonly (readonly string[])[]}} [showdown]
 *   the cards that lie face up at a round's end, for the result that covers them
 * @property {(event: any, state: RoomState) => string | undefined} narrate
 * @property {(event: any) => void} animate
 * @property {(prompt: any, state: RoomState) => string} question
 * @property {(screen: TableScreen, prompt: any) => Child} controls
 */

const SKINS = new Map([
  ["bluff", bluff],
  ["paodekuai", climbing],
  ["doudizhu", doudizhu],
  ["hearts", hearts],
  ["spades", spades],
  ["holdem", holdem],
]);

/** @param {string} game */
export const skinOf = (game) => SKINS.get(game) ?? generic;
