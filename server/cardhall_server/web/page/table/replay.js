// Stepping through a finished round, as this player saw it.

import { replay } from "../../cardhall_js/index.js";
import { row, sorted } from "../cards.js";
import { openDialog } from "../dialogs.js";
import { button, h, patch } from "../dom.js";
import { read } from "../server.js";
import { skinOf } from "../skins/index.js";
import { felt } from "./felt.js";
import { narrate } from "./narration.js";

/** @type {(code: string, round: number, token: string) => Promise<void>} */
export async function showReplay(code, round, token) {
  const path = `rooms/${code}/rounds/${round}`;
  const record = await read(path, token);
  if (!record.complete) throw new Error("That round is too long ago to replay.");
  while (record.next !== null) {
    const { steps, next } = await read(`${path}?after=${record.next}`, token);
    Object.assign(record, { steps: [...record.steps, ...steps], next });
  }
  const skin = skinOf(record.game);
  const moments = replay(record)
    .map(({ events, state }) => ({
      // The seats keep their cards at the end, and nobody is ready for anything.
      state: { ...state, status: "playing" },
      latest: events,
      caption: events
        .map((event) => narrate(skin, event, state))
        .filter(Boolean)
        .join(" "),
    }))
    .filter(({ caption }) => caption);

  const content = h(".replay");
  const slider = /** @type {HTMLInputElement} */ (
    h("input", {
      type: "range",
      min: 1,
      max: moments.length,
      value: 1,
      "aria-label": "Step",
      autofocus: true,
      oninput: draw,
    })
  );
  const position = h("span.position");

  function draw() {
    const { state, latest, caption } = moments[slider.valueAsNumber - 1];
    const hand = sorted(state.view?.hand ?? [], skin.ranks);
    position.textContent = `${slider.value} of ${moments.length}`;
    patch(content, [
      felt({ state, skin, latest }),
      h("p.caption", { "aria-live": "polite" }, caption),
      h(".kept", {}, hand.length > 0 && row(hand)),
    ]);
  }

  /** @param {number} by */
  const step = (by) => () => {
    slider.stepUp(by);
    draw();
  };
  draw();
  openDialog(
    `Round ${round}`,
    () => [
      content,
      h(
        ".stepper",
        {},
        button("Back", step(-1)),
        slider,
        position,
        button("Next", step(1), "primary"),
      ),
    ],
    "wide",
  );
}
