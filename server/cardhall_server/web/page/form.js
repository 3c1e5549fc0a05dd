// Inputs that are made from a JSON Schema, for a table's options and an unknown game's moves.

import { h } from "./dom.js";
import { tr } from "./language.js";
import { labelOf, valueInWords } from "./options.js";

/** @typedef {Record<string, any>} Schema */

/**
 * Of a value that may also be null, the part that isn't.
 * @param {Schema} schema
 * @returns {Schema}
 */
export const plain = (schema) => ({ ...schema.anyOf?.[0], ...schema });

/** @type {(name: string, schema: Schema) => HTMLElement | null} */
export function field(name, schema) {
  const { type, enum: choices, minimum, maximum, default: value, description } = plain(schema);
  if (minimum !== undefined && minimum === maximum) return null;
  if (choices?.length === 1 && value === choices[0]) return null;
  let input;
  if (choices) {
    const options = choices.map((/** @type {string} */ each) =>
      h("option", { value: each, selected: each === value }, valueInWords(name, each)),
    );
    input = h("select", { name }, value === null && h("option"), options);
  } else if (type === "boolean") {
    input = h("input", { name, type: "checkbox", checked: value === true });
  } else if (type === "integer" || type === "number") {
    const step = type === "integer" ? 1 : "any";
    input = h("input", { name, type: "number", min: minimum, max: maximum, step, value });
  } else {
    input = h("input", { name, type: "text", value: typeof value === "string" ? value : null });
  }
  const [label, ifZero] = labelOf(name, description);
  return h("label.field", {}, h("span", {}, ifZero ? tr`${label}; 0 for ${ifZero}` : label), input);
}

/**
 * The server reads numbers from text, and takes its default for what is left empty.
 * @param {HTMLFormElement} form
 */
export function valuesOf(form) {
  const inputs = /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[name]"));
  const entries = [...inputs].map(({ name, type, checked, value }) => [
    name,
    type === "checkbox" ? checked : value,
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== ""));
}
