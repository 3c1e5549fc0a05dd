/** @template T */
export class Listeners {
  /** @type {Set<(news: T) => void>} */
  #all = new Set();

  /** @param {(news: T) => void} listener */
  add(listener) {
    /** @param {T} news */
    const own = (news) => listener(news);
    this.#all.add(own);
    return () => void this.#all.delete(own);
  }

  /** @param {T} news */
  tell(news) {
    for (const listener of [...this.#all]) {
      try {
        if (this.#all.has(listener)) listener(news);
      } catch (error) {
        // It is still reported, but keeps no other listener from hearing.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}
