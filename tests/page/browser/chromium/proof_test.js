// The pages of prove and check.

import assert from "node:assert/strict";

import { getExamplePath, runJsonCommand } from "../support/command.js";
import { assertIncludes, definePageTest } from "../support/fixture.js";
import { PHONE_PORTRAIT } from "../support/page_driver.js";

definePageTest("a proof outlines its witness cells on the board", async (fixture) => {
  await fixture.openPage(["prove", getExamplePath("walled-in.toml")], { viewport: PHONE_PORTRAIT });
  assert.equal(await fixture.getText("#status"), "Can never be won");
  assertIncludes(await fixture.getText("#summary"), "0,6");
  assert.deepEqual(await fixture.getBoundingBox("#board .culprit"), [24, 0, 4, 4]);
  assert.equal(await fixture.countElements("#controls"), 0);
});

definePageTest("a proof by search charts its layers", async (fixture) => {
  const args = ["prove", "m0r0-1", "--within", "12", "--heuristic", "none"];
  const { layers } = runJsonCommand(args);
  const stateCount = layers.reduce((sum, size) => sum + size).toLocaleString("en-US");
  await fixture.openPage(args);
  assert.equal(await fixture.getText("#status"), "No win within 12 actions");
  assert.doesNotMatch(await fixture.getText("#summary"), /no win/i);
  const sections = await fixture.getText("#sections");
  assertIncludes(sections, `${stateCount} states in all`);
  assertIncludes(sections, "A win in 13 actions or more is not ruled out");
  assert.equal(await fixture.countElements("#layers .axis-title"), 2);
  assert.equal(await fixture.countElements("#layers .bar"), layers.length);
  assert.equal(await fixture.getText("#layers-total"), `${stateCount} in all`);
});

definePageTest("a proof by search shows each entity's reachable cells", async (fixture) => {
  const level = fixture.writeFile("l.toml", "game = 'm0r0'\nmap = 'A......B'");
  await fixture.openPage(["prove", level, "--within", "2"], { viewport: PHONE_PORTRAIT });
  assert.deepEqual((await fixture.getTexts("#board text")).toSorted(), ["1", "1", "2", "2"]);
  await fixture.clickElement("#key [value=B]");
  assert.deepEqual(await fixture.getBoundingBox("#board .region"), [40, 28, 24, 8]);
});

definePageTest("a refuted invariant plays its counterexample", async (fixture) => {
  const args = ["check", getExamplePath("opened.toml"), "--invariant", "mirror-key"];
  const { counterexample } = runJsonCommand(args, { exitCode: 1 });
  await fixture.openPage(args, { exitCode: 1 });
  assert.equal(await fixture.getText("#status"), "Refuted");
  assert.equal(await fixture.getText("#step-number"), "Counterexample");
  assert.notEqual(await fixture.getText("#step-action"), "start");
  assertIncludes(await fixture.getText("#sections"), "any legal arrangement");
  const rows = await fixture.getTexts("#sections tr");
  const failedRows = rows.filter((row) => row.endsWith("fails"));
  assert.equal(failedRows.length, 1);
  assert.match(failedRows[0], /^no-winNo action wins/);
  await fixture.pressKeys("ArrowRight");
  assert.equal(await fixture.getText("#step-action"), counterexample.action);
  assert.equal(await fixture.getText("#outcome"), "won");
});
