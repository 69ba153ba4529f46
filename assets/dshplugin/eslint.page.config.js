// The plugin's rules, for scripts of the Details page and their tests. It is run from the repository's root.
import globals from "globals";
import plugin from "./eslint.config.js";

export default [
  ...plugin.filter((part) => part.rules),
  { languageOptions: { globals: globals.browser } },
  { files: ["e2e/**"], languageOptions: { globals: globals.nodeBuiltin } },
];
