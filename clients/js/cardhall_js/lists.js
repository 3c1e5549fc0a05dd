// Changed copies of arrays. The built-in `with` and `toSpliced` need Safari 16.

/** @type {<T>(items: readonly T[], index: number, item: T) => T[]} */
export const withItem = (items, index, item) => items.map((old, at) => (at === index ? item : old));

/** @type {<T>(items: readonly T[], item: T) => T[]} */
export function withoutOne(items, item) {
  const index = items.indexOf(item);
  return items.filter((_, at) => at !== index);
}
