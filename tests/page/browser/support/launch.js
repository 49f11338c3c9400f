// Launches the headless browsers whose paths ../run exports, without background networking.

import { after } from "node:test";

import puppeteer from "puppeteer-core";

export const TIMEOUT_MS = 120_000;

const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

const FIREFOX_PREFERENCES = {
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "dom.ipc.processPrelaunch.enabled": false,
  // Restores Firefox's default, which Puppeteer overrides: users open the pages as file: URLs.
  "security.fileuri.strict_origin_policy": true,
};

function launchChromium() {
  // Chromium does not start as root with its sandbox enabled.
  const sandboxFlags = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  return puppeteer.launch({
    browser: "chrome",
    executablePath: process.env.ARCSOLVE_CHROMIUM,
    args: [...CHROMIUM_FLAGS, ...sandboxFlags],
    // Keeps the rate limit on history.replaceState() that applies in a user's browser.
    ignoreDefaultArgs: ["--disable-ipc-flooding-protection"],
    pipe: true,
    timeout: TIMEOUT_MS,
  });
}

function launchFirefox() {
  return puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.ARCSOLVE_FIREFOX,
    extraPrefsFirefox: FIREFOX_PREFERENCES,
    timeout: TIMEOUT_MS,
  });
}

// Returns a function that opens a tab. Its first call launches the browser, which is closed after
// the file's last test. A before() hook would leak the process: if a filter excludes all of a
// file's tests, node:test runs after() without awaiting before().
function createTabOpener(launchBrowser) {
  let browserPromise;
  after(async () => (await browserPromise)?.close());
  return async () => {
    browserPromise ??= launchBrowser();
    return (await browserPromise).newPage();
  };
}

export const openChromiumTab = createTabOpener(launchChromium);
export const openFirefoxTab = createTabOpener(launchFirefox);
