import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-shadow": "error", "max-len": ["error", 140] } },
  { ignores: ["plugin/client.js"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["plugin/client.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
];
