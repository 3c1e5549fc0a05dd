// The cluster now: its nodes, and charts of the minutes that this screen has been open.

import { lineChart } from "../chart.js";
import { button, h } from "../dom.js";
import { call, path, read } from "./api.js";
import { confirm, table, text, time } from "./parts.js";

/**
 * @typedef {object} Node
 * @property {string} node
 * @property {string} place
 * @property {string} status
 * @property {number | null} sockets
 * @property {number | null} rooms
 * @property {number | null} started_ms
 * @property {Record<string, number> | null} figures
 */

/** @typedef {{nodes: Node[], atMs: number}} Reading */

const READINGS_CHARTED = 90;

/** @param {number} value */
const rounded = (value) => value.toLocaleString("en", { maximumFractionDigits: 1 });

/** @type {(nodes: Node[], of: (node: Node) => number | null | undefined) => number} */
const sum = (nodes, of) => nodes.reduce((total, node) => total + (of(node) ?? 0), 0);

/** @type {(earlier: Reading | undefined, now: Reading) => Record<string, number>} */
function figuresOf(earlier, { nodes, atMs }) {
  /** A node that was not in both readings adds nothing. @param {string} name */
  const growth = (name) =>
    sum(nodes, ({ node, figures }) => {
      const before = earlier?.nodes.find((each) => each.node === node)?.figures;
      return figures && before && figures[name] - before[name];
    });
  const seconds = earlier ? (atMs - earlier.atMs) / 1000 : 1;
  // Each node counts the whole cluster's matches, but only its own share of the rooms.
  const matches = Math.max(0, ...nodes.map((node) => node.figures?.matches_waiting ?? 0));
  return {
    "Players connected": sum(nodes, (node) => node.sockets),
    Rooms: sum(nodes, (node) => node.rooms),
    "Moves a second": growth("moves") / seconds,
    "Mean commit, in ms": growth("commit_ms") / (growth("commits") || 1),
    "Rooms waiting for the archive": sum(nodes, (node) => node.figures?.rooms_waiting_for_archive),
    "Matches waiting for the database": matches,
  };
}

/** @type {import("./main.js").Show} */
export function showCluster(screen) {
  /** @type {Reading | undefined} */
  let latest;
  /** @type {Record<string, number>[]} */
  let history = [];

  /** @param {string} node */
  function askToDrain(node) {
    const outcome = "Its rooms and players move to the other nodes. It then waits to be stopped.";
    confirm(`Drain ${node}?`, h("p", {}, outcome), "Drain it", () =>
      screen.attempt(() => call("POST", path`admin/nodes/${node}/drain`)),
    );
  }

  /** @param {Node} entry */
  const line = ({ node, place, status, sockets, rooms, started_ms, figures }) => [
    node,
    text(place),
    figures?.database_away ? `${status}; its database is away` : status,
    sockets,
    rooms,
    started_ms !== null && time(started_ms),
    status === "ok" &&
      button("Drain", () => askToDrain(node), "", { "aria-label": `Drain ${node}` }),
  ];

  return screen.keepFresh(async () => {
    const now = { nodes: (await read("admin/nodes")).nodes, atMs: performance.now() };
    const figures = figuresOf(latest, now);
    const shown = [...history, figures].slice(-READINGS_CHARTED);
    // The first reading has no rates, so it is not kept.
    if (latest) history = shown;
    latest = now;
    const charts = Object.entries(figures).map(([name, value]) =>
      lineChart(
        `${name}: ${rounded(value)}`,
        shown.map((each) => each[name]),
        rounded,
      ),
    );
    const heads = ["Node", "Place", "Status", "Players", "Rooms", "Started", "Action"];
    screen.draw("Cluster", h(".charts", {}, charts), table("Nodes", heads, now.nodes.map(line)));
  });
}
