// Drives the page through each simulated case in Chromium. Reports the wall time of each step, its
// longest main-thread task and the renderer's maximum resident memory.
// Usage: npm run bench -- page [--only PATTERN] [--dist DIRECTORY]
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { findBrowser } from "../scripts/browsers.ts";
import { PROJECT_ROOT } from "../scripts/shell.ts";
import { CASES, prepareCaseFiles } from "./cases.ts";
import { formatSeconds, printHeadings, printRow } from "./table.ts";

const { values } = parseArgs({
  options: {
    only: { type: "string", default: "" },
    dist: { type: "string", default: join(PROJECT_ROOT, "dist") },
  },
});
const tempDirectory = mkdtempSync(join(tmpdir(), "homewater-"));
const server = spawn(process.execPath, [join(values.dist, "cli.js"), "serve", "--port", "0"]);
process.on("exit", () => server.kill());
const url = `${await once(server.stdout, "data")}`.match(/http\S+/)?.[0] ?? "";

/** Runs in the page. Records the maximum task duration in `dataset.longestTaskMs`. */
function observeLongTasks() {
  new PerformanceObserver((list) => {
    const { dataset } = document.documentElement;
    const maxDuration = Math.max(
      Number(dataset.longestTaskMs ?? 0),
      ...list.getEntries().map((task) => task.duration),
    );
    dataset.longestTaskMs = `${maxDuration}`;
  }).observe({ type: "longtask" });
}

async function measureCase(benchCase: (typeof CASES)[number]) {
  // A persistent profile, since an incognito context holds its storage in memory.
  const context = await chromium.launchPersistentContext(
    mkdtempSync(join(tempDirectory, "profile-")),
    {
      executablePath: findBrowser("CHROMIUM"),
      viewport: { width: 1280, height: 900 },
    },
  );
  context.setDefaultTimeout(0);
  await context.addInitScript(observeLongTasks);
  const page = await context.newPage();
  const cdpSession = await context.browser()?.newBrowserCDPSession();
  let peakKilobytes = 0;
  const memorySampleTimer = setInterval(async () => {
    const info = await cdpSession?.send("SystemInfo.getProcessInfo").catch(() => undefined);
    const rendererPids = info?.processInfo
      .filter(({ type }) => type === "renderer")
      .map(({ id }) => id);
    const rssOutput = rendererPids?.length
      ? `${execFileSync("ps", ["-o", "rss=", "-p", rendererPids.join()])}`
      : "";
    peakKilobytes = Math.max(peakKilobytes, ...rssOutput.split("\n").map(Number));
  }, 250);

  /** Avoids Playwright's locators, whose in-page scripts would count as long tasks. */
  const clickControl = (name: string | RegExp) =>
    page.waitForFunction((pattern) => {
      const controls = [...document.querySelectorAll("button:enabled, label")];
      const control = controls.find(({ textContent }) => textContent?.match(pattern));
      if (control instanceof HTMLElement) control.click();
      return control !== undefined;
    }, new RegExp(name).source);
  const openFiles = async (paths: string | string[]) =>
    (await page.$("input[type=file]"))?.setInputFiles(paths);
  const waitUntilIdle = async () => {
    await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 20)));
    await page.waitForFunction(
      () =>
        document.querySelector("main:not([data-state=running])") &&
        !document.querySelector("[role=img]:empty"),
      null,
      { polling: 20 },
    );
  };
  async function measureStep(name: string, action: () => Promise<unknown>) {
    peakKilobytes = 0;
    const startTime = performance.now();
    await action();
    await waitUntilIdle();
    const seconds = (performance.now() - startTime) / 1000;
    await page.waitForTimeout(500);
    const [longestTaskMs, alert] = await page.evaluate(() => {
      const { longestTaskMs } = document.documentElement.dataset;
      delete document.documentElement.dataset.longestTaskMs;
      return [longestTaskMs, document.querySelector("[role=alert] p")?.textContent];
    });
    const longestTaskCell = longestTaskMs ? `${Math.round(Number(longestTaskMs))}` : "under 50";
    printRow([
      benchCase.name,
      name,
      alert ?? formatSeconds(seconds),
      longestTaskCell,
      `${Math.round(peakKilobytes / 1000)}`,
    ]);
    if (alert) await clickControl("Dismiss");
  }
  const measureExports = async (name: string) => {
    await measureStep(`${name}: PNG`, () => clickControl("PNG"));
    await measureStep(`${name}: workbook`, () => clickControl("All tables as a workbook"));
    await measureStep(`${name}: CSV and JSON`, () => clickControl("All as CSV"));
  };

  const { sample, baseline, truth } = prepareCaseFiles(benchCase);
  const files = baseline ? [sample, baseline] : [sample, truth];
  const projectPath = join(tempDirectory, "saved.homewater");
  await measureStep("start", () => page.goto(url));
  await measureStep("open the files", () => openFiles(files));
  await measureStep("check", () => clickControl("Check the data"));
  await measureExports("check");
  for (const question of baseline ? [/Which stocks/, /Can my baseline/] : [/How many/]) {
    await clickControl(/Analyse$/);
    await clickControl(question);
    await measureStep("run every method", () => clickControl(/^Run$/));
    for (const tab of await page.locator("[aria-label=Method] button").allTextContents()) {
      await measureStep(`${tab}: show`, () => clickControl(new RegExp(`^${tab}$`)));
      await measureExports(tab);
    }
    await clickControl("Save or share");
    await measureStep("save the project", async () => {
      const download = page.waitForEvent("download");
      await clickControl("Save the project");
      await (await download).saveAs(projectPath);
    });
    await measureStep("save a report", () => clickControl("Save a report"));
    await measureStep("reload", () => page.reload());
  }
  await clickControl(/Data$/);
  await measureStep("open the project", () => openFiles(projectPath));
  clearInterval(memorySampleTimer);
  await context.close();
}

printHeadings(["Case", "Step", "Seconds", "Longest task, ms", "Peak MB"]);
for (const benchCase of CASES.filter(({ name }) => new RegExp(values.only).test(name)))
  await measureCase(benchCase);
server.kill();
rmSync(tempDirectory, { recursive: true });
