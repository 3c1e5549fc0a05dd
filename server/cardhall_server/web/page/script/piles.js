// One pile as it lies: in a stack, spread out, as a trick, or as the player's hand.

import { h } from "../dom.js";
import { tr } from "../language.js";
import { placeOf } from "../table/felt.js";
import { nameAt } from "../table/narration.js";
import { cardCount } from "../words.js";
import { BREAK } from "./choices.js";
import { byHandOrder, faceOf, isWordy } from "./faces.js";
import { steer } from "./keys.js";
import { capitalized } from "./wording.js";

/** @import {Pile} from "../../cardhall_js/index.js" */
/** @import {Table} from "./skin.js" */

/** @typedef {{place: string, face: string | null, note: string, key: string}} Spot */

const MOST_WITH_PICTURES = 5;

/** @param {Pile} pile */
export const isHand = ({ name, seat }) => name === "hand" && seat !== null;

/** @param {Pile} pile */
export const showsAny = ({ cards }) => cards.some((card) => card !== null);

/** @type {(pile: Pile) => Spot[]} */
const spotsOf = ({ id, cards, notes }) =>
  cards.map((face, at) => ({
    ...{ place: `${id}#${at}`, face, note: notes[at] ?? "" },
    key: `${face} ${cards.slice(0, at).filter((other) => other === face).length}`,
  }));

/** A stack, or another's hand, opens when a card in it can be picked. @type {(table: Table, pile: Pile) => boolean} */
export function liesSpread({ picking }, pile) {
  const offered = spotsOf(pile).map(({ place }) => picking.offers(place));
  if (isHand(pile)) return showsAny(pile) || offered.includes(true) || picking.offers(pile.id);
  return pile.spread || offered.slice(0, -1).includes(true);
}

/** @type {(table: Table, place: string) => Record<string, unknown>} */
function pickable({ picking }, place) {
  const status = picking.status(place);
  const group = picking.picks
    .slice(0, picking.picks.indexOf(place))
    .filter((each) => each === BREAK);
  return {
    type: "button",
    "aria-pressed": status === "picked",
    "aria-disabled": (status === "barred" && picking.hasPlaces) || null,
    "data-lit": status === "lit",
    "data-first": status === "lit",
    "data-group": status === "picked" && picking.picks.includes(BREAK) ? group.length + 1 : null,
  };
}

/** @type {(table: Table, spot: Spot, isHeld?: boolean) => HTMLElement} */
function cardAt(table, { place, face, note, key }, isHeld = false) {
  const { picking, wording } = table;
  const text = wording.faces.get(face ?? "")?.text;
  const noted = wording.note(note);
  const label = [wording.card(face), text && wording.text(text), noted].filter(Boolean).join(", ");
  const isButton = isHeld || picking.offers(place);
  const onclick = () => {
    // Small print can be read in the caption.
    if (text || note) picking.screen?.tell(capitalized(label));
    if (isButton && picking.hasPlaces) picking.tap(place);
  };
  const props = { key, onclick, "aria-label": label, title: text ? label : null };
  const parts = [faceOf(face, wording), noted && h("span.note", {}, noted)];
  return isButton
    ? h("button.laid", { ...props, ...pickable(table, place), tabindex: -1 }, parts)
    : h("span.laid", { ...props, role: "img" }, parts);
}

/** @type {(table: Table, pile: Pile, isHeld?: boolean) => HTMLElement} */
function spread(table, pile, isHeld) {
  const { wording } = table;
  const [spots, order] = [spotsOf(pile), byHandOrder(wording)];
  if (isHand(pile)) spots.sort((one, other) => order(one.face, other.face));
  const cards = spots.map((spot) => cardAt(table, spot, isHeld));
  // Tab stops at one card of each pile, and the arrow keys go on from there.
  const buttons = cards.filter((each) => each.matches("button"));
  (buttons.find((each) => each.matches("[data-lit]")) ?? buttons[0])?.setAttribute("tabindex", "0");
  const wordy = pile.cards.some((face) => isWordy(face, wording));
  const props = {
    "--count": cards.length,
    "data-apart": pile.notes.length > 0 || (pile.seat !== null && !wording.hasSuits),
    "data-wordy": wordy,
    "data-many": wordy && cards.length > MOST_WITH_PICTURES,
  };
  if (!isHeld) return h(".spread", props, cards.length ? cards : h("span.outline"));
  const toolbar = { role: "toolbar", "aria-label": tr`Your hand`, "data-pile": pile.id };
  return h(".hand", { ...props, ...toolbar, onkeydown: steer }, cards);
}

/** Its top card, beside any that is turned up under it. @type {(table: Table, pile: Pile) => HTMLElement} */
function stack(table, pile) {
  const spots = spotsOf(pile);
  const top = spots.pop();
  const isSeen = pile.face_up || pile.seen_by.includes(table.state.seat ?? -1);
  const shown = [...spots.filter(({ face }) => face !== null && !isSeen), ...(top ? [top] : [])];
  const cards = shown.map((spot) => cardAt(table, spot));
  cards.find((each) => each.matches("button"))?.setAttribute("tabindex", "0");
  const { length } = pile.cards;
  return h(
    ".spread.stacked",
    { "--count": cards.length, "data-deep": length > 1 },
    top ? cards : h("span.outline"),
    length > 1 && h("b.depth", { role: "img", "aria-label": cardCount(length) }, length),
  );
}

/** Each card lies before the seat that it came from. @type {(table: Table, pile: Pile, seats: readonly number[]) => HTMLElement} */
function trick(table, pile, seats) {
  const { state } = table;
  const cards = spotsOf(pile).map((spot, at) => {
    const { x, y } = placeOf(seats[at] - (state.seat ?? 0), state.seats.length);
    const props = { key: spot.key, role: "group", "aria-label": nameAt(state, seats[at]) };
    const place = {
      "--across": x.toFixed(2),
      "--down": y.toFixed(2),
      "--layer": Math.round(5 + 3 * x + y),
    };
    return h("span", { ...props, ...place }, cardAt(table, spot));
  });
  return h(".trick", {}, cards);
}

/** @type {(table: Table, pile: Pile) => HTMLElement} */
export const heldHand = (table, pile) => spread(table, pile, true);

/** @type {(table: Table, pile: Pile) => HTMLElement} */
export function pileAt(table, pile) {
  const { state, wording, picking, story } = table;
  const seats = story.at(state).trick;
  const isTrick =
    pile.id === "trick" &&
    seats.length === pile.cards.length &&
    new Set(seats).size === seats.length;
  const isSpread = liesSpread(table, pile);
  const name = capitalized(wording.name(pile.name));
  const label = wording.pile(pile, state);
  const onclick = () => picking.tap(pile.id);
  return h(
    ".pile",
    { key: pile.id, role: "group", "aria-label": label, "data-pile": pile.id, onkeydown: steer },
    isTrick ? trick(table, pile, seats) : isSpread ? spread(table, pile) : stack(table, pile),
    !isTrick && !isHand(pile) && h("span.pile-name", { "aria-hidden": true }, name),
    picking.offers(pile.id) &&
      picking.status(pile.id) !== "barred" &&
      h("button.whole-pile", { ...pickable(table, pile.id), "aria-label": label, onclick }),
  );
}
