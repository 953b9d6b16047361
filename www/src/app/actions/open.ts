// Opens examples, simulations, saved projects, links and stored work.
import { createFigures } from "../../analyses/figures.ts";
import { ANALYSIS_NAMES, getDescriptor } from "../../analyses/registry.ts";
import { createTables } from "../../analyses/results.ts";
import type { Recipe } from "../../model/engine-types.ts";
import { InputError, runWithFileName } from "../../model/errors.ts";
import type { Report } from "../../model/report.ts";
import { isProjectOrReport } from "../../project/file-signatures.ts";
import {
  createDamagedError,
  createProject,
  type Project,
  parseProject,
  type Question,
} from "../../project/project.ts";
import { loadWork } from "../../project/storage.ts";
import { parseReport } from "../../ui/report-json.ts";
import {
  cacheReport,
  currentReports,
  currentStep,
  engine,
  generateSeed,
  inputSummary,
  listMissingFiles,
  notice,
  requestedRuns,
} from "../state/store.ts";
import { downloadFile } from "./download.ts";
import { addDataFiles, replaceProject, setInputs, storeFile } from "./inputs.ts";
import { runRequestedAnalyses } from "./run.ts";
import { runExclusiveTask } from "./tasks.ts";

export const openFiles = (files: File[]) =>
  runExclusiveTask("Reading", async () => {
    const dataFiles: File[] = [];
    for (const file of files) {
      const header = new Uint8Array(await file.slice(0, 64).arrayBuffer());
      if (isProjectOrReport(header)) await runWithFileName(file.name, () => openSavedWork(file));
      else dataFiles.push(file);
    }
    if (dataFiles.length > 0) await addDataFiles(dataFiles);
  });

async function simulateInputs(recipe: Recipe, seed: number) {
  const { files, design } = await engine.call((api) => api.simulateFiles(recipe, seed));
  const storedFiles = [];
  for (const { blob, ...file } of files)
    storedFiles.push({ ...file, checksum: await storeFile(blob), options: {}, edits: [] });
  return { files: storedFiles, design };
}

/** Creates a project on simulated data. Its analyses use the simulation's seed. */
export async function simulateProject(
  simulation: NonNullable<Project["simulation"]>,
): Promise<Project> {
  const inputs = await simulateInputs(simulation.recipe, simulation.seed);
  const question = inputs.files.some(({ role }) => role === "baseline") ? "stocks" : "populations";
  return { ...createProject(inputs, simulation.seed), simulation, question };
}

export const openSimulation = (recipe: Recipe, seed?: number) =>
  runExclusiveTask("Simulating", async () => {
    replaceProject(await simulateProject({ recipe, seed: seed ?? (await generateSeed()) }));
    await setInputs({});
  });

export const openExample = (name: string, question?: Question) =>
  runExclusiveTask("Simulating", async () => {
    const { recipe, seed, title } = await engine.call((api) => api.findExample(name));
    const example = await simulateProject({ recipe, seed, title });
    await openProject({ ...example, question: question ?? example.question });
  });

export const openLink = (encodedProject: string) =>
  runExclusiveTask("Opening the link", () => openSavedWork(encodedProject));

export const openHostedProject = (url: string, checksum: string | null) =>
  runExclusiveTask("Downloading", async () => {
    if (!checksum) throw createDamagedError("it has no checksum");
    await openSavedWork(await downloadFile(url, checksum));
  });

/** Loads and validates all files first, so that an invalid bundle leaves the project open. */
async function openSavedWork(saved: Blob | string): Promise<void> {
  const { project, contents, reports } = await engine.call(async (api) => {
    const opened = await api.openSavedWork(saved);
    return { ...opened, reports: await Promise.all(opened.reports.map(parseReport)) };
  });
  for (const [checksum, blob] of contents) engine.contents.set(checksum, blob);
  const { simulation, hosted } = project;
  if (simulation && listMissingFiles(project).length > 0)
    await simulateInputs(simulation.recipe, simulation.seed);
  for (const { checksum } of listMissingFiles(project)) {
    if (hosted[checksum]) await downloadFile(hosted[checksum], checksum);
  }
  await openProject(project, reports);
}

export async function openProject(project: Project, savedReports: Report[] = []): Promise<void> {
  replaceProject(project);
  for (const { key, request } of requestedRuns.value) {
    const report = savedReports.find((report) => report?.analysis === request.job.analysis);
    if (report && isRenderable(report)) cacheReport(key, report);
  }
  if (!savedReports.every(isRenderable)) {
    notice.value = {
      kind: "info",
      text: "Some saved results could not be shown, so they were worked out again from the saved data and seed.",
    };
  }
  await setInputs({});
  if (inputSummary.value.study) await runRequestedAnalyses();
}

/** A saved report is untrusted, and may come from another release. */
function isRenderable(report: Report): boolean {
  try {
    const descriptor = getDescriptor(report);
    return [
      descriptor.createHeadline(report),
      descriptor.describeMethod(report),
      createTables(report),
      createFigures(report),
    ].every(Boolean);
  } catch {
    return false;
  }
}

export const openStoredWork = (id: string) =>
  runExclusiveTask("Opening your work", async () => {
    const work = await loadWork(id);
    if (!work)
      throw new InputError({
        found: "That work is no longer stored in this browser.",
        fix: "Open its files again.",
      });
    for (const [checksum, blob] of work.contents) engine.contents.set(checksum, blob);
    for (const [key, { json }] of work.storedResults) {
      const report = await engine.call(() => parseReport(json));
      if (isRenderable(report)) cacheReport(key, report);
    }
    replaceProject(parseProject(work.project, ANALYSIS_NAMES));
    work.resumeSaving();
    if (currentReports.value.length > 0) currentStep.value = "Results";
    await setInputs({});
    if (work.wasRunning && inputSummary.value.study) await runRequestedAnalyses();
  });
