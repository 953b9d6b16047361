// After any failure, the page remains usable and retains its data.
import { createTempFile, simulateFiles } from "../support/cli.ts";
import {
  dropFiles,
  expect,
  exportResult,
  FILE_URL,
  getButton,
  getHeadline,
  openStartScreen,
  test,
  waitForState,
} from "./support.ts";

const simulateSmallSample = () => simulateFiles("--example", "four-islands").sample;

for (const isHosted of [true, false]) {
  const threading = isHosted ? "with threads" : "with one worker";

  test(`a panic shows a message, and the next run works, ${threading}`, async ({ page, site }) => {
    await page.goto(`${isHosted ? site.url : FILE_URL}#example=four-islands&panic`);
    await waitForState(page, "failed");
    const threadCount = Number(await page.locator("main").getAttribute("data-threads"));
    await expect(page.getByRole("alert")).toContainText(
      `forced panic on thread ${threadCount - 1}`,
    );
    await getButton(page, "Run").click();
    await waitForState(page, "done");
    await expect(getHeadline(page)).toContainText("4 populations");
  });

  test(`a long run shows progress and can be cancelled, ${threading}`, async ({ page, site }) => {
    await startLongRun(page, isHosted ? site.url : FILE_URL);
    await getButton(page, "Cancel").click();
    await waitForState(page, "ready");
    await expect(getHeadline(page)).toContainText("4 populations");
    await finishShortRun(page);
  });
}

/** Starts a run on an example, with settings that keep it running for the whole test. */
async function startLongRun(page, url) {
  await page.goto(`${url}#example=four-islands`);
  await waitForState(page, "done");
  await getButton(page, /Analyse$/).click();
  await page.getByText("Settings of FLOCK").click();
  await page.getByLabel("Runs for each k").fill("10000");
  await page.getByLabel("One k only").fill("12");
  await page.getByText("Settings of BAPS").click();
  await page.getByLabel("Runs", { exact: true }).fill("1000");
  await getButton(page, "Run").click();
  await expect(page.getByRole("region", { name: "Progress" })).toContainText(
    /FLOCK at|BAPS search/,
  );
}

async function finishShortRun(page) {
  await getButton(page, /Analyse$/).click();
  await page.getByLabel("Also run FLOCK").uncheck();
  await page.getByText("Settings of BAPS").click();
  await page.getByLabel("Runs", { exact: true }).fill("2");
  await getButton(page, "Run").click();
  await waitForState(page, "done");
}

/** Exposes the page's workers as `window.workers`, and runs the script `prelude` in each. */
const instrumentWorkers = (page, prelude = "") =>
  page.addInitScript((prelude) => {
    const [OriginalWorker, createObjectURL] = [Worker, URL.createObjectURL];
    Object.assign(window, { workers: [], prelude });
    URL.createObjectURL = (blob) =>
      createObjectURL(
        blob.type.includes("javascript") ? new Blob([window.prelude, blob], blob) : blob,
      );
    window.Worker = class extends OriginalWorker {
      constructor(...args) {
        super(...args);
        window.workers.push(this);
      }
    };
  }, prelude);

for (const [workerName, workerIndex] of [
  ["the engine's worker", 0],
  ["a pool thread", -1],
]) {
  test(`terminating ${workerName} shows a message, and the next run works`, async ({
    page,
    site,
  }) => {
    await instrumentWorkers(page);
    await startLongRun(page, site.url);
    await page.evaluate((workerIndex) => window.workers.at(workerIndex).terminate(), workerIndex);
    await expect(page.getByRole("alert")).toContainText("stopped one of Homewater's workers");
    await finishShortRun(page);
  });
}

/** Makes `WebAssembly.Memory` throw, as on iOS, unless `isGranted(maximum in MiB)` is true. */
const createMemoryLimitScript = (isGranted) => `{
  const { Memory } = WebAssembly;
  WebAssembly.Memory = function (limits) {
    if (!(${isGranted})(limits.maximum / 16)) throw new RangeError("Out of memory");
    return new Memory(limits);
  };
}`;

test("with a 64 MiB memory limit, a small job runs and a large one is rejected", async ({
  page,
  site,
}) => {
  await instrumentWorkers(
    page,
    createMemoryLimitScript((mib) => mib <= 64),
  );
  await page.goto(`${site.url}#example=four-islands`);
  await waitForState(page, "done");
  const largeSample = simulateFiles(
    ..."--marker snp --loci 30000 --individuals 300".split(" "),
  ).sample;
  await page.locator("nav").getByRole("button", { name: "Data" }).click();
  await page.locator("input[type=file]").setInputFiles(largeSample);
  await expect(getHeadline(page)).toContainText("300 individuals");
  await getButton(page, /^Run now/).click();
  await expect(page.getByRole("alert")).toContainText("the limit on this device is 50 MB");
  await getButton(page, /Data$/).click();
  await expect(getHeadline(page)).toHaveText("300 individuals, typed at 30,000 loci.");
});

