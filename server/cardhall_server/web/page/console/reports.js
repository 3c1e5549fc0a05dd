// The queue of players' reports, each with its chat and its round.

import { button, h } from "../dom.js";
import { replayer } from "../table/replay.js";
import { call, causeOf, path, readRound, unlessNotFound } from "./api.js";
import { link, Pages, text, time } from "./parts.js";
import { imposeButton, SANCTIONS } from "./sanctions.js";

/**
 * @typedef {object} Report
 * @property {string} id
 * @property {number} at_ms
 * @property {string} room
 * @property {number} round
 * @property {string} player who is reported
 * @property {string} name
 * @property {string} reporter
 * @property {string} reporter_name
 * @property {string} reason
 * @property {{player: string, name: string, text: string}[]} chat
 */

/** @type {import("./main.js").Show} */
export async function showReports(screen) {
  const reports = await new Pages(screen, "admin/reports", "reports").load();

  /** @param {Report} report */
  const line = (report) => [
    time(report.at_ms),
    link("players", report.player, report.name),
    text(report.reason),
    button("Review", () => review(report)),
  ];

  const drawQueue = () =>
    screen.draw(
      "Reports",
      reports.draw("Open reports", ["Made", "About", "Reason", "Action"], line, drawQueue),
    );

  /** @param {Report} report */
  async function review(report) {
    const { id, at_ms, room, round, player, name, reporter, reporter_name, reason } = report;
    async function close() {
      // Another admin may have closed it.
      await call("DELETE", path`admin/reports/${id}`).catch(unlessNotFound);
      reports.entries = reports.entries.filter((each) => each !== report);
      drawQueue();
    }
    const chat = report.chat.map((said) =>
      h("p", { "data-reported": said.player === player }, text(said.name), ": ", text(said.text)),
    );
    const replay = h("section", { "aria-label": "Replay" }, h("h2", {}, "Replay"));
    screen.draw(
      `A report about ${name}`,
      h("p", {}, text(reason)),
      h(
        "p.none",
        {},
        ["About ", link("players", player, name), " by ", link("players", reporter, reporter_name)],
        [" in ", link("rooms", room), ` at ${time(at_ms)}`],
      ),
      h(
        ".actions",
        {},
        SANCTIONS.map((kind) => imposeButton(screen, kind, player, close)),
        button("Dismiss", () => screen.attempt(close)),
        button("Back to the queue", drawQueue, "quiet"),
      ),
      h(
        ".evidence",
        { key: id },
        h("section", { "aria-label": "Chat" }, h("h2", {}, "Chat"), chat.length ? chat : "None."),
        replay,
      ),
    );
    try {
      if (!round) throw new Error("No round had been dealt.");
      replay.append(...replayer(await readRound(path`rooms/${room}/rounds/${round}`)));
    } catch (error) {
      replay.append(h("p.none", {}, causeOf(/** @type {Error} */ (error))));
    }
  }

  drawQueue();
}
