import { card, row } from "../cards.js";
import { h, svg } from "../dom.js";
import { tr } from "../language.js";
import { fly } from "../table/motion.js";
import { actor, nameAt } from "../table/narration.js";
import { RANKS, cardCount, cardNames, rankIndex, rankName, rankPlural } from "../words.js";
import { moveButton } from "./keys.js";

/** @import {BluffObjected, BluffView, BluffYourTurn, Games, RoomState, RoundOver} from "../../cardhall_js/index.js" */
/** @import {TableScreen} from "../table/screen.js" */

const MOST_IN_A_PLAY = 4;
const MOST_DRAWN = 12;
const REVEAL_MS = 1100;

/** @type {(count: number, rank: string) => string} */
const claimOf = (count, rank) =>
  count === 1 ? tr`1 ${rankName(rank)}` : tr`${count} ${rankPlural(rank)}`;

/** @type {(state: RoomState) => BluffView} */
const viewOf = (state) => /** @type {any} */ (state.view);

/** @type {(latest: readonly any[], t: string) => any} */
const find = (latest, t) => latest.find((event) => event.t === t);

/** @type {import("./index.js").Skin} */
export const bluff = {
  emblem: ["QH", "QS", "back", "back"],
  ranks: RANKS.join(""),

  centre(state, latest) {
    const { pile, claim, claims, plays, phase } = viewOf(state);
    const [objected, broomed] = [find(latest, "objected"), find(latest, "broomed")];
    if (objected) return reveal(objected, plays);
    if (broomed)
      return h(
        ".sweep",
        { key: plays },
        heap(broomed.count),
        broom(),
        h("p.label", {}, tr`Swept away`),
      );
    if (claims === "ascending" && phase === "following") {
      const due = h("strong", {}, tr`${rankPlural(RANKS[plays % RANKS.length])} are due`);
      return [pile ? heap(pile) : h(".spot"), h("p.label", {}, due, tr`${pile} in the pile`)];
    }
    if (!pile || !claim) return h(".spot");
    return [
      heap(pile),
      h("p.label", {}, h("strong", {}, rankPlural(claim)), tr`${pile} in the pile`),
    ];
  },

  saying(state, seat, latest) {
    const { phase, claim, last_play, accepted, passed } = viewOf(state);
    if (find(latest, "objected")?.seat === seat) return tr`Object!`;
    if (passed.includes(seat)) return tr`Pass`;
    if (last_play?.seat === seat && claim) return claimOf(last_play.count, claim);
    return phase === "objections" && accepted.includes(seat) ? tr`OK` : undefined;
  },

  narrate(/** @type {Games["bluff"]["events"] | RoundOver} */ event, state) {
    switch (event.t) {
      case "round_over":
        if (event.reason !== "turn_cap") return;
        return tr`A round stops after ${state.options.max_turns} plays, and the fewest cards win.`;
      case "played": {
        const [[own, name], claim] = [actor(state, event.seat), claimOf(event.count, event.claim)];
        return own ? tr`You claim ${claim}.` : tr`${name} claims ${claim}.`;
      }
      case "objected":
        return narrateObjection(event, state);
      case "broomed":
        return tr`The broom takes ${cardCount(event.count)}.`;
    }
  },

  animate(/** @type {Games["bluff"]["events"]} */ event) {
    if (event.t === "played") fly(event.count, event.seat, null);
    if (event.t === "objected") fly(event.count, null, event.loser, REVEAL_MS);
  },

  question(/** @type {Games["bluff"]["prompts"]} */ prompt, state) {
    if (prompt.t === "object_now") {
      const [name, claim] = [nameAt(state, prompt.seat), claimOf(prompt.count, prompt.claim)];
      return viewOf(state).counts[prompt.seat] === 0
        ? tr`${name} claims ${claim} and is out of cards. Really?`
        : tr`${name} claims ${claim}. Really?`;
    }
    if (prompt.claim === null) return tr`You lead. Pick 1 to 4 cards, and claim a rank.`;
    return tr`Your turn. Play ${rankPlural(prompt.claim)}, or say you do.`;
  },

  controls(screen, /** @type {Games["bluff"]["prompts"]} */ prompt) {
    if (prompt.t === "your_turn") return playControls(screen, prompt);
    return [
      moveButton(tr`Object!`, "O", () => screen.move({ t: "object" }), "danger.large"),
      moveButton(tr`Accept`, "A", () => screen.move({ t: "accept" }), "large", {
        "data-first": true,
      }),
    ];
  },
};

