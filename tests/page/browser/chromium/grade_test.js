// The page of grade.

import assert from "node:assert/strict";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

import {
  ACTION_NAMES,
  SOURCE_DIRECTORY,
  recordDetours,
  recordPlays,
  runJsonCommand,
} from "../support/command.js";
import { assertIncludes, definePageTest } from "../support/fixture.js";
import { DESKTOP, PHONE_LANDSCAPE, PHONE_PORTRAIT } from "../support/page_driver.js";

const FULL_GAME_RECORDING = join(SOURCE_DIRECTORY, "../shared/recordings/wa30-actions-only.jsonl");

function assertNear(actual, expected, tolerance) {
  assert.ok(
    Math.abs(actual - expected) <= tolerance,
    `${actual} differs from ${expected} by more than ${tolerance}`,
  );
}

definePageTest("a graded run charts its mistakes", async (fixture) => {
  const plan = runJsonCommand(["solve", "m0r0-1"]).actions;
  const actions = [...plan.slice(0, 3), "act", ...plan.slice(3, 6), "act", ...plan.slice(6)];
  const events = recordPlays(["m0r0-1", actions], ["m0r0-2", ["act"]]);
  await fixture.openPage(["grade", fixture.writeRecording(events, "<b>.jsonl")]);
  assert.equal(await fixture.getText("h1"), "<b>.jsonl");
  assert.equal(await fixture.countElements("#chart .mistake"), 2);

  await fixture.pressKeys("m");
  assert.equal(await fixture.getStepIndex(), 4);
  assertIncludes(await fixture.getText("#remarks"), "1 action longer");
  assertIncludes(await fixture.getText("#distance"), `takes ${plan.length - 3} actions`);
  const bestPrefix = [...plan.slice(0, 3), await fixture.getText("#best")].join(" ");
  assert.equal(runJsonCommand(["solve", "m0r0-1", "--after", bestPrefix]).length, plan.length - 4);

  await fixture.clickElement("#chart .mistake:last-child");
  assert.equal(await fixture.getStepIndex(), 8);
  await fixture.clickElement("#previous-mistake");
  assert.equal(await fixture.getStepIndex(), 4);
  await fixture.clickElement(".tab:nth-child(2)");
  assert.equal(await fixture.getText("#counter"), "0 / 1");
  await fixture.pressKeys("[");
  assert.equal(await fixture.getText("#counter"), `0 / ${actions.length}`);
});

definePageTest("a graded run marks the action that made the level unsolvable", async (fixture) => {
  const slack = 150 - runJsonCommand(["solve", "m0r0-1"]).length;
  const recording = fixture.writeRecording(recordPlays(["m0r0-1", Array(slack + 3).fill("act")]));
  await fixture.openPage(["grade", recording], {
    viewport: PHONE_PORTRAIT,
    fragment: `#1:${slack + 1}`,
  });
  assertIncludes(await fixture.getText("#remarks"), "threw the win away");
  assert.equal(await fixture.countElements("#chart .lost"), 1);
});

for (const viewport of [DESKTOP, PHONE_PORTRAIT, PHONE_LANDSCAPE]) {
  const { width, height } = viewport;
  definePageTest(`mistakes and tabs are usable at ${width}x${height}`, async (fixture) => {
    await fixture.openPage(["grade", fixture.writeRecording(recordDetours())], { viewport });
    const tabsFit = await fixture.evaluateAll(
      ".tab",
      (tab) => tab.getBoundingClientRect().right < innerWidth,
    );
    assert.deepEqual(tabsFit, [true, true]);
    const labelsOverflow = await fixture.evaluateAll(
      ".card-head *, .tab > *",
      (label) => label.scrollWidth > label.clientWidth,
    );
    assert.deepEqual(new Set(labelsOverflow), new Set([false]));
    if (viewport === DESKTOP) assert.ok(await fixture.isFullyVisible("#controls"));

    assert.match((await fixture.getTexts("#costliest li"))[0], /^Action 43, \w+, cost 2 actions/);
    await fixture.clickElement("#costliest li:first-child button");
    assert.equal(await fixture.getStepIndex(), 43);
    for (const sendInput of [
      (selector) => fixture.clickElement(selector, { offset: [5, 2] }),
      (selector) => fixture.tapElement(selector, { offset: [12, -9] }),
    ]) {
      await fixture.pressKeys("Home");
      await fixture.scrollToElement("#chart");
      await sendInput("#chart .mistake:last-child");
      assert.equal(await fixture.getStepIndex(), 43);
    }
    for (const selector of ["#board", "#controls", "#chart"]) {
      assert.ok(await fixture.isFullyVisible(selector), `${selector} is clipped or covered`);
    }

    await fixture.focusElement(".tab:first-child");
    await fixture.pressKeys("Tab", "Space", "ArrowRight");
    assert.equal(await fixture.getText("#counter"), "1 / 2");
    assert.equal(await fixture.page.evaluate(() => location.hash), "#2:1");
    await fixture.reloadPage();
    assert.equal(await fixture.getText("#counter"), "1 / 2");
  });
}

