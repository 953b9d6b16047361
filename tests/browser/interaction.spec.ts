import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { createTempFile, simulateFiles } from "../support/cli.ts";
import {
  downloadByClick,
  dropFiles,
  expect,
  expectAccessible,
  exportResult,
  FILE_URL,
  getButton,
  getHeadline,
  openStartScreen,
  readZipEntries,
  test,
  waitForState,
} from "./support.ts";

test("names are escaped in the page, SVG, report, CSV and xlsx", async ({ page, context }) => {
  const [markup, formula] = ["<img src=x onerror=window.ran=1>", "=1+1"];
  const files = simulateFiles("--example", "baltic-salmon");
  const copyWithRenamedGroups = (path, name) =>
    createTempFile(
      name,
      readFileSync(path, "utf8")
        .replaceAll(",Tornionjoki,Tornionjoki,", `,${markup},${markup},`)
        .replaceAll("Simojoki,", `${formula},`),
    );
  await openStartScreen(page, FILE_URL);
  await dropFiles(page, files.catch, copyWithRenamedGroups(files.baseline, "baseline.csv"));
  await getButton(page, /^Run now/).click();
  await waitForState(page, "done");
  await expect(page.getByRole("cell", { name: markup })).toBeVisible();

  const svg = await downloadByClick(page, "Save Composition as SVG");
  expect(readFileSync(svg, "utf8")).toContain("&lt;img src=x");
  expect(
    readFileSync(await downloadByClick(page, "Save Composition by reporting group as CSV"), "utf8"),
  ).toContain(`,'${formula},`);
  const workbook = Object.values(
    readZipEntries(await downloadByClick(page, "All tables as a workbook")),
  ).join();
  expect(workbook).toContain(`>${formula}</t>`);
  expect(workbook).not.toContain("<f>");
  await getButton(page, "Save or share").click();
  const report = await downloadByClick(page, "Save a report");
  for (const file of [svg, report]) {
    const otherPage = await context.newPage();
    await otherPage.goto(pathToFileURL(file).href);
    await expect(otherPage.locator("img")).toHaveCount(0);
  }
  await expect(page.locator("img")).toHaveCount(0);
});

test("a figure saves as a PNG over 3000 pixels wide", async ({ page }) => {
  await page.goto(`${FILE_URL}#example=four-islands`);
  await waitForState(page, "done");
  const png = readFileSync(await downloadByClick(page, "Save Membership probability as PNG"));
  expect(png.readUInt32BE(16)).toBeGreaterThan(3000);
});

test("individuals selected by dragging in a figure are selected in the table", async ({ page }) => {
  await page.goto(`${FILE_URL}#example=four-islands`);
  await waitForState(page, "done");
  const chart = page.locator(".selectable svg").first();
  await chart.scrollIntoViewIfNeeded();
  const { x, y, width } = await chart.boundingBox();
  await page.mouse.move(x + 2, y + 80);
  await page.mouse.down();
  await page.mouse.move(x + 52 + (width - 60) / 4 - 2, y + 90, { steps: 3 });
  await page.mouse.up();
  await expect(page.getByText("30 individuals selected")).toBeVisible();
  await expect(page.getByRole("checkbox", { name: "Select ind1", exact: true })).toBeChecked();
});

test("one click analyses a cluster as a subsample, and another restores the full sample", async ({
  page,
  site,
}) => {
  await page.goto(`${site.url}#example=four-islands`);
  await waitForState(page, "done");
  await getButton(page, "Cluster 2").click();
  await expect(getHeadline(page)).toHaveText(
    "No structure within Cluster 2 that these data can detect.",
  );
  expect((await exportResult(page)).ids).toHaveLength(30);
  await getButton(page, "Back to the whole sample").click();
  await expect(getHeadline(page)).toContainText("4 populations");
});

