import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";

const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
  process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
);

/** Tests that need it use `describe.skipIf(!browserPath)`. */
export const browserPath = process.env.EARLYMARK_BROWSER ?? candidates.find(existsSync);

export const launchBrowser = () =>
  chromium.launch({ executablePath: browserPath, args: ["--disable-gpu", "--disable-quic"] });

/** A fresh tab. The test fails if a script throws, a policy is broken, or a request leaves the allowed origins. */
export async function openTab(browser, origins, options = {}) {
  const context = await browser.newContext(options);
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  await context.route(
    ({ origin }) => !origins.includes(origin),
    (route) => {
      faults.push(`A request to ${route.request().url()}`);
      return route.abort();
    },
  );
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  return page;
}

export async function settled(page) {
  await page.locator("h1").waitFor();
  await expect.poll(() => page.locator(".loading, .chart:empty").count(), { timeout: 30_000 }).toBe(0);
}

export async function seriousFaults(page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ iframes: false, resultTypes: ["violations"] }));
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}
