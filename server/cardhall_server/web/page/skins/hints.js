// A prompt of a climbing game has only the ten weakest plays. This finds the stronger ones.

export const RANKS = "3456789TJQKA2BR";
const MOST_IN_A_PROMPT = 10;
const ACE = RANKS.indexOf("A");

/**
 * The cards of each rank in the body, its fewest ranks if it is a run, and its kickers.
 * @type {Record<string, {width: number, run?: number, kickers?: number, kickerWidth?: number}>}
 */
const SHAPES = {
  single: { width: 1 },
  pair: { width: 2 },
  trio: { width: 3 },
  trio_single: { width: 3, kickers: 1, kickerWidth: 1 },
  trio_pair: { width: 3, kickers: 1, kickerWidth: 2 },
  straight: { width: 1, run: 5 },
  pair_chain: { width: 2, run: 3 },
  plane: { width: 3, run: 2 },
  plane_singles: { width: 3, run: 2, kickers: 1, kickerWidth: 1 },
  plane_pairs: { width: 3, run: 2, kickers: 1, kickerWidth: 2 },
  four_singles: { width: 4, kickers: 2, kickerWidth: 1 },
  four_pairs: { width: 4, kickers: 2, kickerWidth: 2 },
  bomb: { width: 4 },
};

/** @typedef {readonly string[]} Cards */

/** @param {Cards} cards */
const byRank = (cards) => [...RANKS].map((rank) => cards.filter((card) => card[0] === rank));

/** Each play of a kind whose body starts at `low` or above. @type {(hand: Cards, combo: string, low: number) => Cards[]} */
function playsOf(hand, combo, low) {
  const { width, run, kickers = 0, kickerWidth = 0 } = SHAPES[combo];
  const stacks = byRank(hand);
  const plays = [];
  for (let start = low; start < stacks.length; start++) {
    for (let end = start; end <= (run ? ACE : start) && stacks[end].length >= width; end++) {
      const body = stacks.slice(start, end + 1);
      const wanted = kickers * body.length;
      // The red joker is left out, as both jokers can't be kickers.
      const spare = stacks
        .slice(0, -1)
        .filter((stack) => stack.length >= kickerWidth && !body.includes(stack))
        .sort((one, other) => one.length - other.length)
        .slice(0, wanted);
      if (body.length < (run ?? 1) || spare.length < wanted) continue;
      plays.push([
        ...body.flatMap((stack) => stack.slice(0, width)),
        ...spare.flatMap((stack) => stack.slice(0, kickerWidth)),
      ]);
    }
  }
  return plays;
}

/** @type {(hints: readonly Cards[], hand: Cards, toBeat: {cards: Cards, combo: string} | null) => readonly Cards[]} */
export function allHints(hints, hand, toBeat) {
  if (hints.length < MOST_IN_A_PROMPT) return hints;
  const rocket = hand.includes("BJ") && hand.includes("RJ") ? [["BJ", "RJ"]] : [];
  const plays = toBeat
    ? answersTo(toBeat, hand)
    : Object.keys(SHAPES).flatMap((combo) => playsOf(hand, combo, 0));
  /** @param {Cards} cards */
  const ranksOf = (cards) =>
    byRank(cards)
      .map((stack) => stack.length)
      .join();
  const given = new Set(hints.map(ranksOf));
  return [...hints, ...[...plays, ...rocket].filter((cards) => !given.has(ranksOf(cards)))];
}

/** @type {(toBeat: {cards: Cards, combo: string}, hand: Cards) => Cards[]} */
function answersTo({ cards, combo }, hand) {
  // Only a plane's kickers could pass for its body, and no hand has ten answers to a plane.
  const low = byRank(cards).findIndex((stack) => stack.length === SHAPES[combo].width);
  const alike = playsOf(hand, combo, low + 1).filter((play) => play.length === cards.length);
  return combo === "bomb" ? alike : [...alike, ...playsOf(hand, "bomb", 0)];
}
