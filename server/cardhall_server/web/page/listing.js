// A table of records, for the screens of players and for the console.

import { h } from "./dom.js";

/** @import {Child} from "./dom.js" */

/** The first cell of a line is its heading. @type {(heads: string[], lines: Child[][]) => HTMLElement} */
export const listing = (heads, lines) =>
  h(
    "table.listing",
    {},
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        heads.map((head) => h("th", { scope: "col" }, head)),
      ),
    ),
    h(
      "tbody",
      {},
      lines.map(([head, ...cells]) =>
        h(
          "tr",
          {},
          h("th", { scope: "row" }, head),
          cells.map((cell) => h("td", {}, cell)),
        ),
      ),
    ),
  );
