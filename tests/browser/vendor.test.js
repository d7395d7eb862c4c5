// The page's copy of lit-html is the release that package-lock.json names, unchanged.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

test("the vendored files are the published ones", () => {
  const read = (/** @type {string} */ path) => fs.readFileSync(new URL(path, import.meta.url), "utf8");
  for (const file of ["lit-html.js", "directive.js", "LICENSE"]) {
    assert.equal(read(`../../assets/preview/vendor/${file}`), read(`node_modules/lit-html/${file}`));
  }
});