test("a failed memory allocation at start-up shows a message, and a retry succeeds", async ({
  page,
  site,
}) => {
  await instrumentWorkers(
    page,
    createMemoryLimitScript(() => false),
  );
  await page.goto(site.url);
  await expect(page.getByRole("alert")).toContainText("would not give Homewater the memory");
  await page.evaluate(() => Object.assign(window, { prelude: "" }));
  await dropFiles(page, simulateSmallSample());
  await getButton(page, /^Run now/).click();
  await waitForState(page, "done");
});

test("running out of memory during a run shows a message, and retains the data", async ({
  page,
  site,
}) => {
  // The constructor accepts any maximum, but the memory cannot grow past 16 MiB.
  const capMemoryScript = `{
    const { Memory } = WebAssembly;
    WebAssembly.Memory = function (limits) { return new Memory({ ...limits, maximum: 256 }); };
  }`;
  await instrumentWorkers(page, capMemoryScript);
  await openStartScreen(page, site.url);
  await dropFiles(
    page,
    simulateFiles(..."--marker snp --loci 20000 --individuals 300".split(" ")).sample,
  );
  await getButton(page, /^Run now/).click();
  await expect(page.getByRole("alert")).toContainText("would not give Homewater the memory");
  await getButton(page, /Data$/).click();
  await expect(getHeadline(page)).toHaveText("300 individuals, typed at 20,000 loci.");
});

test("a task can be restarted after a cancel at each stage", async ({ page, site }) => {
  await openStartScreen(page, site.url);
  const cancelAtStage = (stage) =>
    page.evaluate((stage) => {
      const observer = new MutationObserver(() => {
        const progress = document.querySelector(".task-progress");
        if (!progress?.textContent.includes(stage)) return;
        observer.disconnect();
        progress.querySelector("button").click();
      });
      observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    }, stage);
  const expectCancelled = async () => {
    await expect(page.getByText("Cancelled.")).toBeVisible();
    await getButton(page, "Dismiss").click();
  };

  await cancelAtStage("Reading");
  await dropFiles(page, simulateSmallSample());
  await expectCancelled();
  await dropFiles(page, simulateSmallSample());
  await waitForState(page, "ready");

  await cancelAtStage("Reading");
  await page.getByLabel("Role of column 3").selectOption("ignore");
  await expectCancelled();
  await getButton(page, "Read them").click();
  await expect(getHeadline(page)).toHaveText("120 individuals, typed at 19 loci.");

  await cancelAtStage("Checking");
  await getButton(page, "Check the data").click();
  await expectCancelled();
  await getButton(page, "Run the checks").click();
  await expect(getHeadline(page)).toContainText("of genotypes called");

  await getButton(page, /Results$/).click();
  for (const stage of ["Starting", "Weighing K", "FLOCK at", "BAPS search"]) {
    await cancelAtStage(stage);
    await getButton(page, /^Run/).click();
    await expectCancelled();
  }
  await getButton(page, /^Run/).click();
  await waitForState(page, "done");

  await cancelAtStage("Writing the workbook");
  await getButton(page, "All tables as a workbook").click();
  await expectCancelled();
  expect((await exportResult(page)).verdict).toEqual({ kind: "exactly", k: 4 });
});

test("an invalid file is reported with its line and cause, and the project is retained", async ({
  page,
}) => {
  await page.goto(`${FILE_URL}#example=four-islands`);
  await waitForState(page, "done");
  await dropFiles(
    page,
    createTempFile(
      "short.gen",
      "title\nA\nB\nPop\nfish1 , 0101 0102\nfish2 , 0101\nfish3 , 0202 0102\n",
    ),
  );
  await waitForState(page, "failed");
  await expect(page.getByRole("alert")).toContainText(/short\.gen, line 6: .*fish2.*1 genotype/);
  await page
    .getByRole("region", { name: "short.gen" })
    .getByRole("button", { name: "Remove" })
    .click();
  await waitForState(page, "done");
  await getButton(page, /Results$/).click();
  await expect(getHeadline(page)).toContainText("4 populations");
});

test("new input during a run replaces the run", async ({ page, site }) => {
  await startLongRun(page, site.url);
  await dropFiles(page, simulateFiles("--individuals", 50, "--seed", 1).sample);
  await waitForState(page, "ready");
  await expect(getHeadline(page)).toHaveText("50 individuals, typed at 20 loci.");
});

test("blocked storage is reported, and the analysis still runs", async ({ page }) => {
  await page.addInitScript(() => {
    for (const name of ["indexedDB", "sessionStorage"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("Blocked", "SecurityError");
        },
      });
    }
  });
  await page.goto(`${FILE_URL}#example=four-islands`);
  await waitForState(page, "done");
  await expect(page.getByText("storage is blocked")).toBeVisible();
});

test("an exceeded storage quota is reported", async ({ page }) => {
  await page.addInitScript(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("Full", "QuotaExceededError");
    };
  });
  await page.goto(`${FILE_URL}#example=four-islands`);
  await expect(page.getByText("storage is full")).toBeVisible();
});
