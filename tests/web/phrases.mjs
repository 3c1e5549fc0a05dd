// Prints, as JSON, each phrase that the page's source translates, and each language's translations.

import { readdirSync, readFileSync } from "node:fs";
import ts from "typescript";

const page = new URL("../../server/cardhall_server/web/page/", import.meta.url);
const phrases = new Set();

function collect(node) {
  if (ts.isTaggedTemplateExpression(node) && node.tag.text === "tr") {
    const { text, head, templateSpans = [] } = node.template;
    const rest = templateSpans.map(({ literal }, at) => `{${at}}${literal.text}`);
    phrases.add([text ?? head.text, ...rest].join(""));
  }
  ts.forEachChild(node, collect);
}

for (const name of readdirSync(page, { recursive: true }).filter((name) => name.endsWith(".js"))) {
  const source = readFileSync(new URL(name, page), "utf8");
  collect(ts.createSourceFile(name, source, ts.ScriptTarget.Latest));
}

const languages = {};
for (const name of readdirSync(new URL("languages", page))) {
  languages[name] = (await import(new URL(`languages/${name}`, page))).default;
}
console.log(JSON.stringify({ phrases: [...phrases], languages }));
