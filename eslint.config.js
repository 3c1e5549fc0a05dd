import js from "@eslint/js";
import globals from "globals";

const emscripten = Object.fromEntries(
  ["mergeInto", "autoAddDeps", "LibraryManager", "HEAPU8", "UTF8ToString"].map((name) => [
    name,
    "readonly",
  ]),
);

export default [
  { ignores: [".*/", "dist/"] },
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "prefer-const": "error" } },
  { files: ["server/**"], languageOptions: { globals: globals.browser } },
  { files: ["clients/js/**"], languageOptions: { globals: globals["shared-node-browser"] } },
  {
    files: ["**/*.jslib"],
    languageOptions: {
      // Unity takes no later syntax in a plug-in.
      ecmaVersion: 5,
      sourceType: "script",
      globals: { ...globals.browser, ...globals.es2015, ...emscripten },
    },
    rules: { "prefer-const": "off" },
  },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
