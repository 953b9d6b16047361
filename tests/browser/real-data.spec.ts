import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { getSharedDataPath, hasSharedData } from "../support/shared-data.ts";
import {
  downloadByClick,
  dropFiles,
  expect,
  exportResult,
  getButton,
  getHeadline,
  openStartScreen,
  test,
  waitForState,
} from "./support.ts";

test.skip(!hasSharedData, "../shared/data is absent");

const getStockPaths = (...names) => names.map((name) => getSharedDataPath(`stocks/${name}.csv.gz`));

for (const [baseline, mixture, fishCount] of [
  ["small_chinook_ref", "small_chinook_mix", 100],
  ["chinook", "chinook_mix", 2256],
]) {
  test(`${mixture} runs against ${baseline} from dropped files`, async ({ page, site }) => {
    await openStartScreen(page, site.url);
    await dropFiles(page, ...getStockPaths(mixture, baseline));
    await expect(getHeadline(page)).toContainText("91 loci in common");
    await getButton(page, /^Run now: Which stocks/).click();
    await waitForState(page, "done");
    await expect(getHeadline(page)).toContainText("CentralValleyfa");
    await getButton(page, "BAPS").click();
    await expect(getHeadline(page)).toContainText("of the catch to CentralValleyfa");
    expect((await exportResult(page)).assignment).toHaveLength(fishCount);
    await getButton(page, "Allocation").click();
    const rows = readFileSync(await downloadByClick(page, "Save Allocation as CSV"), "utf8")
      .trim()
      .split("\n");
    expect(rows).toHaveLength(fishCount + 1);
  });
}

test("a file with an ambiguous layout prompts the user", async ({ page, site }) => {
  await openStartScreen(page, site.url);
  await dropFiles(page, getSharedDataPath("formats/real/baps/diploid.txt"));
  await expect(page.getByText("needs an answer")).toBeVisible();
  await getButton(page, "2").click();
  await waitForState(page, "ready");
  await expect(getHeadline(page)).toHaveText("5 individuals, typed at 10 loci.");
});

test("the blueback workflow runs from dropped files to the managers' summary", async ({
  page,
  site,
  context,
}) => {
  await openStartScreen(page, site.url);
  await dropFiles(page, ...getStockPaths("blueback"));
  await getButton(page, "Check the data").click();
  await page.getByLabel("Least call rate of an individual").fill("0.5");
  await page.keyboard.press("Enter");
  await expect(page.getByText(/Removes [1-9]\d* individuals?\./)).toBeVisible();
  await expect(getButton(page, "Removed by filters")).toBeVisible();
  await getButton(page, "Choose the analysis").click();
  await expect(page.getByRole("radio", { name: /Can my baseline/ })).toBeChecked();
  await getButton(page, "Run").click();
  await waitForState(page, "done");
  await expect(getHeadline(page)).toContainText("4 reporting groups");

  await dropFiles(page, ...getStockPaths("blueback_bycatch_mix"));
  await expect(getHeadline(page)).toContainText("13 loci in common");
  await getButton(page, /Analyse$/).click();
  await page.getByLabel("Also run BAPS").uncheck();
  await page.getByText("Settings of Stock composition").click();
  await page.getByLabel("Most sweeps").fill("2000");
  await getButton(page, "Run").click();
  await waitForState(page, "done");
  const { mixtures } = await exportResult(page);
  await page.getByText("Harvest totals").click();
  for (const { name } of mixtures) await page.getByLabel(`Fish harvested in ${name}`).fill("10000");
  await getButton(page, "Apply the harvests").click();
  await expect(page.getByRole("heading", { name: "Season's catch" })).toBeVisible();
  const { season, mixtures: mixturesAfterHarvest } = await exportResult(page);
  expect(mixturesAfterHarvest).toEqual(mixtures);
  const total = [...season.catch.groups, season.catch.unknown].reduce(
    (sum, { mean }) => sum + mean,
    0,
  );
  expect(total).toBeCloseTo(10000 * mixtures.length, 0);

  const summaryPage = await context.newPage();
  await summaryPage.goto(
    pathToFileURL(await downloadByClick(page, "One-page summary for managers")).href,
  );
  await expect(summaryPage.getByRole("columnheader", { name: "Season, in fish" })).toBeVisible();
  const pdf = (await summaryPage.pdf({ format: "Letter" })).toString("latin1");
  expect(pdf.match(/\/Type\s*\/Page\b/g)).toHaveLength(1);
});
