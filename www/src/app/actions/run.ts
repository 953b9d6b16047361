import type { Report } from "../../model/report.ts";
import { getRequestKey, type RunRequest } from "../../model/request.ts";
import type { Project } from "../../project/project.ts";
import { parseJsonBlob } from "../../workers/json-blob.ts";
import {
  cacheReport,
  currentStep,
  engine,
  generateSeed,
  interimReport,
  isAnalysing,
  progress,
  project,
  reportCache,
  requestedRuns,
  runJob,
  updateProject,
} from "../state/store.ts";
import { setInputs } from "./inputs.ts";
import { runExclusiveTask, runTask } from "./tasks.ts";

let shouldPanic = false;
let latestRunId = 0;

/** Makes the next run panic on a pool thread, to test recovery. */
export function forcePanicInNextRun(): void {
  shouldPanic = true;
}

async function runIfUncached(request: RunRequest): Promise<void> {
  const key = getRequestKey(request);
  if (!reportCache.value.has(key)) cacheReport(key, await runJob(request));
}

/** Runs each of `requestedRuns` that is not cached, displaying `provisionalReport` meanwhile. */
export async function runRequestedAnalyses(provisionalReport?: Report): Promise<void> {
  const runId = ++latestRunId;
  currentStep.value = "Results";
  isAnalysing.value = true;
  interimReport.value = provisionalReport;
  progress.value = { stage: "Starting" };
  try {
    if (shouldPanic) {
      shouldPanic = false;
      await engine.call((api) => api.forcePanic());
    }
    for (const { request } of requestedRuns.value) {
      await runIfUncached(request);
      interimReport.value = undefined;
    }
  } finally {
    if (runId === latestRunId) [isAnalysing.value, interimReport.value] = [false, undefined];
  }
}

export const startAnalyses = () => runExclusiveTask("Starting", () => runRequestedAnalyses());

/** Sets the project's seed, or draws a new one if `seed` is undefined. */
export function changeSeed(seed: number | undefined): void {
  if (seed !== undefined) {
    updateProject({ seed });
    return;
  }
  const previousSeed = project.value?.seed;
  runTask("Drawing a seed", async () => {
    const newSeed = await generateSeed();
    // A second draw during one job is queued behind it, and the user may enter a seed meanwhile.
    if (project.value?.seed === previousSeed) updateProject({ seed: newSeed });
  });
}

export const runChecks = (requests: RunRequest[]) =>
  runTask("Checking", async () => {
    for (const request of requests) await runIfUncached(request);
  });

/** `subsample.individuals` index the displayed individuals. Without `subsample`, analyses all. */
export const analyseSubsample = (subsample?: { name: string; individuals: number[] }) =>
  runExclusiveTask("Starting", async () => {
    const parentSubsample = project.value?.inputs.within;
    const within = subsample && {
      name: parentSubsample ? `${subsample.name} of ${parentSubsample.name}` : subsample.name,
      individuals: subsample.individuals.map(
        (individual) => parentSubsample?.individuals[individual] ?? individual,
      ),
    };
    updateProject({ views: {} });
    await setInputs({ within });
    await runRequestedAnalyses();
  });

export const findBaselineFile = ({ inputs: { files } }: Project) =>
  files.find(({ role }) => role === "baseline") ?? files.find(({ role }) => role === "sample");

/**
 * Moves `collections` to the reporting group `group`. A mixture's existing draws are re-aggregated
 * into a provisional report, which is displayed while the sampler runs again.
 */
export const regroupCollections = (collections: string[], group: string) =>
  runExclusiveTask("Regrouping", async () => {
    if (!project.value) return;
    const [{ request, report }] = requestedRuns.value;
    const edits = collections.map((population) => ({
      kind: "reporting-group" as const,
      population,
      value: group,
    }));
    const { files } = project.value.inputs;
    const baselineFile = findBaselineFile(project.value);
    await setInputs({
      files: files.map((file) =>
        file === baselineFile ? { ...file, edits: [...file.edits, ...edits] } : file,
      ),
    });
    if (report?.analysis !== "mixture") return runRequestedAnalyses();
    const { inputs } = requestedRuns.value[0].request;
    const result = await engine.call(async (api) => {
      const json = await api.regroupMixture(request, inputs);
      return json && parseJsonBlob<typeof report.result>(json);
    });
    await runRequestedAnalyses(result && { ...report, result });
  });
