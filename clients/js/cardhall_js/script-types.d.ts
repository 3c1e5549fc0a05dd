// The view, events and choices that all scripts share.

import type * as Wire from "./protocol.js";

/** Any game that is written as a script: `join<"script">(code)`, where `state.script` is true. */
export interface ScriptGame {
  options: Record<string, any>;
  view: ScriptView;
  moves: Choice;
  events: Chose | Moved | PileChanged | Seen | FactsShown | Said | Said<"told"> | Rested | Shuffled;
  prompts: (Wire.YourTurn | Wire.ObjectNow) & Choices & { default: Choice };
  offers: Wire.Offer & Choices;
}

/** What one member sees of a script's round. The first piles are the hands, by seat. */
export interface ScriptView extends Wire.View {
  piles: readonly Pile[];
  facts: Facts;
  seat_facts: readonly Facts[];
  /** Those that only this seat is shown. */
  own_facts: Facts;
}

export type Facts = Readonly<Record<string, string | number | boolean>>;

export interface Pile {
  id: string;
  name: string;
  /** Its owner, or null for a pile in the middle. */
  seat: number | null;
  /** Whether it lies spread out, and not in a stack. */
  spread: boolean;
  /** It is seen by all if it is face up, and else by the seats in `seen_by`. */
  face_up: boolean;
  seen_by: readonly number[];
  /** From the bottom, with null for each unseen card. */
  cards: readonly (string | null)[];
  /** A text for each card, if any card has one. */
  notes: readonly string[];
}

/** A move. A card in it is its face, or its place, such as `field 1#0`. A pile is its id. */
export interface Choice {
  t: string;
  [field: string]: unknown;
}

/** The legal moves: each of `choices`, and each of `forms` with its blanks filled in. */
export interface Choices {
  choices: readonly Choice[];
  forms: readonly { move: Choice; blanks: Readonly<Record<string, Blank>> }[];
}

/** A number; so many of the cards `among`; or any number of groups, each of so many of those. */
export type Blank = { min: number; max: number } & (
  { t: "number"; step: number } | { t: "cards" | "groups"; among: readonly string[] }
);

/** `move` is left out while it is secret, and has null for unseen cards. */
export interface Chose {
  t: "chose";
  seat: number;
  move?: Choice | null;
}

/** The faces are in `cards` if all see them, and else in `hidden`, for `seats`. */
export interface Moved {
  t: "moved";
  source: string;
  to: string;
  count: number;
  cards?: readonly string[];
  at?: readonly number[];
  seats?: readonly number[];
  hidden?: readonly string[];
}

/** A pile is new, or has changed in a way that `moved` can't say. This is how all see it. */
export interface PileChanged {
  t: "pile";
  pile: Pick<Pile, "id" | "name"> & Partial<Pile>;
  shuffled?: boolean;
}

/** Follows a `pile`, for the seats that see more of it. */
export interface Seen {
  t: "seen";
  seats: readonly number[];
  pile?: PileChanged["pile"] | null;
}

/** Facts of the table, or of a seat, have changed. Null removes one. */
export interface FactsShown {
  t: "facts";
  seat?: number | null;
  facts?: Record<string, Facts[string] | null>;
  own?: FactsShown["facts"] | null;
}

/** A sentence about what happened. `values` fill the `{names}` in its `text`. */
export interface Said<T = "said"> {
  t: T;
  text: string;
  values?: FactsShown["facts"];
}

/** A pause has ended. */
export interface Rested {
  t: "rested";
}

/** A pile was shuffled, or a die was thrown. */
export interface Shuffled {
  t: "shuffled";
  count: number;
}
