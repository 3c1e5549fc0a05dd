// The record of what admins have done.

import { spelledOut } from "../words.js";
import { Pages, text, time } from "./parts.js";

/** @param {{at_ms: number, action: string, target: string, detail: string}} entry */
const line = ({ at_ms, action, target, detail }) => [
  time(at_ms),
  spelledOut(action),
  text(target),
  text(detail),
];

/** @type {import("./main.js").Show} */
export async function showActions(screen) {
  const actions = await new Pages(screen, "admin/actions", "actions").load();
  const draw = () =>
    screen.draw("Record", actions.draw("Actions", ["When", "Action", "On", "Detail"], line, draw));
  draw();
}
