// How events change the view of a game that is written as a script. All such games share these.

import { withItem } from "./lists.js";

/** @import {Facts, ScriptMoved, Pile, ScriptPileView, ScriptGame, ScriptView} from "./index.js" */

/** @type {import("./games.js").Folding} */
export const script = {
  /** @type {(view: Pick<ScriptView, "seat" | "hand" | "counts">) => Partial<ScriptView>} */
  begin: ({ seat, hand, counts }) => ({
    turn: null,
    piles: counts.map((count, owner) =>
      wholePile({
        ...{ id: `hand ${owner}`, name: "hand", seat: owner, spread: true, seen_by: [owner] },
        cards: hand && owner === seat ? hand : unseen(count),
      }),
    ),
    facts: {},
    seat_facts: counts.map(() => ({})),
    own_facts: {},
  }),

  /** @type {(view: ScriptView, event: ScriptGame["events"]) => Partial<ScriptView> | undefined} */
  apply(view, event) {
    switch (event.t) {
      case "moved":
        return move(view, event);
      case "pile":
      case "seen":
        return event.pile ? put(view, wholePile(event.pile)) : undefined;
      case "facts": {
        const { seat = null, facts, own } = event;
        if (seat === null) return { facts: updated(view.facts, facts) };
        return {
          seat_facts: withItem(view.seat_facts, seat, updated(view.seat_facts[seat], facts)),
          own_facts: updated(view.own_facts, own),
        };
      }
    }
  },
};

/** @type {(pile: ScriptPileView) => Pile} */
export const wholePile = (pile) => ({
  ...{ seat: null, spread: false, face_up: false, seen_by: [], cards: [], notes: [] },
  ...pile,
});

/** @type {(count: number) => null[]} */
const unseen = (count) => Array(count).fill(null);

/** @type {(view: ScriptView, id: string) => Pile} */
const pileOf = (view, id) => /** @type {Pile} */ (view.piles.find((pile) => pile.id === id));

/** @type {(view: ScriptView, moved: ScriptMoved) => ScriptView} */
function move(view, { source, to, count, at = [], cards = [], hidden = [] }) {
  const faces = cards.length ? cards : hidden.length ? hidden : unseen(count);
  const from = pileOf(view, source);
  const left = [...from.cards];
  // A face that isn't there gives -1, which is the last card of all.
  faces.forEach((face, number) => left.splice(at[number] ?? left.lastIndexOf(face), 1));
  const taken = put(view, { ...from, cards: left });
  const onto = pileOf(taken, to);
  const isSeen = onto.face_up || onto.seen_by.includes(view.seat ?? -1);
  return put(taken, { ...onto, cards: [...onto.cards, ...(isSeen ? faces : unseen(count))] });
}

/** @type {(view: ScriptView, pile: Pile) => ScriptView} */
function put(view, pile) {
  const index = view.piles.findIndex(({ id }) => id === pile.id);
  const piles = index < 0 ? [...view.piles, pile] : withItem(view.piles, index, pile);
  const counts = view.counts.map((_, seat) => piles[seat].cards.length);
  const hand = view.seat === null ? null : piles[view.seat].cards.filter((card) => card !== null);
  return { ...view, piles, counts, hand };
}

/** @type {(facts: Facts, changes?: Facts | null) => Facts} */
const updated = (facts, changes) =>
  Object.fromEntries(Object.entries({ ...facts, ...changes }).filter(([, is]) => is !== null));
