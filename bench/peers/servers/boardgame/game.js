import { ActivePlayers, INVALID_MOVE } from "boardgame.io/dist/cjs/core.js";
import { apply, newTable, refusal } from "../rules.js";
import { copyFor } from "../secrets.js";

const moveOf = (t) => ({
  move({ G, playerID }, prompt, fields) {
    const move = { ...fields, t };
    if (refusal(G, Number(playerID), prompt, move)) return INVALID_MOVE;
    G.last = copyFor(null, apply(G, Number(playerID), move)[0]);
  },
  client: false,
  redact: true,
  // Three seats answer one prompt, and its number tells which answers are late.
  ignoreStaleStateID: true,
});

export const Bluff = {
  name: "bluff",
  minPlayers: 4,
  maxPlayers: 4,
  disableUndo: true,
  setup: (_, options) => newTable(options ?? {}),
  moves: Object.fromEntries(
    ["ready", "play", "pass", "object", "accept"].map((t) => [t, moveOf(t)]),
  ),

  // The rules say who may move. Turns and stages would say it again, in more log entries to send.
  turn: { activePlayers: ActivePlayers.ALL },
  events: {
    endGame: false,
    endPhase: false,
    endStage: false,
    endTurn: false,
    pass: false,
    setActivePlayers: false,
    setPhase: false,
    setStage: false,
  },

  playerView: ({ G, playerID }) => ({
    phase: G.phase,
    prompt: G.prompt,
    waiting: G.waiting,
    deadline: G.deadline,
    hand: G.hands[playerID] ?? [],
    counts: G.hands.map((hand) => hand.length),
    pile: G.pile.length,
    claim: G.claim,
    last: G.last,
    winners: G.winners,
    totals: G.totals,
  }),
};
