// Playback controls, the board and the legend, on the pages of solve and replay.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { getExamplePath, runJsonCommand } from "../support/command.js";
import { assertIncludes, definePageTest } from "../support/fixture.js";
import { PHONE_PORTRAIT } from "../support/page_driver.js";

definePageTest("keys, buttons and the scrubber show the game's frames", async (fixture) => {
  const args = ["replay", "wa30-4", "--actions", "up left act up up right act down down left"];
  const { frames } = runJsonCommand([...args, "--frames"]);
  await fixture.openPage(args);
  for (const [sendInput, expectedStep] of [
    [() => fixture.pressKeys("ArrowLeft", "ArrowRight"), 1],
    [() => fixture.pressKeys("End", "ArrowRight"), 10],
    [() => fixture.pressKeys("ArrowLeft", "ArrowLeft"), 8],
    [() => fixture.clickElement("#scrubber", { widthFraction: 0.3 }), 3],
    [() => fixture.pressKeys("ArrowRight"), 4],
    [() => fixture.clickElement("#back"), 3],
    [() => fixture.clickElement("#actions :nth-child(7)"), 7],
    [() => fixture.clickElement("#forward"), 8],
  ]) {
    await sendInput();
    assert.equal(await fixture.getText("#counter"), `${expectedStep} / 10`);
    const expectedBudget = `${100 - expectedStep} of 100 actions left`;
    assert.equal(await fixture.getText("#budget-text"), expectedBudget);
    assert.deepEqual(await fixture.getFrame("#board canvas"), frames[expectedStep - 1]);
  }
  await fixture.pressKeys("Home");
  assert.equal(await fixture.getStepIndex(), 0);
});

definePageTest("space toggles playback unless a button has focus", async (fixture) => {
  const { page } = fixture;
  await fixture.openPage(["replay", "wa30-1", "--actions", "left right ".repeat(90)]);
  await fixture.clickElement("#forward");
  await fixture.pressKeys("Space");
  assert.equal(await fixture.getStepIndex(), 2);
  assert.equal(await fixture.evaluateOne("#play", (button) => button.ariaLabel), "Play");

  await fixture.clickElement("h1");
  await fixture.pressKeys("Space");
  await page.waitForFunction(() => document.getElementById("scrubber").value > 3);
  await fixture.pressKeys("Space");
  const pausedStep = await fixture.getStepIndex();
  // A playback timer that was not cancelled would fire before this longer one.
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 400)));
  assert.equal(await fixture.getStepIndex(), pausedStep);

  await fixture.pressKeys("End", "ArrowLeft", "ArrowLeft");
  await fixture.clickElement("#play");
  await page.waitForFunction(() => document.getElementById("play").ariaLabel === "Play");
  assert.equal(await fixture.getStepIndex(), 180);
});

definePageTest("a step shows its click, changed cells and rules", async (fixture) => {
  const level = fixture.writeFile("l.toml", "game = 'm0r0'\nmap = '''\nAM.B\n....\n....\n....'''");
  await fixture.openPage(["replay", level, "--actions", "click:0,1 down"], {
    viewport: PHONE_PORTRAIT,
    fragment: "#1",
  });
  const clickCenter = await fixture.evaluateOne("#board .click", ({ cx, cy }) => [
    cx.baseVal.value,
    cy.baseVal.value,
  ]);
  assert.deepEqual(clickCenter, [24, 8]);
  assertIncludes(await fixture.getTexts("#rules .fired code"), "click_selects");
  await fixture.pressKeys("ArrowRight");
  assert.equal(await fixture.countElements("#board .click"), 0);
  assert.deepEqual(await fixture.getBoundingBox("#board .changed"), [16, 0, 16, 32]);
  const expectedRules = ["lit_arrows_push_marker", "band_clock", "terrain_static"];
  assert.deepEqual(await fixture.getTexts("#rules .fired code"), expectedRules);
});

