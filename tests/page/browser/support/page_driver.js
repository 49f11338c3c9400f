// Queries and input for an arcsolve page, on top of a Puppeteer Page.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";

import { TIMEOUT_MS } from "./launch.js";

export const DEFAULT_VIEWPORT = { width: 1280, height: 900 };
export const DESKTOP = { width: 1280, height: 800 };
export const PHONE_PORTRAIT = { width: 360, height: 740 };
export const PHONE_LANDSCAPE = { width: 844, height: 340 };

export class PageDriver {
  // Uncaught exceptions, console output and browser log entries, from all page loads.
  diagnostics = [];
  // The URLs requested by the latest page load, without fragments.
  requestUrls = [];

  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(TIMEOUT_MS);
    page.on("pageerror", (error) => this.diagnostics.push(String(error)));
    page.on("console", (message) => this.diagnostics.push(message.text()));
    page.on("request", (request) => this.requestUrls.push(request.url().split("#")[0]));
  }

  async loadFile(path, { fragment = "", viewport = DEFAULT_VIEWPORT } = {}) {
    await this.page.setViewport(viewport);
    // Without this, a URL that differs only in its fragment would not load the file again.
    await this.page.goto("about:blank");
    this.requestUrls = [];
    await this.page.goto(pathToFileURL(path).href + fragment);
  }

  async reloadPage() {
    this.requestUrls = [];
    await this.page.reload();
  }

  // Chromium only.
  setColorScheme(scheme) {
    return this.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: scheme }]);
  }

  // Returns callback(element) for each visible element that matches selector.
  // callback runs in the browser, so it cannot capture variables.
  evaluateAll(selector, callback) {
    return this.page.evaluate(
      `[...document.querySelectorAll(${JSON.stringify(selector)})]
        .filter((element) => element.checkVisibility())
        .map(${callback})`,
    );
  }

  // Like evaluateAll, but asserts that exactly one visible element matches selector.
  async evaluateOne(selector, callback) {
    const values = await this.evaluateAll(selector, callback);
    assert.equal(values.length, 1, `${values.length} visible elements match "${selector}"`);
    return values[0];
  }

  getTexts(selector) {
    return this.evaluateAll(selector, (element) => element.textContent);
  }

  getText(selector) {
    return this.evaluateOne(selector, (element) => element.textContent);
  }

  getValue(selector) {
    return this.evaluateOne(selector, (element) => element.value);
  }

  async countElements(selector) {
    return (await this.getTexts(selector)).length;
  }

  async getStepIndex() {
    return Number(await this.getValue("#scrubber"));
  }

  // Returns an SVG element's [x, y, width, height], in the game's pixels.
  getBoundingBox(selector) {
    return this.evaluateOne(selector, (element) => {
      const { x, y, width, height } = element.getBBox();
      return [x, y, width, height];
    });
  }

  // Returns the game's colours as 0xRRGGBB integers.
  getPalette() {
    return this.page.$eval("#data", (element) => JSON.parse(element.textContent).palette);
  }

  // Returns a canvas's 64 rows of 64 palette indices.
  async getFrame(selector) {
    const palette = await this.getPalette();
    const colors = await this.evaluateOne(selector, (canvas) => {
      const context = new OffscreenCanvas(64, 64).getContext("2d", { willReadFrequently: true });
      context.drawImage(canvas, 0, 0);
      const rgba = new DataView(context.getImageData(0, 0, 64, 64).data.buffer);
      return Array.from({ length: 64 * 64 }, (_, index) => rgba.getUint32(4 * index) >>> 8);
    });
    const indices = colors.map((color) => palette.indexOf(color));
    return Array.from({ length: 64 }, (_, y) => indices.slice(64 * y, 64 * (y + 1)));
  }

  // Returns whether the element's four corners are in the viewport and not covered.
  isFullyVisible(selector) {
    return this.evaluateOne(selector, (element) => {
      const { left, right, top, bottom } = element.getBoundingClientRect();
      return [left + 3, right - 3].every((x) =>
        [top + 3, bottom - 3].every((y) => element.contains(document.elementFromPoint(x, y))),
      );
    });
  }

  async pressKeys(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  focusElement(selector) {
    return this.evaluateOne(selector, (element) => element.focus());
  }

  scrollToElement(selector) {
    return this.evaluateOne(selector, (element) => element.scrollIntoView({ block: "nearest" }));
  }

  async clickElement(selector, position) {
    await this.page.mouse.click(...(await this.#locatePoint(selector, position)));
  }

  async tapElement(selector, position) {
    await this.page.touchscreen.tap(...(await this.#locatePoint(selector, position)));
  }

  // Scrolls to the element. Returns the viewport [x, y] at widthFraction along its horizontal
  // centre line, plus offset in CSS pixels.
  async #locatePoint(selector, { widthFraction = 0.5, offset = [0, 0] } = {}) {
    await this.scrollToElement(selector);
    const { x, y, width, height } = await this.evaluateOne(selector, (element) =>
      element.getBoundingClientRect().toJSON(),
    );
    return [x + widthFraction * width + offset[0], y + height / 2 + offset[1]];
  }
}
