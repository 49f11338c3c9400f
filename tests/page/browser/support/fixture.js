// The setup and the final assertions that all page tests share.

import assert from "node:assert/strict";
import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { runCommand } from "./command.js";
import { openChromiumTab } from "./launch.js";
import { PageDriver } from "./page_driver.js";

// A Chromium tab and a temporary directory, for one test.
class Fixture extends PageDriver {
  constructor(page, directory) {
    super(page);
    this.directory = directory;
    this.htmlPath = join(directory, "page.html");
  }

  // Writes text to the file name in the temporary directory, and returns its path.
  writeFile(name, text) {
    const path = join(this.directory, name);
    writeFileSync(path, text);
    return path;
  }

  writeRecording(events, name = "recording.jsonl") {
    return this.writeFile(name, events.map((data) => `${JSON.stringify({ data })}\n`).join(""));
  }

  // Runs arcsolve with args and --html htmlPath, and returns its standard output.
  generatePage(args, options) {
    return runCommand([...args, "--html", this.htmlPath], options);
  }

  loadPage(options) {
    return this.loadFile(this.htmlPath, options);
  }

  // Generates the page for args and loads it.
  openPage(args, { exitCode, ...loadOptions } = {}) {
    this.generatePage(args, { exitCode });
    return this.loadPage(loadOptions);
  }
}

// Registers a test that calls body(fixture). It then asserts that the page logged
// nothing, requested only its own file and does not overflow horizontally.
// options are those of node:test's test().
export function definePageTest(name, body, options = {}) {
  test(name, options, async () => {
    using directory = mkdtempDisposableSync(join(tmpdir(), "arcsolve-page-"));
    await using page = await openChromiumTab();
    const fixture = new Fixture(page, directory.path);
    await fixture.setColorScheme("light");

    await body(fixture);

    const overflow = await page.$eval("html", (root) => root.scrollWidth - root.clientWidth);
    assert.ok(overflow <= 0, `the page overflows horizontally by ${overflow} pixels`);
    assert.deepEqual(fixture.diagnostics, []);
    assert.deepEqual(fixture.requestUrls, [pathToFileURL(fixture.htmlPath).href]);
  });
}

// Asserts that container, a string or an array, includes expected.
export function assertIncludes(container, expected) {
  assert.ok(
    container.includes(expected),
    `${JSON.stringify(container)} does not include ${JSON.stringify(expected)}`,
  );
}
