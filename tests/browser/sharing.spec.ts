import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { strToU8, zipSync } from "fflate";
import { createTempFile, repositoryRoot, runCliJson, simulateFiles } from "../support/cli.ts";
import { getSharedDataPath, hasSharedData } from "../support/shared-data.ts";
import {
  downloadByClick,
  dropFiles,
  expect,
  exportResult,
  FILE_URL,
  getButton,
  getHeadline,
  omitRunMetadata,
  openStartScreen,
  readZipEntries,
  startStaticHost,
  test,
  waitForState,
} from "./support.ts";

const openPageInNewContext = async (browser) => (await browser.newContext()).newPage();

async function analyseFiles(page, url, ...files) {
  await openStartScreen(page, url);
  await dropFiles(page, ...files);
  await getButton(page, /^Run now/).click();
  await waitForState(page, "done");
  return exportResult(page);
}

async function readLink(page) {
  const field = page.getByRole("textbox", { name: "Link", exact: true });
  await expect(field).toHaveValue(/#project=/);
  return field.inputValue();
}

test("a link embeds nancycats with a warning, and gives the same results in a new profile", async ({
  page,
  browser,
  site,
}) => {
  test.skip(!hasSharedData, "../shared/data is absent");
  const file = getSharedDataPath("clusters/nancycats.gen");
  const result = await analyseFiles(page, site.url, file);
  await page.getByLabel("Clusters shown").selectOption("3");
  await getButton(page, "Save or share").click();
  await expect(page.getByText("This link holds no genotypes")).toBeVisible();
  const linkWithoutData = await readLink(page);
  await page.getByLabel("Put the data in the link").check();
  await expect(page.getByText("This link holds genotypes.")).toBeVisible();

  const otherPage = await openPageInNewContext(browser);
  await otherPage.goto(await readLink(page));
  await waitForState(otherPage, "done");
  await expect(otherPage.getByLabel("Clusters shown")).toHaveValue("3");
  expect(omitRunMetadata(await exportResult(otherPage))).toEqual(omitRunMetadata(result));

  const thirdPage = await openPageInNewContext(browser);
  await thirdPage.goto(linkWithoutData);
  await expect(thirdPage.getByText("not here yet")).toBeVisible();
  await dropFiles(thirdPage, file);
  await getButton(thirdPage, /^Run now/).click();
  await waitForState(thirdPage, "done");
  expect(omitRunMetadata(await exportResult(thirdPage))).toEqual(omitRunMetadata(result));
});

test("an exercise link regenerates its data and hides the truth", async ({ page, browser }) => {
  await page.goto(`${FILE_URL}#example=baltic-salmon`);
  await waitForState(page, "done");
  await expect(getButton(page, "Beside the truth")).toBeVisible();
  const sentence = await getHeadline(page).textContent();
  await getButton(page, "Save or share").click();
  const originalLink = await readLink(page);
  await page.getByLabel("Make it an exercise").check();
  await expect.poll(() => readLink(page)).not.toBe(originalLink);
  const link = await readLink(page);
  expect(link.length).toBeLessThan(2000);

  const studentPage = await openPageInNewContext(browser);
  await studentPage.goto(link);
  await waitForState(studentPage, "done");
  await expect(getHeadline(studentPage)).toHaveText(sentence);
  await expect(getButton(studentPage, "Beside the truth")).toBeHidden();
  expect((await exportResult(studentPage)).truth).toBeUndefined();
  await getButton(studentPage, /Data$/).click();
  await expect(studentPage.getByText("true_population")).toBeHidden();
});

test("an exercise on one sample hides its sites and its title", async ({ page }) => {
  await page.goto(`${FILE_URL}#example=four-islands`);
  await waitForState(page, "done");
  await getButton(page, "Save or share").click();
  const originalLink = await readLink(page);
  await page.getByLabel("Make it an exercise").check();
  await expect.poll(() => readLink(page)).not.toBe(originalLink);
  const link = await readLink(page);
  await getButton(page, "Close").click();
  await page.goto(link);
  await expect(getButton(page, "Samples by cluster")).toBeHidden();
  await waitForState(page, "done");
  expect((await exportResult(page)).sites).toBeNull();
  await getButton(page, "Save or share").click();
  expect(basename(await downloadByClick(page, "Save the project"))).toBe("Exercise.homewater");
});

test("a project and a report reopen with their results and appearance, and rerun identically", async ({
  page,
  browser,
}) => {
  const files = simulateFiles("--example", "baltic-salmon");
  const result = await analyseFiles(page, FILE_URL, files.catch, files.baseline);
  await page.getByText("Names, colours and order").click();
  await page.getByLabel("Name shown for Iijoki").fill("Ii River");
  await page.keyboard.press("Enter");
  await getButton(page, "Save or share").click();
  const [project, report] = [
    await downloadByClick(page, "Save the project"),
    await downloadByClick(page, "Save a report"),
  ];
  for (const file of [project, report]) {
    const otherPage = await openPageInNewContext(browser);
    await openStartScreen(otherPage, FILE_URL);
    await dropFiles(otherPage, file);
    await waitForState(otherPage, "done");
    // The timing too is equal, so these are the saved results and not new ones.
    expect(await exportResult(otherPage)).toEqual(result);
    await expect(otherPage.getByRole("cell", { name: "Ii River" })).toBeVisible();
    expect(omitRunMetadata(runCliJson("run", file))).toEqual(omitRunMetadata(result));
  }
  const reportPage = await (await browser.newContext({ javaScriptEnabled: false })).newPage();
  await reportPage.goto(pathToFileURL(report).href);
  await expect(getHeadline(reportPage).first()).toHaveText(await getHeadline(page).textContent());
  await expect(reportPage.getByRole("img", { name: "Composition" })).toBeVisible();
  await expect(reportPage.getByText("Quality ledger")).toBeVisible();
});

test("a project and a link of format 1 still open", async ({ page }) => {
  const getFixturePath = (name) => join(repositoryRoot, "tests/fixtures/saved", name);
  await openStartScreen(page, FILE_URL);
  await dropFiles(page, getFixturePath("version-1.homewater"));
  await waitForState(page, "done");
  const savedReport = JSON.parse(
    readZipEntries(getFixturePath("version-1.homewater"))["results.json"],
  )[0];
  expect(await exportResult(page)).toMatchObject({
    ...savedReport.result,
    timing: savedReport.timing,
  });

  await page.goto(FILE_URL + readFileSync(getFixturePath("version-1.link.txt"), "utf8").trim());
  await expect(page.getByLabel("Clusters shown")).toHaveValue("2");
  await waitForState(page, "done");
  const { ids, provenance, ledger } = await exportResult(page);
  expect([ids.length, provenance.seed, ledger[0].name]).toEqual([39, 7, "ind1"]);
});

test("a damaged, oversized or newer link or project is rejected, and the open project remains", async ({
  page,
}) => {
  await page.goto(`${FILE_URL}#example=four-islands`);
  await waitForState(page, "done");
  await getButton(page, "Save or share").click();
  const [link, project] = [await readLink(page), await downloadByClick(page, "Save the project")];
  await getButton(page, "Close").click();
  const entries = readZipEntries(project);
  const repackProject = (changes) =>
    zipSync(
      Object.fromEntries(
        Object.entries({ ...entries, ...changes }).map(([name, text]) => [name, strToU8(text)]),
      ),
    );
  const openLink = (archive) =>
    page.goto(`${FILE_URL}#project=${Buffer.from(archive).toString("base64url")}`);
  const dropArchive = (archive) => dropFiles(page, createTempFile("bad.homewater", archive));
  const dataEntryName = Object.keys(entries).find((name) => name.startsWith("files/"));
  const cases = [
    [() => page.goto(link.slice(0, -40)), "cut short"],
    [
      () =>
        openLink(
          repackProject({
            "project.json": entries["project.json"].replace('"version":1', '"version":99'),
          }),
        ),
      "newer Homewater",
    ],
    [() => openLink(zipSync({ "project.json": new Uint8Array(60e6) })), "past the limit of 50 MB"],
    [() => dropArchive(repackProject({ [dataEntryName]: "altered" })), "has been altered"],
    [
      () =>
        dropArchive(
          repackProject({
            "project.json": entries["project.json"].replace('"seed":1', '"seed":-1'),
          }),
        ),
      "seed is not valid",
    ],
    [() => page.goto(`${FILE_URL}#example=nonesuch`), "no example"],
  ];
  for (const [openInput, message] of cases) {
    await openInput();
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(getHeadline(page)).toContainText("4 populations");
  }
});

test("a hosted project is fetched only with consent, and only if it is unchanged", async ({
  page,
  site,
}) => {
  const project = createTempFile("hosted.homewater", "");
  runCliJson("cluster", simulateFiles("--example", "four-islands").sample, "--save", project);
  const [corsHost, nonCorsHost] = [
    await startStaticHost(dirname(project), { "Access-Control-Allow-Origin": "*" }),
    await startStaticHost(dirname(project)),
  ];
  const sha256 = createHash("sha256").update(readFileSync(project)).digest("hex");
  const openLink = async (host, buttonName) => {
    await page.goto(
      `${site.url}#${new URLSearchParams({ open: host.url + basename(project), sha256 })}`,
    );
    await expect(page.getByRole("dialog")).toContainText(new URL(host.url).host);
    await getButton(page, buttonName).click();
  };
  await openLink(corsHost, "Close");
  await waitForState(page, "empty");
  expect(corsHost.requests).toEqual([]);
  await openLink(nonCorsHost, "Download");
  await expect(page.getByRole("alert")).toContainText("CORS");
  await openLink(corsHost, "Download");
  await waitForState(page, "done");
  writeFileSync(project, "changed");
  await openLink(corsHost, "Download");
  await expect(page.getByRole("alert")).toContainText("has changed");
  for (const host of [corsHost, nonCorsHost]) host.stopServer();
});

test("a link can point to hosted data", async ({ page, browser, site }) => {
  const { directory, sample } = simulateFiles("--example", "four-islands");
  const host = await startStaticHost(directory, { "Access-Control-Allow-Origin": "*" });
  const result = await analyseFiles(page, site.url, sample);
  await getButton(page, "Save or share").click();
  await page.getByText("Point the link to files").click();
  await page.getByLabel("Address of").fill(host.url + basename(sample));
  await page.keyboard.press("Enter");
  await expect(page.getByText("It points to the hosted files")).toBeVisible();
  const otherPage = await openPageInNewContext(browser);
  await otherPage.goto(await readLink(page));
  await getButton(otherPage, "Download").click();
  await waitForState(otherPage, "done");
  expect(omitRunMetadata(await exportResult(otherPage))).toEqual(omitRunMetadata(result));
  host.stopServer();
});

test("a reload in the middle of a run finishes it", async ({ page, site }) => {
  await page.goto(`${site.url}#example=snp-baseline`);
  await expect(page.getByRole("region", { name: "Progress" })).toContainText(/composition|BAPS/);
  await page.reload();
  await waitForState(page, "done");
  await expect(getHeadline(page)).toContainText("catch");
});

test("two tabs on the same work do not overwrite each other, and work can be deleted", async ({
  page,
  context,
  site,
}) => {
  await page.goto(`${site.url}#example=four-islands`);
  await waitForState(page, "done");
  const secondPage = await context.newPage();
  await openStartScreen(secondPage, site.url);
  await secondPage
    .locator(".stored-work")
    .getByRole("button", { name: "Four islands", exact: true })
    .click();
  for (const [tab, k] of [
    [secondPage, "3"],
    [page, "2"],
  ]) {
    await tab.bringToFront();
    await tab.getByLabel("Clusters shown").selectOption(k);
    await exportResult(tab);
  }
  for (const [tab, k] of [
    [secondPage, "3"],
    [page, "2"],
  ]) {
    await tab.reload();
    await expect(tab.getByLabel("Clusters shown")).toHaveValue(k);
  }
  await secondPage.close();
  await getButton(page, "Homewater").click();
  page.on("dialog", (dialog) => dialog.accept());
  await getButton(page, "Delete all").click();
  await expect(page.getByText("Stored in this browser")).toBeHidden();
});
