import { readFileSync } from "node:fs";

import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

const exemptPaths = readFileSync(new URL("scripts/lint-exempt.txt", import.meta.url), "utf8")
  .split("\n")
  .filter((line) => line !== "" && !line.startsWith("#"));

export default defineConfig([
  globalIgnores(["build*/", "dist/", ...exemptPaths]),
  js.configs.recommended,
  {
    ignores: ["app/page/web/**"],
    languageOptions: { globals: globals.node },
  },
  {
    // These files are concatenated into one inline script, without imports. A file declares the
    // names that it shares in ESLint's "global" and "exported" comments.
    files: ["app/page/web/**"],
    languageOptions: { sourceType: "script", globals: globals.browser },
  },
  {
    // These tests run in Node.js and pass callbacks to the browser.
    files: ["tests/page/browser/**"],
    languageOptions: { globals: globals.browser },
  },
]);
