// What the console's screens have in common.

import { openDialog } from "../dialogs.js";
import { button, h, submitting } from "../dom.js";
import { listing } from "../listing.js";
import { path, read } from "./api.js";

/** @import {Child} from "../dom.js" */
/** @import {Screen} from "./main.js" */

const PAGE_SIZE = 50;

/** Users' text, which can't turn its neighbours around. @param {string} words */
export const text = (words) => h("bdi", {}, words);

/** @type {(kind: string, id: string, label?: string) => HTMLElement} */
export const link = (kind, id, label = id) =>
  h("a.link", { href: path`#${kind}/${id}` }, text(label));

/** @param {number} ms */
export const time = (ms) =>
  new Date(ms).toLocaleString(undefined, { dateStyle: "short", timeStyle: "medium" });

/** It scrolls sideways on a narrow screen. @type {(label: string, heads: string[], lines: Child[][]) => HTMLElement} */
export const table = (label, heads, lines) =>
  h(".scroller", { tabindex: 0, role: "group", "aria-label": label }, listing(heads, lines));

/** @type {(label: string, search: (q: string) => unknown) => HTMLElement} */
export const searchForm = (label, search) =>
  h(
    "form.profile",
    { role: "search", onsubmit: submitting((fields) => search(String(fields.get("q")).trim())) },
    h("label", {}, label, h("input", { name: "q", type: "search", maxlength: 200 })),
    h("button.button", {}, "Search"),
  );

/**
 * Asks before an action. The form's fields are given to `act`.
 * @type {(question: string, content: Child, action: string, act: (fields: FormData) => unknown) => void}
 */
export function confirm(question, content, action, act) {
  openDialog(question, (close) => {
    const onsubmit = submitting((fields) => {
      close();
      act(fields);
    });
    return h("form.options", { onsubmit }, content, h("button.button.danger", {}, action));
  });
}

/** A list that the server gives in pages. */
export class Pages {
  /** @type {any[]} */
  entries = [];
  /** @type {string | null} */
  #next = "";
  #isLoading = false;

  /**
   * @param {Screen} screen
   * @param {string} path
   * @param {string} name of the list in a page
   * @param {Record<string, string>} [query]
   */
  constructor(screen, path, name, query = {}) {
    this.screen = screen;
    this.path = path;
    this.name = name;
    this.query = query;
  }

  /** A page of a search may be short, so it reads on until there is a screenful. */
  async load() {
    if (this.#isLoading) return this;
    this.#isLoading = true;
    const wanted = this.entries.length + PAGE_SIZE;
    try {
      while (this.#next !== null && this.entries.length < wanted && !this.screen.left.aborted) {
        const after = this.#next && { after: this.#next };
        const page = await read(this.path, { ...this.query, ...after, limit: `${PAGE_SIZE}` });
        this.entries.push(...page[this.name]);
        this.#next = page.next;
      }
    } finally {
      this.#isLoading = false;
    }
    return this;
  }

  /** @type {(label: string, heads: string[], line: (entry: any) => Child[], redraw: () => void) => Child} */
  draw(label, heads, line, redraw) {
    const more = () => this.screen.attempt(() => this.load().then(redraw));
    return [
      this.entries.length
        ? table(label, heads, this.entries.map(line))
        : h("p.none", {}, `No ${label.toLowerCase()}.`),
      this.#next !== null && button("Show more", more, "", { key: label }),
    ];
  }
}
