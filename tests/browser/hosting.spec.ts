// The built site, on a plain static host and offline.
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ISOLATION_HEADERS } from "../../www/src/model/isolation-headers.ts";
import { createTempDirectory } from "../support/cli.ts";
import {
  downloadByClick,
  expect,
  exportResult,
  getButton,
  getHeadline,
  openStartScreen,
  SITE_DIRECTORY,
  startStaticHost,
  test,
  waitForState,
} from "./support.ts";

test("the site is one page under 2.5 MB, a service worker, a manifest and an icon", () => {
  expect(readdirSync(SITE_DIRECTORY).sort()).toEqual([
    "icon.svg",
    "index.html",
    "manifest.webmanifest",
    "service-worker.js",
  ]);
  expect(statSync(join(SITE_DIRECTORY, "index.html")).size).toBeLessThan(2.5e6);
});

test("after one visit it works with the server stopped, threads included", async ({
  page,
  site,
}) => {
  await openStartScreen(page, site.url);
  const threadCount = await page.locator("main").getAttribute("data-threads");
  site.stopServer();
  await page.reload();
  await getButton(page, "Four islands").click();
  await waitForState(page, "done");
  await expect(page.locator("main")).toHaveAttribute("data-threads", threadCount);
  expect(readFileSync(await downloadByClick(page, "Download for offline use"))).toEqual(
    readFileSync(join(SITE_DIRECTORY, "index.html")),
  );
});

test("the page stays isolated after a reload if the host sends the isolation headers", async ({
  page,
}) => {
  const host = await startStaticHost(SITE_DIRECTORY, ISOLATION_HEADERS);
  await openStartScreen(page, host.url);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await page.reload();
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
  host.stopServer();
});

test("a reload loads a new version and restores the work", async ({ page }) => {
  const directory = createTempDirectory();
  cpSync(SITE_DIRECTORY, directory, { recursive: true });
  const host = await startStaticHost(directory);
  await page.goto(`${host.url}#example=four-islands`);
  await waitForState(page, "done");
  const [resultBeforeReload, indexPath] = [await exportResult(page), join(directory, "index.html")];
  writeFileSync(
    indexPath,
    readFileSync(indexPath, "utf8").replace("<title>Homewater", "<title>Newer"),
  );
  await page.reload();
  await expect(page).toHaveTitle("Newer");
  await waitForState(page, "done");
  expect(await exportResult(page)).toEqual(resultBeforeReload);
  host.stopServer();
});

test("with the service worker blocked it runs on one thread", async ({ browser, site }) => {
  const page = await (await browser.newContext({ serviceWorkers: "block" })).newPage();
  await page.goto(`${site.url}#example=four-islands`);
  await waitForState(page, "done");
  await expect(page.locator("main")).toHaveAttribute("data-threads", "1");
  await expect(getHeadline(page)).toContainText("4 populations");
});

test("the content security policy blocks cross-origin scripts, styles and images", async ({
  page,
  site,
}) => {
  const otherHost = await startStaticHost(createTempDirectory());
  await openStartScreen(page, site.url);
  const violatedDirectives = await page.evaluate(async (url) => {
    const directives = [];
    document.addEventListener("securitypolicyviolation", (event) =>
      directives.push(event.effectiveDirective),
    );
    const elements = {
      script: { src: url },
      link: { rel: "stylesheet", href: url },
      img: { src: url },
    };
    for (const [tag, attributes] of Object.entries(elements))
      document.body.append(Object.assign(document.createElement(tag), attributes));
    while (directives.length < 3) await new Promise((resolve) => setTimeout(resolve, 20));
    return directives.sort();
  }, otherHost.url);
  expect(violatedDirectives).toEqual(["img-src", "script-src-elem", "style-src-elem"]);
  expect(otherHost.requests).toEqual([]);
  otherHost.stopServer();
});
