// Who may see what of an event. A seat of null is anyone.

import { SEATS } from "./rules.js";

export function privyTo(event) {
  if (event.t === "round_start") return SEATS;
  if (event.t === "played") return [event.seat];
  return event.t === "objected" ? [event.loser] : [];
}

export function copyFor(seat, event) {
  if (event.t === "round_start") return { t: event.t, hand: event.hands[seat] ?? [] };
  if (event.t === "played" && seat !== event.seat) return { ...event, cards: [] };
  return event.t === "objected" && seat !== event.loser ? { ...event, taken: [] } : event;
}
