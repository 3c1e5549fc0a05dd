import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".*/", "dist/"] },
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "prefer-const": "error" } },
  { files: ["server/**"], languageOptions: { globals: globals.browser } },
  { files: ["clients/js/**"], languageOptions: { globals: globals["shared-node-browser"] } },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