test("regrouping shows a provisional result, then the final one", async ({ page, site }) => {
  await page.goto(`${site.url}#example=baltic-salmon`);
  await waitForState(page, "done");
  await page.getByText("Regroup the baseline").click();
  await page.getByLabel("Move", { exact: true }).selectOption("Iijoki");
  await page.evaluate(() => {
    window.headlines = new Set();
    const recordHeadline = () =>
      window.headlines.add(document.querySelector("h1").textContent.split(":")[0]);
    new MutationObserver(recordHeadline).observe(document.body, {
      subtree: true,
      childList: true,
      characterData: true,
    });
  });
  await getButton(page, "Regroup").click();
  await expect.poll(() => page.evaluate(() => window.headlines.has("Provisional"))).toBe(true);
  await waitForState(page, "done");
  const { isProvisional, mixtures } = await exportResult(page);
  expect([isProvisional, mixtures[0].groups.map(({ name }) => name)]).toEqual([
    false,
    ["Tornionjoki", "Simojoki", "Oulujoki"],
  ]);
});

test("a filter counts what it removes, and is undone with a click", async ({ page }) => {
  await openStartScreen(page, FILE_URL);
  await dropFiles(page, simulateFiles("--example", "four-islands").sample);
  await getButton(page, "Check the data").click();
  await page.getByLabel("Individuals to remove").fill("ind1, ind2");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Removes 2 individuals.")).toBeVisible();
  await expect(getHeadline(page)).toContainText("118 individuals");
  await getButton(page, "Undo").click();
  await expect(getHeadline(page)).toContainText("120 individuals");
});

test("a column's role can be changed in the preview", async ({ page }) => {
  await openStartScreen(page, FILE_URL);
  await dropFiles(page, simulateFiles("--example", "four-islands").sample);
  await page.getByLabel("Role of column 3", { exact: true }).selectOption("ignore");
  await expect(getHeadline(page)).toHaveText("120 individuals, typed at 19 loci.");
});

test("the simulator's form generates data that can be analysed", async ({ page }) => {
  await openStartScreen(page, FILE_URL);
  await getButton(page, "Simulate your own").click();
  await page.getByLabel("Populations", { exact: true }).fill("2");
  await page.getByLabel("FST", { exact: true }).fill("0.2");
  await page.getByLabel("Seed").fill("5");
  await getButton(page, "Simulate").click();
  await getButton(page, /^Run now/).click();
  await waitForState(page, "done");
  expect((await exportResult(page)).truth.correct).toBe(1);
});

test("clearing the seed draws a new one", async ({ page }) => {
  await page.goto(`${FILE_URL}#example=four-islands`);
  await waitForState(page, "done");
  await getButton(page, /Analyse$/).click();
  await expect(page.getByText("Needs a baseline and a catch.")).toBeVisible();
  const seed = page.getByLabel("Seed");
  await expect(seed).toHaveValue("1");
  await seed.clear();
  await seed.press("Enter");
  await expect(seed).toHaveValue(/^\d{2,}$/);
  await waitForState(page, "ready");
});

test("an example can be run with the keyboard only", async ({ page }) => {
  await openStartScreen(page, FILE_URL);
  const getFocusedText = () => page.evaluate(() => document.activeElement.textContent);
  for (
    let pressCount = 0;
    pressCount < 40 && (await getFocusedText()) !== "Four islands";
    pressCount++
  )
    await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await waitForState(page, "done");
});

for (const colorScheme of ["light", "dark"]) {
  test(`every screen passes axe, ${colorScheme}`, async ({ page, site }) => {
    await page.emulateMedia({ colorScheme });
    await openStartScreen(page, site.url);
    await expectAccessible(page);
    const screens = {
      "How many populations": ["FLOCK", "BAPS", /Data$/, /Check$/, /Analyse$/],
      "Which stocks": ["BAPS"],
      "Can my baseline": ["Self-assignment", "Save or share"],
    };
    for (const [question, buttons] of Object.entries(screens)) {
      await getButton(page, "Homewater").click();
      await getButton(page, new RegExp(`^${question}`)).click();
      for (const nextButton of [...buttons, undefined]) {
        await waitForState(page, "done");
        await page
          .locator("summary")
          .evaluateAll((summaries) => summaries.map((summary) => summary.click()));
        await expectAccessible(page);
        if (nextButton) await getButton(page, nextButton).click();
      }
    }
  });
}
