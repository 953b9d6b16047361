// The built page gives the command line's results in every browser, hosted or opened as a file.
import { strFromU8, unzipSync } from "fflate";
import { runCliJson, simulateFiles } from "../support/cli.ts";
import { hasWebKit, launchFirefox, launchWebKit } from "./other-browsers.ts";
import { expect, FILE_URL, omitRunMetadata, test } from "./support.ts";

/** [example to open, or else question to select, the equivalent command by tab label]. */
const JOBS = [
  ["baltic-salmon", undefined, { "Stock composition": "mixture", BAPS: "baps" }],
  [undefined, "Can my baseline", { "Baseline tests": "evaluate", "Self-assignment": "assign" }],
  ["four-islands", undefined, { "Model evidence": "cluster", FLOCK: "flock" }],
];

const expectedResults = new Map();
test.beforeAll(() => {
  const [salmon, islands] = ["baltic-salmon", "four-islands"].map((name) =>
    simulateFiles("--example", name),
  );
  const inputArguments = [
    [salmon.catch, "--baseline", salmon.baseline, "--labels", salmon.truth],
    [salmon.baseline],
    [islands.sample, "--labels", islands.truth],
  ];
  JOBS.forEach(([, , tabs], jobIndex) => {
    for (const command of Object.values(tabs))
      expectedResults.set(
        command,
        omitRunMetadata(
          runCliJson(command, ...inputArguments[jobIndex], "--seed", 1, "--threads", 3),
        ),
      );
  });
});

/** Runs in the page. Clicks the button with `text`, and intercepts its download as base64. */
function captureDownload(text) {
  return new Promise((resolve) => {
    HTMLAnchorElement.prototype.click = () => {};
    const { createObjectURL } = URL;
    URL.createObjectURL = (blob) => {
      if (blob.type.includes("javascript")) return createObjectURL(blob);
      const reader = new FileReader();
      reader.onload = () => resolve(reader.result.split(",")[1]);
      reader.readAsDataURL(blob);
      return "";
    };
    [...document.querySelectorAll("button")]
      .find((element) => element.textContent.includes(text))
      .click();
  });
}

async function expectCommandLineResults(page, url, hasThreads) {
  const waitForText = (text) =>
    expect
      .poll(
        () =>
          page
            .evaluate(() => {
              const pressed = document.querySelector('[aria-pressed="true"]')?.textContent;
              const main = document.querySelector("main");
              return `${main.dataset.state}: ${pressed ?? main.textContent}`;
            })
            .catch(String),
        { timeout: 200_000 },
      )
      .toContain(text);
  const clickByText = (text) =>
    page.evaluate((text) => {
      const elements = [...document.querySelectorAll("button, label")];
      const hasText = (element) => element.textContent.replace(/^\d/, "").startsWith(text);
      return new Promise((resolve) => setTimeout(resolve, 50, elements.find(hasText).click()));
    }, text);

  for (const [example, question, tabs] of JOBS) {
    if (example) await page.goto(`${url}#example=${example}`);
    else for (const text of ["Analyse", question, "Run"]) await clickByText(text);
    await waitForText(`done: ${Object.keys(tabs)[0]}`);
    for (const [tab, command] of Object.entries(tabs)) {
      await clickByText(tab);
      await waitForText(`done: ${tab}`);
      const zip = Buffer.from(await page.evaluate(captureDownload, "All as CSV"), "base64");
      const result = JSON.parse(strFromU8(unzipSync(zip)["result.json"]));
      expect(omitRunMetadata(result)).toEqual(expectedResults.get(command));
    }
  }
  const [threadCount, coreCount] = await page.evaluate(() => [
    Number(document.querySelector("main").dataset.threads),
    Math.min(32, navigator.hardwareConcurrency),
  ]);
  expect(threadCount).toBe(hasThreads ? coreCount : 1);
}

test("a page opened as a file runs on one thread and makes no requests", async ({
  page,
  context,
}) => {
  const requests = [];
  context.on("request", (request) => requests.push(request.url()));
  await expectCommandLineResults(page, FILE_URL, false);
  expect(
    requests.filter((url) => !/^(blob:|data:)/.test(url) && !url.startsWith(FILE_URL)),
  ).toEqual([]);
});

test("a page on a static host, under a sub-path, uses every core", async ({
  page,
  context,
  site,
}) => {
  const hosts = new Set();
  context.on(
    "request",
    (request) => request.url().startsWith("http") && hosts.add(new URL(request.url()).host),
  );
  await expectCommandLineResults(page, site.url, true);
  expect([...hosts]).toEqual([new URL(site.url).host]);
});

for (const [name, launchBrowser] of Object.entries({
  Firefox: launchFirefox,
  WebKitGTK: launchWebKit,
})) {
  for (const isHosted of [false, true]) {
    test(`${name} gives the same results from ${isHosted ? "a static host" : "a file"}`, async ({
      site,
    }) => {
      test.skip(
        launchBrowser === launchWebKit && !hasWebKit && !process.env.CI,
        "WebKitGTK is not installed",
      );
      const page = await launchBrowser();
      try {
        await expectCommandLineResults(page, isHosted ? site.url : FILE_URL, isHosted);
      } finally {
        await page.close();
      }
    });
  }
}
