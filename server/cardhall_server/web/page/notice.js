import { row } from "./cards.js";
import { h } from "./dom.js";

/** @import {Child} from "./dom.js" */

/** A whole screen that says one thing. @type {(title: string, text: string, ...more: Child[]) => HTMLElement} */
export const notice = (title, text, ...more) =>
  h(
    "main.notice",
    { key: title },
    h("div", { "aria-hidden": true }, row(["JC", "QH", "KS"], "fan")),
    h("h1", {}, title),
    h("p", { role: "status" }, text),
    h(".actions", {}, more),
  );
