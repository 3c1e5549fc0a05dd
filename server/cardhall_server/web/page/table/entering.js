// Getting to a table, and what is said when that fails or the stay ends.

import { CardhallError } from "../../cardhall_js/index.js";
import { closeDialogs, messageOf } from "../dialogs.js";
import { button, h, submitting } from "../dom.js";
import { notice } from "../notice.js";
import { keys, me, signIn } from "../server.js";
import { TableScreen } from "./screen.js";

/** @import {Destination, Page} from "../main.js" */

const RETRY_MS = 1500;

/** @type {Record<string, [string, string]>} */
const ENDINGS = {
  no_such_room: ["No such table", "It has closed, or the code is wrong."],
  bad_token: ["The server restarted", "It keeps its games in memory, so this one is gone."],
  removed: ["You lost your seat", "That happens when the others are kept waiting for too long."],
  replaced: ["Your seat is in another tab", "A player can sit in one tab at a time."],
  room_full: ["The table is full", "You can still watch."],
};

/** @type {(page: Page, destination: Destination) => Promise<void>} */
export async function showTable(page, destination) {
  if (destination.code && !destination.watch && !me.named) await askName(page, destination.code);
  page.draw(notice("Taking a seat…", ""));
  while (!page.left.aborted) {
    try {
      return await enter(page, destination);
    } catch (error) {
      const code =
        error instanceof CardhallError
          ? error.reason === "reserved"
            ? "room_full"
            : error.code
          : "";
      if (code !== "disconnected") return showEnding(page, destination, code, messageOf(error));
      page.draw(notice("Reconnecting…", "The server can't be reached. Your seat is kept."));
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** @type {(page: Page, destination: Destination) => Promise<void>} */
async function enter(page, { code = "", match, watch, bots }) {
  const client = await signIn(code);
  if (page.left.aborted) return client.close();
  const joining = match ? client.quickMatch(match) : client.join(code, { watch });
  page.left.addEventListener("abort", () => {
    // Strangers would be matched with one who has gone, and wait out each of the clocks.
    const freed = joining.then(async (room) => {
      const { private: secluded, status, ended } = room.state;
      if (!secluded && status === "waiting" && !ended) await room.leave();
    });
    freed.catch(() => {}).then(() => client.close());
  });
  const room = await joining;
  if (page.left.aborted) return;
  if (!watch) keys.keep(room.code, client.token);
  history.replaceState(null, "", `#${room.code}${watch ? "/watch" : ""}`);
  const screen = new TableScreen(page, room, client.token);
  room.on("ended", ({ reason }) => {
    if (page.left.aborted || reason === "closed" || reason === "left") return;
    screen.stop();
    showEnding(page, { code: room.code, watch }, reason, "The connection has ended.");
  });
  if (bots) await screen.attempt(room.fillWithBots(bots));
  if (bots || match) await screen.attempt(room.ready());
}

/** @type {(page: Page, code: string) => Promise<void>} */
function askName(page, code) {
  return new Promise((resolve) => {
    const onsubmit = submitting((fields) => resolve(me.rename(String(fields.get("name")))));
    const input = h("input", { name: "name", value: me.name, maxlength: 40, required: true });
    const form = h(
      "form.profile",
      { onsubmit },
      h("label", {}, "Your name", input),
      h("button.button.primary", {}, "Take a seat"),
    );
    page.draw(
      notice("You are invited", `There is a place for you at table ${code.toUpperCase()}.`, form),
    );
    input.focus();
  });
}

/** @type {(page: Page, destination: Destination, reason: string, message: string) => void} */
function showEnding(page, destination, reason, message) {
  const [title, text] = Object.hasOwn(ENDINGS, reason)
    ? ENDINGS[reason]
    : ["That didn't work", message];
  closeDialogs();
  const again = () => page.go(destination);
  const asAnother = () => {
    me.setApart();
    again();
  };
  page.draw(
    notice(
      title,
      text,
      reason === "replaced" && [
        button("Play here", again, "primary"),
        button("Join as someone else", asAnother),
      ],
      reason === "removed" && button("Sit down again", again, "primary"),
      reason === "room_full" &&
        button("Watch", () => page.go({ ...destination, watch: true }), "primary"),
      button("To the lobby", () => page.go({})),
    ),
  );
}
