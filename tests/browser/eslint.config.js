// Run from the repository's root, so that it covers the preview page as well.

import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["assets/preview/vendor/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["assets/**"], languageOptions: { globals: globals.browser } },
  // Tests run in Node and hand functions to the page.
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