definePageTest("lost points sum to the score, and rules are counted by level", async (fixture) => {
  const args = ["grade", fixture.writeRecording(recordDetours()), "--totals"];
  const { score } = runJsonCommand(args);
  await fixture.openPage(args, { viewport: PHONE_PORTRAIT, fragment: "#2:0" });
  assertIncludes(await fixture.getText("#summary"), "4 unplayed levels lost 85.71");
  assertIncludes(await fixture.getText(".tab[aria-current]"), "Points lost9.52");

  await fixture.focusElement("summary");
  await fixture.pressKeys("Enter");
  assertIncludes(await fixture.getText("details"), "actions that people needed");
  const levelLosses = (await fixture.getTexts("details td:last-child")).map(Number);
  const gameLoss = levelLosses.pop();
  assert.equal(levelLosses.length, 6);
  const levelLossSum = levelLosses.reduce((sum, loss) => sum + loss);
  assertNear(levelLossSum, gameLoss, 0.03);
  assertNear(gameLoss, 100 - score, 0.01);

  const ruleRows = await fixture.evaluateAll("#rules tbody tr", (row) =>
    [...row.querySelectorAll("code, td + td")].map((cell) => cell.textContent),
  );
  const waitRow = ruleRows.find(([rule]) => rule === "wait_noop");
  assert.deepEqual(waitRow, ["wait_noop", "2", "38"]);
});

definePageTest("the action text is that of the current attempt", async (fixture) => {
  const events = ["up", "ignored", "left", "reset", "down", "act"].map((action) => ({
    game_id: "wa30",
    action_input: { id: ACTION_NAMES.indexOf(action) },
  }));
  await fixture.openPage(["grade", fixture.writeRecording(events), "--totals"]);
  assert.equal(await fixture.getValue("#words"), "up left");
  await fixture.pressKeys("End");
  assert.equal(await fixture.getValue("#words"), "down act");
  assertIncludes(await fixture.getText("#words-label"), "Attempt 2 of 2");
});

definePageTest("a win lost within a range of steps is a mistake", async (fixture) => {
  // Only an interrupted search produces a range, so the test edits one into the page's data.
  const exactMistake = '"cost":2,"first":43';
  fixture.generatePage(["grade", fixture.writeRecording(recordDetours())]);
  const html = readFileSync(fixture.htmlPath, "utf8");
  assert.ok(html.includes(exactMistake), `the page's data does not include ${exactMistake}`);
  fixture.writeFile("page.html", html.replaceAll(exactMistake, '"cost":null,"first":39'));
  await fixture.loadPage({ fragment: "#1:36" });
  assert.equal(await fixture.countElements("#chart .range, #chart .somewhere"), 2);
  assert.equal(await fixture.countElements("#actions .somewhere"), 5);
  assertIncludes((await fixture.getTexts("#costliest li"))[0], "One of actions 39 to 43");
  await fixture.pressKeys("m");
  assert.equal(await fixture.getStepIndex(), 43);
});

definePageTest("a mismatched frame is drawn beside the expected frame", async (fixture) => {
  const events = recordPlays(["wa30-1", ["up", "up"]]);
  const [recordedFrame] = events[1].frame;
  recordedFrame[8][3] = 13;
  await fixture.openPage(["grade", fixture.writeRecording(events), "--totals"], {
    viewport: PHONE_PORTRAIT,
  });
  assert.equal(await fixture.countElements("#chart"), 0);
  assert.deepEqual(await fixture.getFrame("#recorded canvas"), recordedFrame);
  assert.deepEqual(await fixture.getBoundingBox("#expected .changed"), [3, 8, 1, 1]);
});

definePageTest(
  "the page of a full game is smaller than 2 MB",
  async (fixture) => {
    await fixture.openPage(["grade", FULL_GAME_RECORDING, "--totals"], {
      viewport: PHONE_PORTRAIT,
      fragment: "#9:9999",
    });
    const byteCount = statSync(fixture.htmlPath).size;
    assert.ok(byteCount < 2_000_000, `the page has ${byteCount} bytes`);
    assert.equal(await fixture.countElements(".tab"), 9);
    assert.equal(await fixture.getText("#outcome"), "won");
  },
  { skip: !existsSync(FULL_GAME_RECORDING) && `${FULL_GAME_RECORDING} does not exist` },
);
