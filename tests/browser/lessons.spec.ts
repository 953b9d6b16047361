import type { Page } from "@playwright/test";
import {
  expect,
  expectAccessible,
  FILE_URL,
  getButton,
  getHeadline,
  test,
  waitForState,
} from "./support.ts";

/** `truthPattern` matches text that must not appear before the step "The truth". */
const LESSONS = [
  { name: "flock", predictions: 3, truth: /Beside the truth/ },
  { name: "how-many", predictions: 3, truth: /placed correctly/ },
  { name: "missing-stock", predictions: 2, truth: /Rowan/ },
  { name: "baseline", predictions: 3, truth: /True share/ },
];

async function waitForStep(page: Page) {
  await expect(page.locator(".lesson")).toBeVisible();
  await expect(page.getByText("Working…")).toHaveCount(0);
  await expect(page.locator(".chart:not(:has(svg))")).toHaveCount(0);
  await waitForState(page, "empty");
}

async function openLesson(page: Page, name: string) {
  await page.goto(`${FILE_URL}#lesson=${name}`);
  await waitForStep(page);
}

/** Uses the keyboard only, and selects the first option of any prediction. */
async function goToNextStep(page: Page) {
  const nextButton = getButton(page, /^Next/);
  const option = page.getByRole("radio").first();
  if (await option.isVisible()) {
    await expect(nextButton).toBeDisabled();
    await option.press("Space");
  }
  const title = (await nextButton.innerText()).replace("Next: ", "");
  await nextButton.press("Enter");
  await expect(getHeadline(page)).toHaveText(title);
  await expect(getHeadline(page)).toBeFocused();
  await waitForStep(page);
}

for (const { name, predictions: predictionCount, truth: truthPattern } of LESSONS) {
  test(`the ${name} lesson shows each prediction's outcome, and hides the truth until its step`, async ({
    page,
  }) => {
    await openLesson(page, name);
    const lesson = page.locator(".lesson");
    let [outcomeCount, isRevealed] = [0, false];
    for (;;) {
      if ((await getHeadline(page).innerText()) === "The truth") {
        await expect(lesson).toContainText(truthPattern);
        isRevealed = true;
      } else if (!isRevealed) await expect(lesson).not.toContainText(truthPattern);
      await expect(lesson).toContainText("Simulated data");
      await expect(lesson).not.toContainText(/undefined|NaN/);
      outcomeCount += await page.getByText("What happened", { exact: true }).count();
      for (const colorScheme of ["light", "dark"] as const) {
        await page.emulateMedia({ colorScheme });
        await expectAccessible(page);
      }
      if (await getButton(page, "Finish").isVisible()) break;
      await goToNextStep(page);
    }
    expect({ answered: outcomeCount, isRevealed }).toEqual({
      answered: predictionCount,
      isRevealed: true,
    });

    await getButton(page, /in the full app/).click();
    await waitForState(page, "done");
    expect(page.url()).toBe(FILE_URL);
    await page.goBack();
    await expect(getHeadline(page)).toHaveText("Take it further");
  });
}

test("a reload restores the step, the prediction and the results", async ({ page }) => {
  await openLesson(page, "flock");
  await goToNextStep(page);
  await goToNextStep(page);
  const outcome = page.locator(".prediction-outcome");
  await expect(outcome).toContainText("One or two");
  const textBeforeReload = await outcome.textContent();
  await page.reload();
  await expect(outcome).toHaveText(textBeforeReload ?? "");

  await getButton(page, "Back").click();
  await getButton(page, "Back").click();
  await expect(page.getByRole("radio", { name: "One or two" })).toBeChecked();
  await expect(page.getByRole("radio", { name: "Three to ten" })).toBeDisabled();
});

test("the FLOCK player outlines the moved fish, and respects prefers-reduced-motion", async ({
  page,
}) => {
  await openLesson(page, "flock");
  await goToNextStep(page);
  const status = page.locator(".player").getByRole("status");
  await getButton(page, "Iterate once").press("Enter");
  await expect(status).toContainText("Iteration 1");
  const movedMarks = page.locator(".cluster-boxes .moved");
  await expect(
    status.getByText(new RegExp(`^${await movedMarks.count()} fish moved`)),
  ).toBeVisible();

  await page.emulateMedia({ reducedMotion: "no-preference" });
  await expect(movedMarks.first()).not.toHaveCSS("transition-duration", "0s");
  await page.emulateMedia({ reducedMotion: "reduce" });
  await expect(movedMarks.first()).toHaveCSS("transition-duration", "0s");

  await getButton(page, "Play").click();
  await expect(status).toContainText("the last");
  await expect(getButton(page, "Replay")).toBeVisible();
});

test("a cell of the grid runs its sample, and can be run again after a cancel", async ({
  page,
}) => {
  await openLesson(page, "how-many");
  await goToNextStep(page);
  await goToNextStep(page);
  const cell = getButton(page, /FST 0.02, 50 loci/);
  await cell.click();
  // The button is hidden for the first 300 ms, and a fast machine may finish the run sooner.
  await page.locator(".task-progress button").dispatchEvent("click");
  await getButton(page, "Run it again").click();
  await waitForStep(page);
  await expect(page.getByRole("heading", { name: "Evidence for each K" })).toBeVisible();
  await expect(cell).not.toContainText("Run");
});

test("a lesson neither modifies nor adds stored work", async ({ page }) => {
  await page.goto(`${FILE_URL}#example=no-structure`);
  await waitForState(page, "done");
  const verdict = await getHeadline(page).innerText();
  await getButton(page, "Homewater").click();
  await page.getByRole("link", { name: "The missing stock" }).click();
  await waitForStep(page);
  await goToNextStep(page);
  await getButton(page, "Homewater").click();
  await expect(page.locator(".stored-work li")).toHaveCount(1);
  await page.locator(".stored-work").getByRole("button").first().click();
  await expect(getHeadline(page)).toHaveText(verdict);
});

test("a link to an unknown lesson lists the valid names", async ({ page }) => {
  await page.goto(`${FILE_URL}#lesson=astrology`);
  await expect(page.getByRole("alert")).toContainText(/no lesson.*astrology.*missing-stock/);
  await expect(page.locator('a[href^="#lesson="]')).toHaveCount(LESSONS.length);
});
