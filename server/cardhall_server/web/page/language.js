// The page's language. The source is in English, and each file in `languages` maps that to another.

import { h } from "./dom.js";

const NAMES = new Map([
  ["en", "English"],
  ["el", "Ελληνικά"],
  ["zh", "简体中文"],
]);
const CHOICE = "cardhall.language";

export let language = "en";
/** @type {Map<string, string>} */
let translations = new Map();

/**
 * The player's own choice, or else the first of the browser's that the page has.
 * It must finish before any module that has text is loaded.
 */
export async function loadLanguage() {
  const wanted = [localStorage.getItem(CHOICE) ?? "", ...navigator.languages]
    .map((tag) => tag.split("-")[0].toLowerCase())
    .find((code) => NAMES.has(code));
  if (!wanted || wanted === "en") return;
  translations = new Map(Object.entries((await import(`./languages/${wanted}.js`)).default));
  language = wanted;
  document.documentElement.lang = language === "zh" ? "zh-Hans" : language;
}

/** For text from the server. That of a studio's game stays as it is. @param {string} text */
export const translated = (text) => translations.get(text) ?? text;

/**
 * tr`Waiting for ${name}…` is looked up as "Waiting for {0}…".
 * @type {(parts: TemplateStringsArray, ...values: (string | number)[]) => string}
 */
export function tr(parts, ...values) {
  const english = parts.reduce((text, part, at) => `${text}{${at - 1}}${part}`);
  return translated(english).replaceAll(/\{(\d+)\}/g, (_, at) => String(values[at]));
}

/** A choice reloads the page, which keeps its seat. */
export function languageChoice() {
  const oninput = (/** @type {{target: HTMLSelectElement}} */ { target }) => {
    localStorage.setItem(CHOICE, target.value);
    location.reload();
  };
  const options = [...NAMES].map(([code, name]) =>
    h("option", { value: code, lang: code, selected: code === language }, name),
  );
  return h("label.language", {}, tr`Language`, h("select", { oninput }, options));
}
