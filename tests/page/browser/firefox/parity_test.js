// After the same key presses, Firefox must show the same text, fragment and frame as Chromium.

import assert from "node:assert/strict";

import { getExamplePath, recordDetours } from "../support/command.js";
import { definePageTest } from "../support/fixture.js";
import { openFirefoxTab } from "../support/launch.js";
import { PageDriver } from "../support/page_driver.js";

async function captureStateAfterKeys(driver) {
  await driver.pressKeys("ArrowRight", "m");
  return {
    text: await driver.getText("main"),
    fragment: await driver.page.evaluate(() => location.hash),
    frame: await driver.getFrame("#board canvas"),
  };
}

async function assertBrowsersMatch(fixture, args, options) {
  await fixture.openPage(args, options);
  const expectedState = await captureStateAfterKeys(fixture);
  await using page = await openFirefoxTab();
  const driver = new PageDriver(page);
  await driver.loadFile(fixture.htmlPath);
  assert.deepEqual(await captureStateAfterKeys(driver), expectedState);
}

definePageTest("Firefox matches Chromium on the page of grade", (fixture) =>
  assertBrowsersMatch(fixture, ["grade", fixture.writeRecording(recordDetours())]),
);

definePageTest("Firefox matches Chromium on the page of solve", (fixture) =>
  assertBrowsersMatch(fixture, ["solve", "wa30-1"]),
);

definePageTest("Firefox matches Chromium on the page of check", (fixture) => {
  const args = ["check", getExamplePath("opened.toml"), "--invariant", "mirror-key"];
  return assertBrowsersMatch(fixture, args, { exitCode: 1 });
});

definePageTest("Firefox matches Chromium on the page of prove", (fixture) =>
  assertBrowsersMatch(fixture, ["prove", "m0r0-1", "--within", "10"]),
);