definePageTest("markup in a level name is escaped", async (fixture) => {
  const markup = "</script><!--<script><img src=x onerror='alert(1)'>&amp; {data} \" \u2028é";
  const name = markup + "w".repeat(80);
  const levelText = `game = 'm0r0'\nname = ${JSON.stringify(name)}\nmap = 'A..B'`;
  await fixture.setColorScheme("dark");
  await fixture.openPage(["solve", fixture.writeFile("l.toml", levelText)], {
    viewport: PHONE_PORTRAIT,
  });
  assert.equal(await fixture.getText("h1"), name);
  assert.equal(await fixture.countElements("img, h1 *"), 0);
  assert.equal(await fixture.getText("#status"), "Optimal");
  await fixture.pressKeys("End");
  assert.equal(await fixture.getText("#outcome"), "won");
});

for (const [level, goal, names] of [
  ["wa30-1", "doughnut", ["player", "doughnut", "container", "floor", "budget bar"]],
  ["m0r0-1", "meet", ["direct square", "mirror square", "wall", "floor", "budget bars"]],
]) {
  definePageTest(`the legend of ${level} lists and outlines its entities`, async (fixture) => {
    await fixture.openPage(["replay", level, "--actions", "up act"], { fragment: "#1" });
    assertIncludes(await fixture.getText("#goal"), goal);
    assert.deepEqual(await fixture.getTexts("#key b"), names);
    assert.deepEqual(await fixture.getTexts("#icons b"), ["arrows", "act"]);
    const captions = await fixture.evaluateAll("#icons span", (span) => span.lastChild.data.trim());
    assert.ok(!captions.includes(""), "an action icon has an empty description");
    const ruleDescriptions = await fixture.getTexts("#rules span");
    assert.ok(!ruleDescriptions.includes(""), "a rule has an empty description");

    const frame = await fixture.getFrame("#board canvas");
    const palette = await fixture.getPalette();
    const glyphs = await fixture.evaluateAll("#key button", (button) => button.value);
    assert.notEqual(glyphs.length, 0);
    for (const glyph of glyphs) {
      const entrySelector = `#key [value='${glyph}']`;
      await fixture.clickElement(entrySelector);
      const [x, y, width, height] = await fixture.getBoundingBox("#board .found");
      const outlinedPixels = frame.slice(y, y + height).flatMap((row) => row.slice(x, x + width));
      const boardColors = new Set(outlinedPixels.map((index) => palette[index]));
      const legendColors = await fixture.evaluateAll(`${entrySelector} rect`, (rect) =>
        parseInt(rect.getAttribute("fill").slice(1), 16),
      );
      assert.ok(
        new Set(legendColors).isSubsetOf(boardColors),
        `the legend entry for glyph "${glyph}" has a colour that its outlined cells lack`,
      );
    }
  });
}

definePageTest("the page of a game without a legend works", async (fixture) => {
  fixture.generatePage(["solve", "m0r0-1"]);
  const html = readFileSync(fixture.htmlPath, "utf8");
  const [, json] = html.match(/application\/json">(.*)<\/script>/);
  const data = JSON.parse(json);
  data.reels[0].legend = { goal: "", entries: [], bar: { name: "" }, actions: {}, rules: {} };
  fixture.writeFile("page.html", html.split(json).join(JSON.stringify(data)));
  await fixture.loadPage();
  await fixture.pressKeys("End");
  assert.equal(await fixture.getText("#outcome"), "won");
  assert.equal(await fixture.countElements("#goal, #key li, #key-hint"), 0);
  assert.doesNotMatch(await fixture.getText("main"), /undefined/);
});

definePageTest("the plan text and state count match standard output", async (fixture) => {
  const stdout = fixture.generatePage(["solve", "wa30-1"]);
  await fixture.loadPage();
  const [, stateCount] = stdout.match(/([\d,]+) states/);
  assertIncludes(await fixture.getTexts("#facts div"), `States${stateCount}`);
  assertIncludes(stdout.trimEnd().split("\n"), await fixture.getValue("#words"));
});

definePageTest("the copy button selects the plan text without a clipboard API", async (fixture) => {
  await fixture.openPage(["solve", getExamplePath("opened.toml")], { viewport: PHONE_PORTRAIT });
  await fixture.page.evaluate(() => {
    Object.defineProperty(navigator, "clipboard", { value: undefined });
  });
  await fixture.clickElement("#copy");
  const selection = await fixture.evaluateOne("#words", (field) =>
    field.value.slice(field.selectionStart, field.selectionEnd),
  );
  assert.equal(selection, "right");
});
