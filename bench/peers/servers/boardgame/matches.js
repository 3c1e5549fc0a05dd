import { Sync } from "boardgame.io/dist/cjs/internal.js";
import { Bluff } from "./game.js";

/**
 * A storage adapter that keeps only each match's present state, and its clock. The built-in one
 * copies a match's whole log at every move, and boardgame.io has no clocks of its own.
 */
export class Matches extends Sync {
  #matches = new Map();

  constructor(timeOut) {
    super();
    this.timeOut = timeOut;
  }

  createMatch(id, { initialState: state, metadata }) {
    // Clients are sent the initial state as it is stored.
    const initialState = { ...state, G: Bluff.playerView(state) };
    this.#matches.set(id, { state, initialState, metadata, log: [], timer: null });
  }

  setState(id, state) {
    const match = this.#matches.get(id);
    const { prompt, deadline, clockMs } = state.G;
    if (prompt !== match.state.G.prompt || !deadline) {
      clearTimeout(match.timer);
      if (deadline) match.timer = setTimeout(this.timeOut, clockMs, id);
    }
    match.state = state;
  }

  setMetadata(id, metadata) {
    this.#matches.get(id).metadata = metadata;
  }

  fetch(id) {
    return this.#matches.get(id) ?? {};
  }

  wipe(id) {
    clearTimeout(this.#matches.get(id)?.timer);
    this.#matches.delete(id);
  }

  listMatches() {
    return [...this.#matches.keys()];
  }
}
