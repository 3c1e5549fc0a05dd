// Where a script's piles and facts lie: with their seats, or in the middle.

import { h } from "../dom.js";
import { tr } from "../language.js";
import { colourOf } from "./faces.js";
import { isHand, liesSpread, pileAt, showsAny } from "./piles.js";
import { capitalized } from "./wording.js";

/** @import {Facts, Pile, ScriptView} from "../../cardhall_js/index.js" */
/** @import {Table} from "./skin.js" */

const MOST_IN_A_RING = 6;

/** @type {(table: Table, facts: Facts, own?: Facts) => HTMLElement | false} */
function factList({ wording, state }, facts, own = {}) {
  const items = Object.entries({ ...facts, ...own })
    .filter(([, value]) => value !== false)
    .map(([name, value]) => {
      const isSecret = Object.hasOwn(own, name);
      const props = { key: name, "data-badge": value === true, "data-secret": isSecret };
      const colour = colourOf(value, wording);
      return h(
        "li",
        { ...props, title: isSecret ? tr`Only you see this` : null },
        capitalized(wording.name(name)),
        value !== true && [" ", h("b", { key: String(value) }, wording.value(name, value, state))],
        colour && h("span.swatch", { "--colour": colour }),
      );
    });
  return items.length > 0 && h("ul.shown", {}, items);
}

/** @type {(table: Table, pile: Pile) => boolean} */
const canBePicked = ({ picking }, { id, cards }) =>
  picking.offers(id) || picking.offers(`${id}#${cards.length - 1}`);

/** An empty pile keeps its place if its cards would be seen, but for a seat's stack. @param {Pile} pile */
const keepsPlace = ({ face_up, spread, seat }) => face_up && (spread || seat === null);

/** @type {(table: Table, pile: Pile) => boolean} */
const isDrawn = (table, pile) =>
  pile.cards.length > 0 || keepsPlace(pile) || canBePicked(table, pile);

/** A seat with its facts and piles. @type {(table: Table, view: ScriptView, seat: number, portrait: HTMLElement) => HTMLElement} */
function place(table, view, seat, portrait) {
  const piles = view.piles.filter((pile) => {
    if (pile.seat !== seat) return false;
    if (!isHand(pile)) return isDrawn(table, pile);
    return table.picking.offers(pile.id) || (seat !== view.seat && liesSpread(table, pile));
  });
  const spread = piles.filter((pile) => liesSpread(table, pile));
  const stacks = piles.filter((pile) => !spread.includes(pile));
  const draw = (/** @type {Pile} */ pile) => pileAt(table, pile);
  return h(
    ".place",
    { key: seat },
    h(
      ".who",
      {},
      h("ul", {}, portrait),
      factList(table, view.seat_facts[seat], seat === view.seat ? view.own_facts : {}),
      stacks.length > 0 && h(".stacks", {}, stacks.map(draw)),
    ),
    spread.length > 0 && h(".open", { "data-single": spread.length === 1 }, spread.map(draw)),
  );
}

/**
 * Seats sit in a ring, unless they have cards spread before them. Then the others sit in rows.
 * @type {(table: Table, portraits: HTMLElement[]) => HTMLElement}
 */
export function board(table, portraits) {
  const view = /** @type {ScriptView} */ (table.state.view);
  const own = table.state.seat ?? 0;
  const hasSpreads = view.piles.some((pile) => pile.seat !== null && pile.spread && !isHand(pile));
  const isRing = !hasSpreads && portraits.length <= MOST_IN_A_RING;
  const others = [...portraits.keys()].map((step) => (own + step) % portraits.length).slice(1);
  const draw = (/** @type {number} */ seat) => place(table, view, seat, portraits[seat]);
  /** @param {string} side */
  const seatsAt = (side) =>
    others.filter((seat) => (isRing ? portraits[seat].dataset.side : "top") === side).map(draw);

  const middle = view.piles.filter((pile) => pile.seat === null && isDrawn(table, pile));
  const aside = middle.filter(
    (pile) =>
      !(pile.face_up || showsAny(pile) || liesSpread(table, pile) || canBePicked(table, pile)),
  );
  /** @param {Pile[]} piles */
  const drawPiles = (piles) => piles.map((pile) => pileAt(table, pile));
  const across = others.length === 4 ? 2 : Math.min(others.length, 3);
  return h(
    ".board",
    {
      "data-ring": isRing,
      "data-duel": others.length === 1,
      "--others": others.length,
      "--in-row": across,
    },
    h(".left", {}, seatsAt("left")),
    h(".top", {}, seatsAt("top")),
    h(".right", {}, seatsAt("right")),
    h(".middle", {}, drawPiles(middle.filter((pile) => !aside.includes(pile)))),
    h(".aside.stacks", {}, drawPiles(aside)),
    h(".bottom", {}, draw(own)),
    h(".table-facts", {}, factList(table, view.facts)),
  );
}
