import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { strFromU8, unzipSync } from "fflate";
import sirv from "sirv";
import { createTempDirectory, repositoryRoot } from "../support/cli.ts";

export { expect };

export const SITE_DIRECTORY = join(repositoryRoot, "dist/site");
export const FILE_URL = pathToFileURL(join(SITE_DIRECTORY, "index.html")).href;

/** Serves `directory` under a sub-path, with no isolation headers unless `headers` has them. */
export async function startStaticHost(directory = SITE_DIRECTORY, headers = {}) {
  const serveFiles = sirv(directory, { dev: true });
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.setHeaders(new Headers(headers));
    if (!request.url.startsWith("/some/path/")) return response.writeHead(404).end();
    request.url = request.url.slice("/some/path".length);
    serveFiles(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stopServer = () => server.close().closeAllConnections();
  return { url: `http://localhost:${server.address().port}/some/path/`, requests, stopServer };
}

/** `site` is the hosted app. Any uncaught error in the page fails the test. */
export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
  site: async ({}, use) => {
    const host = await startStaticHost();
    await use(host);
    host.stopServer();
  },
  page: async ({ page }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await use(page);
    expect(errors).toEqual([]);
  },
});

export const waitForState = (page, state) =>
  expect(page.locator("main")).toHaveAttribute("data-state", state, { timeout: 200_000 });

export const getButton = (page, name) =>
  page.getByRole("button", { name, exact: typeof name === "string" }).first();

export const getHeadline = (page) => page.getByRole("heading", { level: 1 });

export async function openStartScreen(page, url) {
  await page.goto(url);
  await waitForState(page, "empty");
}

/** Drops files on the page as a file manager would. */
export async function dropFiles(page, ...paths) {
  const serveFiles = paths.map((path) => ({
    name: basename(path),
    bytes: readFileSync(path).toString("base64"),
  }));
  await page.evaluate((serveFiles) => {
    const dataTransfer = new DataTransfer();
    for (const { name, bytes } of serveFiles) {
      dataTransfer.items.add(
        new File([Uint8Array.from(atob(bytes), (character) => character.charCodeAt(0))], name),
      );
    }
    document
      .querySelector("main")
      .dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, serveFiles);
}

/** Clicks the button `name`, and returns the path of the downloaded file. */
export async function downloadByClick(page, name) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    getButton(page, name).click(),
  ]);
  const path = join(createTempDirectory(), download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

export const readZipEntries = (zipPath) =>
  Object.fromEntries(
    Object.entries(unzipSync(readFileSync(zipPath))).map(([name, bytes]) => [
      name,
      strFromU8(bytes),
    ]),
  );

/** Exports the displayed result, in the command line's JSON format. */
export const exportResult = async (page) =>
  JSON.parse(readZipEntries(await downloadByClick(page, /^All as CSV and JSON/))["result.json"]);

/** Removes the fields that may differ between the page and the command line. */
export const omitRunMetadata = ({ timing: _, provenance: __, beside: ___, ...result }) => result;

export async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const seriousViolations = violations.filter(
    ({ impact }) => impact === "serious" || impact === "critical",
  );
  expect(seriousViolations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
}
