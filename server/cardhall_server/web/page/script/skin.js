// The skin of every game that is written as a script. It knows only piles, facts and choices.

import { card } from "../cards.js";
import { h } from "../dom.js";
import { tr } from "../language.js";
import { centreOf, flyCards } from "../table/motion.js";
import { cardCount } from "../words.js";
import { board } from "./board.js";
import { controls, question } from "./controls.js";
import { byHandOrder, faceOf, rowOf } from "./faces.js";
import { Picking } from "./picking.js";
import { heldHand, isHand, liesSpread } from "./piles.js";
import { Story, facesOf } from "./story.js";
import { Wording } from "./wording.js";

/** @import {ScriptMoved, Pile, RoomState, ScriptView} from "../../cardhall_js/index.js" */

/**
 * All that is needed to draw a script's table.
 * @typedef {object} Table
 * @property {RoomState<"script">} state
 * @property {Wording} wording
 * @property {Picking} picking
 * @property {Story} story
 */

const EMBLEM_CARDS = 4;

/** @type {(state: RoomState) => ScriptView} */
const viewOf = (state) => /** @type {any} */ (state.view);

/**
 * Each table has its own, as it remembers what was picked and what has happened.
 * @type {(script: import("../server.js").ScriptEntry) => import("../skins/index.js").Skin}
 */
export function scriptSkin(script) {
  const wording = new Wording(script);
  const [picking, story] = [new Picking(wording), new Story(wording)];
  /** @type {(state: any) => Table} */
  const table = (state) => ({ state, wording, picking, story });
  const every = Math.max(Math.floor((script.cards.length - 1) / (EMBLEM_CARDS - 1)), 1);

  return {
    emblem: [...wording.faces.keys()].filter((_, at) => at % every === 0).slice(0, EMBLEM_CARDS),
    ranks: "",
    row: (cards, style) => rowOf([...cards].sort(byHandOrder(wording)), style, wording),
    centre: () => null,
    board: (state, seats) => board(table(state), seats),

    role({ seat: own }, seat) {
      const isPartner = own !== null && seat !== own && (seat - own) % script.teams === 0;
      return script.teams > 1 && isPartner ? tr`your partner` : undefined;
    },

    holdings(state, seat) {
      const hand = viewOf(state).piles[seat];
      const { length } = hand.cards;
      if (!length || liesSpread(table(state), hand)) return null;
      const props = { role: "img", "aria-label": cardCount(length) };
      return h(".count", props, card("back"), h("b", {}, length));
    },

    showdown(state) {
      const { piles, counts } = viewOf(state);
      const open = piles.filter((pile) => pile.face_up && pile.spread && !isHand(pile));
      /** @param {Pile[]} some */
      const cards = (some) => some.flatMap((pile) => pile.cards.filter((each) => each !== null));
      const hands = counts.map((_, seat) => cards(open.filter((pile) => pile.seat === seat)));
      return hands.flat().length
        ? { board: cards(open.filter(({ seat }) => seat === null)), hands }
        : { board: [], hands: state.last_round?.hands ?? [] };
    },

    saying: (state, seat) => (seat === state.seat ? undefined : story.at(state).sayings[seat]),
    follow: (events, state) => story.follow(/** @type {any} */ (events), table(state).state),
    narrate: (event) => story.lines.get(event),
    animate: (event) => void (event.t === "moved" && travel(event, wording)),
    prepare: (screen) => picking.follow(screen),
    question: (_, state) => question(table(state)),
    controls: (screen) => controls(table(screen.room.state)),

    hand(state) {
      const own = state.view && viewOf(state).piles[state.view.seat ?? -1];
      return own?.cards.length ? heldHand(table(state), own) : null;
    },
  };
}

/** A pile that isn't drawn is at its seat, or else in the middle. @param {string} id */
const centreOfPile = (id) =>
  centreOf(`[data-pile="${CSS.escape(id)}"]`) ??
  centreOf(`[data-seat="${Number(id.split(" ").at(-1))}"] .portrait`) ??
  centreOf(".middle");

/** @type {(moved: ScriptMoved, wording: Wording) => void} */
function travel(moved, wording) {
  const start = centreOfPile(moved.source);
  const cards = facesOf(moved).map((face) => () => faceOf(face, wording));
  // By then the table is drawn with the pile that they go to.
  queueMicrotask(() => flyCards(cards, start, centreOfPile(moved.to)));
}
