// What a player can do about another: mute for oneself, report, and kick.

import { closeDialogs, confirmFirst, openDialog } from "../dialogs.js";
import { button, h, patch, submitting } from "../dom.js";
import { tr } from "../language.js";
import { messageOf } from "../refusals.js";
import { nameAt, seatName } from "./narration.js";

/** @import {RoomState, Seated} from "../../cardhall_js/index.js" */
/** @import {TableScreen} from "./screen.js" */

const MUTED = "cardhall.muted";
const MOST_MUTED = 500;

/** Whose chat this browser hides, at every table. @returns {string[]} */
export const mutedPlayers = () => JSON.parse(localStorage.getItem(MUTED) ?? "[]");

/** @param {string} player */
function toggleMute(player) {
  const muted = mutedPlayers();
  const now = muted.includes(player) ? muted.filter((id) => id !== player) : [...muted, player];
  localStorage.setItem(MUTED, JSON.stringify(now.slice(-MOST_MUTED)));
}

/** The other people at the table, by seat. @type {(state: RoomState) => [number, Seated][]} */
const othersAt = ({ seats, seat: own }) =>
  seats.flatMap((at, seat) => (at && !at.bot && seat !== own ? [[seat, at]] : []));

/** @param {TableScreen} screen */
export function playersButton(screen) {
  if (!othersAt(screen.room.state).length) return null;
  return button(tr`Players`, () => showPlayers(screen), "quiet");
}

/** @param {TableScreen} screen */
function showPlayers(screen) {
  const { room } = screen;
  const list = h("ul.people");

  /** @param {[number, Seated]} other */
  function line([seat, { player }]) {
    const mute = () => {
      toggleMute(player);
      screen.drawSoon();
      draw();
    };
    return h(
      "li",
      { key: player, "aria-label": seatName(room.state, seat) },
      h("bdi", {}, seatName(room.state, seat)),
      button(mutedPlayers().includes(player) ? tr`Unmute` : tr`Mute`, mute),
      room.state.seat !== null && button(tr`Report`, () => askToReport(screen, seat, player)),
      room.state.may_kick && button(tr`Kick`, () => askToKick(screen, seat, player), "danger"),
    );
  }

  const draw = () => patch(list, othersAt(room.state).map(line));
  draw();
  const stop = room.subscribe(() => (list.isConnected ? draw() : stop()));
  openDialog(tr`Players`, () => [
    list,
    h("small", {}, tr`Muting hides a player's chat from you alone.`),
  ]);
}

/** A dialog may be open while the seat changes hands. @type {(screen: TableScreen, seat: number, player: string) => boolean} */
const isAnothers = ({ room }, seat, player) =>
  (room.state.seats[seat]?.player ?? player) !== player;

/** @type {(screen: TableScreen, seat: number, player: string) => void} */
function askToKick(screen, seat, player) {
  const question = tr`Kick ${nameAt(screen.room.state, seat)}?`;
  confirmFirst(question, tr`They can't sit at this table again.`, tr`Kick`, () => {
    closeDialogs();
    if (!isAnothers(screen, seat, player)) screen.attempt(screen.room.kick(seat));
  });
}

/** @type {(screen: TableScreen, seat: number, player: string) => void} */
function askToReport(screen, seat, player) {
  const refusal = h("p.problem", { role: "alert" });
  const onsubmit = submitting(async (fields, form) => {
    try {
      if (isAnothers(screen, seat, player)) throw new Error(tr`That player has left the seat.`);
      await screen.room.report(seat, String(fields.get("reason")));
      form.replaceWith(h("p", { role: "status" }, tr`Your report was sent.`));
    } catch (error) {
      refusal.textContent = messageOf(error);
    }
  });
  const input = h("input", { name: "reason", required: true, maxlength: 500, autofocus: true });
  openDialog(tr`Report ${nameAt(screen.room.state, seat)}`, () =>
    h(
      "form.options",
      { onsubmit },
      h("label.choices", {}, tr`What happened?`, input),
      h("small", {}, tr`The server's admin will see this, with the recent chat.`),
      refusal,
      h("button.button.primary", {}, tr`Send the report`),
    ),
  );
}
