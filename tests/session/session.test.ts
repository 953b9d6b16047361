import { expect, test, vi } from "vitest";
import { ANALYSES } from "../../www/src/analyses/registry.ts";
import { AnalysisSession } from "../../www/src/engine/session.ts";
import { simulateFiles } from "../../www/src/engine/simulate-files.ts";
import { generateSeed, LoadedStudy } from "../../www/src/engine/wasm.ts";
import { InputError, ResourceError, toError } from "../../www/src/model/errors.ts";
import { createSource } from "../formats/files.ts";
import "../support/engine.ts";

const files = simulateFiles({ individuals: 40, baselineSizes: [20] }, 1)
  .files.filter(({ role }) => role !== "labels")
  .map(({ name, role, chunks }) => ({ name, role, text: [...chunks].join("") }));

function createSession() {
  const session = new AnalysisSession({ analyses: ANALYSES, threadCount: 1, onProgress() {} });
  for (const { name, text } of files) session.files.addContents(name, createSource(text));
  return session;
}

function createRequest({ settings = {}, seed = 1, edits = [], filters = {} } = {}) {
  const inputFiles = files.map(({ name, role }) => ({
    name,
    checksum: name,
    role,
    options: {},
    edits: role === "baseline" ? edits : [],
  }));
  const job = { analysis: "mixture", settings: { sweeps: 200, ...settings } };
  return { inputs: { files: inputFiles, design: {}, filters }, job, seed };
}

const HARVESTS = [{ stratum: "catch", total: 1000, cv: 0.1 }];

test.each([
  ["harvests", { settings: { harvests: HARVESTS } }, 0],
  ["seed", { seed: 2 }, 1],
  ["sweeps", { settings: { sweeps: 300 } }, 1],
  ["filters", { filters: { removeIndividuals: ["fish1"] } }, 1],
])("after a change of %s, a mixture equals a first run", async (_, change, expectedRunCount) => {
  const expected = await createSession().runJob(createRequest(change));
  const session = createSession();
  await session.runJob(createRequest());
  using run = vi.spyOn(LoadedStudy.prototype, "run");
  const actual = await session.runJob(createRequest(change));
  expect(run).toHaveBeenCalledTimes(expectedRunCount);
  expect({ ...actual, timing: null }).toEqual({ ...expected, timing: null });
});

test("each session regroups its own draws, and only for the request that made them", async () => {
  const [session, otherSession] = [createSession(), createSession()];
  const { result } = await session.runJob(createRequest());
  await otherSession.runJob(createRequest({ seed: 2 }));
  const edits = result.collections
    .slice(0, 2)
    .map((population) => ({ kind: "reporting-group", population, value: "Merged" }));
  const { inputs } = createRequest({ edits });

  const regrouped = await session.regroupMixture(createRequest(), inputs);
  const [first, second] = result.mixtures[0].collections;
  const merged = regrouped.mixtures[0].groups.find(({ name }) => name === "Merged");
  expect(merged.mean).toBeCloseTo(first.mean + second.mean, 6);
  expect(await session.regroupMixture(createRequest({ seed: 2 }), inputs)).toBeUndefined();
});

test.each([
  [{ loci: 1e6, individuals: 1e6 }, ResourceError],
  [{ locii: 5 }, InputError],
])("the recipe %j throws an error of its own kind", async (recipe, ErrorClass) => {
  const thrown = await Promise.try(simulateFiles, recipe, 1).catch((error) => error);
  expect(toError(thrown)).toBeInstanceOf(ErrorClass);
});

test("generated seeds differ, and have at most nine digits", () => {
  const seeds = Array.from({ length: 20 }, generateSeed);
  expect(new Set(seeds).size).toBeGreaterThan(18);
  expect(Math.max(...seeds)).toBeLessThan(1e9);
});