/** @type {(event: BluffObjected, state: RoomState) => string} */
function narrateObjection({ seat, loser, bluff, cards, count }, state) {
  const [[objects, objector], [takes, taker]] = [actor(state, seat), actor(state, loser)];
  return [
    objects ? tr`You object.` : tr`${objector} objects.`,
    bluff ? tr`A bluff: ${cardNames(cards)}.` : tr`It was true: ${cardNames(cards)}.`,
    takes ? tr`You take ${cardCount(count)}.` : tr`${taker} takes ${cardCount(count)}.`,
  ].join(" ");
}

/** @type {(screen: TableScreen, prompt: BluffYourTurn) => import("../dom.js").Child} */
function playControls(screen, prompt) {
  const cards = screen.hand.chosen;
  const claim = prompt.claim ?? screen.notes.claim ?? commonestRank(cards);
  const fits = cards.length > 0 && cards.length <= MOST_IN_A_PLAY;
  const label = fits
    ? tr`Claim ${claimOf(cards.length, claim)}`
    : cards.length
      ? tr`4 cards at most`
      : tr`Pick cards`;
  return [
    prompt.claim === null && claims(screen, claim),
    moveButton(label, "Enter", () => screen.move({ t: "play", cards, claim }), "primary", {
      disabled: !fits,
    }),
    prompt.moves.includes("pass") && moveButton(tr`Pass`, "P", () => screen.move({ t: "pass" })),
  ];
}

/** @type {(screen: TableScreen, claim: string | undefined) => HTMLElement} */
function claims(screen, claim) {
  const chips = RANKS.map((rank) => {
    const onclick = () => {
      screen.notes.claim = rank;
      screen.drawSoon();
    };
    const props = {
      type: "button",
      "aria-label": `${rankPlural(rank)}, ${rankIndex(rank)}`,
      "aria-pressed": rank === claim,
      onclick,
    };
    return h("button.chip", props, rankIndex(rank));
  });
  return h(".chips", { role: "group", "aria-label": tr`Your claim` }, chips);
}

/** @param {string[]} cards */
function commonestRank(cards) {
  const held = (/** @type {string} */ [rank]) => cards.filter((other) => other[0] === rank).length;
  return [...cards].sort((one, other) => held(other) - held(one))[0]?.[0];
}

/** @param {number} count */
function heap(count) {
  const backs = Array.from({ length: Math.min(count, MOST_DRAWN) }, (_, at) =>
    h(
      "span",
      { "--turn": `${((at * 47) % 56) - 24}deg`, "--shift": `${((at * 31) % 34) - 15}%` },
      card("back"),
    ),
  );
  return h(".heap", {}, backs);
}

/** @type {(objected: BluffObjected, key: number) => HTMLElement} */
const reveal = ({ cards, bluff }, key) =>
  h(
    ".reveal",
    { key },
    row(cards, "turning"),
    h("p.stamp", { "data-bluff": bluff }, bluff ? tr`Bluff!` : tr`True!`),
  );

const broom = () =>
  svg(
    "svg",
    { class: "broom", viewBox: "0 0 60 120", "aria-hidden": true },
    svg("path", { d: "M27 0h6v68h-6Z", fill: "#b9793c" }),
    svg("path", { d: "M19 72h22l16 46-9-3-6 5-7-4-5 4-5-4-7 4-6-5-9 3Z", fill: "#f2c864" }),
    svg("path", { d: "M20 64h20l3 13H17Z", fill: "#96283a" }),
  );
