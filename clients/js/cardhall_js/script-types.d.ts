// What all scripts share, where it says more than the generated types.

import type * as Wire from "./protocol.js";

/** Any game that is written as a script: `join<"script">(code)`, where `state.script` is true. */
export interface ScriptGame {
  options: Record<string, any>;
  view: ScriptView;
  moves: Choice;
  events:
    | (Wire.ScriptChose & { move?: Choice | null })
    | Wire.ScriptMoved
    | Wire.ScriptPileChanged
    | Wire.ScriptSeen
    | Wire.ScriptFactsShown
    | Wire.ScriptSaid
    | Wire.ScriptTold
    | Wire.ScriptRested
    | Wire.Shuffled;
  prompts: (Wire.YourTurn | Wire.ObjectNow) & Choices & { default: Choice };
  offers: Wire.Offer & Choices;
}

/** What one member sees of a script's round. The first piles are the hands, by seat. */
export interface ScriptView extends Wire.ScriptView {
  piles: readonly Pile[];
}

/** With the fields that a server leaves out when they have their defaults. */
export type Pile = Required<Wire.ScriptPileView>;

export type Facts = Wire.ScriptView["facts"];

/** A move. A card in it is its face, or its place, such as `field 1#0`. A pile is its id. */
export interface Choice {
  t: string;
  [field: string]: unknown;
}

/** The legal moves: each of `choices`, and each of `forms` with its blanks filled in. */
export interface Choices {
  choices: readonly Choice[];
  forms: readonly (Wire.ScriptForm & { move: Choice })[];
}

export type Blank = Wire.ScriptForm["blanks"][string];
