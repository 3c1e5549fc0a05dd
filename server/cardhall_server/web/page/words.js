// Cards, ranks and counts, as one would say them.

export const RANKS = [..."A23456789TJQK"];
const RANK_NAMES = "ace two three four five six seven eight nine ten jack queen king".split(" ");

/** @type {Record<string, string>} */
const SUIT_NAMES = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };

/** @type {Record<string, string>} */
const JOKER_NAMES = { BJ: "black joker", RJ: "red joker", back: "a hidden card" };

/** @type {(value: unknown) => value is string} */
export const isCard = (value) =>
  typeof value === "string" && /^([A2-9TJQK][SHDC]|[BR]J)$/.test(value);

/** @param {string} rank */
export const rankIndex = (rank) => (rank === "T" ? "10" : rank);

/** @param {string} rank */
export const rankName = (rank) => RANK_NAMES[RANKS.indexOf(rank)];

/** @param {string} card one of a game's own deck goes by its text */
export const cardName = (card) =>
  JOKER_NAMES[card] ?? (isCard(card) ? `${rankName(card[0])} of ${SUIT_NAMES[card[1]]}` : card);

/** @param {string} noun */
export const plural = (noun) => noun + (noun.endsWith("x") ? "es" : "s");

/** @type {(count: number, noun: string) => string} */
export const some = (count, noun) => `${count} ${count === 1 ? noun : plural(noun)}`;

/** @param {string} name such as `trio_pair` */
export const spelledOut = (name) =>
  name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

/** @param {readonly string[]} items */
export const listed = (items) => new Intl.ListFormat("en").format(items);

/** @param {number} score */
export const signed = (score) => (score > 0 ? `+${score}` : String(score).replace("-", "−"));

/** @param {number} total */
export const amount = (total) => String(total).replace("-", "−");

/**
 * Equal names are told apart by their seats.
 * @type {(names: readonly (string | undefined)[], seat: number) => string}
 */
export function distinctName(names, seat) {
  const name = names[seat] ?? "";
  return names.filter((other) => other === name).length > 1 ? `${name} (${seat + 1})` : name;
}

/** So that a name in a right-to-left script can't turn a sentence around. @param {string} name */
export const isolated = (name) => (/^[ -~]*$/.test(name) ? name : `\u2068${name}\u2069`);
