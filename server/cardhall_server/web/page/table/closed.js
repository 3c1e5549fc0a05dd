// A table that has closed: what became of its game.

import { button, h } from "../dom.js";
import { tr } from "../language.js";
import { notice } from "../notice.js";
import { messageOf } from "../refusals.js";
import { keys, me } from "../server.js";
import { History } from "./history.js";

/** @import {Page} from "../main.js" */

/** Gives false if nothing is known of the table. @type {(page: Page, code: string) => Promise<boolean>} */
export async function showClosed(page, code) {
  if (me.lastTable === code.toUpperCase()) me.lastTable = "";
  const history = new History(code, keys.to(code) || me.token);
  try {
    await history.load();
  } catch {
    return false;
  }
  function draw(problem = "") {
    const sheets = history.draw((over) =>
      history.replay(over).catch((error) => draw(messageOf(error))),
    );
    const text = sheets.length
      ? tr`A table closes when its game is over, or when nobody has been at it for a while.`
      : tr`No round was finished at it. A table closes when nobody has been at it for a while.`;
    page.draw(
      notice(
        tr`This table has closed`,
        text,
        h(".sheets", {}, sheets),
        h("p.problem.toast", { role: "alert" }, problem),
        button(tr`To the lobby`, () => page.go({}), "primary"),
      ),
    );
  }
  draw();
  return true;
}
