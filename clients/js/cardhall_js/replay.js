import { completed, fold, seated } from "./mirror.js";

/** @import * as Api from "./index.js" */

/** @type {typeof Api.replay} */
export function replay(record) {
  const { room, game, options, seat, stacked, commitment, players, names } = record;
  /** @type {Api.RoomState} */
  let state = completed({
    ...{ room, game, options, seat, stacked, commitment, script: record.script ?? false },
    // A record does not say which version of its game was played.
    game_id: `${game}@1`,
    totals: players.map(() => 0),
    ...{ seq: 0, epoch: 0, round: 0, status: "waiting", private: false, closed: false },
    ...{ view: null, prompt: null, waiting_for: null, ready_deadline_ms: null },
    ...{ started: null, last_round: null, online: true, shuffle: null, ended: null },
    seats: players.map((player, at) =>
      player ? seated({ player, name: names[at], bot: /^bot-\d+$/.test(player) }) : null,
    ),
  });
  return record.steps.map(({ seq, epoch, events }) => {
    state = /** @type {Api.RoomEvent[]} */ (events).reduce(fold, { ...state, seq, epoch });
    return { events: /** @type {Api.EventOf[]} */ (events), state };
  });
}
