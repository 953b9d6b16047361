// Adds input files, and changes their read options and roles.
import { batch } from "@preact/signals";
import { InputError, UserError } from "../../model/errors.ts";
import type { InputFile, Inputs } from "../../model/inputs.ts";
import { createProject, type Project, type Question } from "../../project/project.ts";
import { beginNewWork } from "../../project/storage.ts";
import {
  catalogue,
  currentStep,
  engine,
  generateSeed,
  type InputSummary,
  inputSummary,
  listMissingFiles,
  project,
  type RejectedFile,
  rejectedFiles,
  selectedIndividuals,
  updateProject,
} from "../state/store.ts";
import { catchUserError, runExclusiveTask } from "./tasks.ts";

const MAX_FILE_BYTES = 2e9;

/** An input file whose `role` may be undecided. */
type CandidateFile = Omit<RejectedFile, "error">;

/** The previous project remains in the browser's storage. */
export function replaceProject(newProject: Project | undefined): void {
  beginNewWork();
  batch(() => {
    project.value = newProject;
    inputSummary.value = { files: new Map(), datasets: new Map() };
    rejectedFiles.value = [];
    selectedIndividuals.value = new Set();
    currentStep.value = "Data";
  });
}

/** Adds a copy of `file` to `engine.contents`, and returns its checksum. */
export async function storeFile(file: Blob): Promise<string> {
  const { checksum, blob } = await engine.call((api) => api.hashAndCopyFile(file));
  engine.contents.set(checksum, blob);
  return checksum;
}

export async function addDataFiles(files: File[]): Promise<void> {
  const candidates: CandidateFile[] = [];
  for (const file of files) {
    if (file.size > MAX_FILE_BYTES) {
      throw new InputError({
        file: file.name,
        found: "This is past the page's limit of 2 GB.",
        fix: "Compress it with gzip, or use the command line.",
      });
    }
    candidates.push({ name: file.name, checksum: await storeFile(file), options: {}, edits: [] });
  }
  await addReadableFiles(candidates);
}

/** Reads a rejected file again, with other options or in another role. */
export const retryRejectedFile = ({ error: _, ...file }: RejectedFile) =>
  runExclusiveTask("Reading", () => addReadableFiles([file]));

export function removeRejectedFile({ checksum }: Pick<RejectedFile, "checksum">): void {
  rejectedFiles.value = rejectedFiles.value.filter((file) => file.checksum !== checksum);
}

/** Adds each of `candidates` to the project if it can be read, and otherwise to `rejectedFiles`. */
async function addReadableFiles(candidates: CandidateFile[]): Promise<void> {
  const isSimulated = project.value?.simulation;
  let files = project.value?.inputs.files ?? [];
  const readableFiles: CandidateFile[] = [];
  for (const file of candidates) {
    if ([...files, ...readableFiles].some(({ checksum }) => checksum === file.checksum)) continue;
    const summary = await catchUserError(engine.call((api) => api.session.describeFile(file)));
    removeRejectedFile(file);
    if (summary instanceof UserError)
      rejectedFiles.value = [...rejectedFiles.value, { ...file, error: summary }];
    else readableFiles.push({ ...file, role: file.role ?? summary.role });
  }
  // Real genotypes are not mixed with simulated ones.
  if (
    readableFiles.length > 0 &&
    (!project.value || (isSimulated && readableFiles.some(({ role }) => role !== "labels")))
  ) {
    const seed = await generateSeed();
    const previousRejectedFiles = rejectedFiles.value;
    replaceProject(createProject({}, seed));
    rejectedFiles.value = previousRejectedFiles;
    files = [];
  }
  if (!project.value) return;
  currentStep.value = "Data";
  const previousQuestion = getDefaultQuestion();
  await setInputs(
    readableFiles.length > 0 ? { files: assignRoles([...files, ...readableFiles]) } : {},
  );
  if (getDefaultQuestion() !== previousQuestion) updateProject({ question: getDefaultQuestion() });
}

function getDefaultQuestion(): Question {
  if (inputSummary.value.study?.baseline) return "stocks";
  const roles = project.value?.inputs.files.map(({ role }) => role) ?? [];
  return inputSummary.value.study && !roles.includes("sample") ? "baseline" : "populations";
}

/** If no file has the role "baseline", one is chosen by its name, or else the largest. */
function assignRoles(files: CandidateFile[]): InputFile[] {
  const getSize = ({ checksum }: { checksum: string }) => engine.contents.get(checksum)?.size ?? 0;
  const genotypeFiles = files.filter(({ role }) => role !== "labels");
  const needsBaseline =
    genotypeFiles.length > 1 &&
    genotypeFiles.some(({ role }) => !role) &&
    genotypeFiles.every(({ role }) => role !== "baseline");
  const candidates = needsBaseline
    ? genotypeFiles.filter(({ name }) => !/mix|catch/i.test(name))
    : [];
  const baseline =
    candidates.find(({ name }) => /base|ref/i.test(name)) ??
    candidates.toSorted((a, b) => getSize(b) - getSize(a))[0];
  return files.map((file) => ({
    ...file,
    role: file === baseline ? "baseline" : (file.role ?? "sample"),
  }));
}

export const changeInputs = (changes: Partial<Inputs>) =>
  runExclusiveTask("Reading", () => setInputs(changes));

export function changeFile({ checksum }: InputFile, changes: Partial<InputFile>) {
  const files = project.value?.inputs.files ?? [];
  return changeInputs({
    files: files.map((file) => (file.checksum === checksum ? { ...file, ...changes } : file)),
  });
}

export function removeFile({ checksum }: InputFile): void {
  const files = project.value?.inputs.files.filter((file) => file.checksum !== checksum) ?? [];
  if (files.length > 0) changeInputs({ files });
  else runExclusiveTask("", async () => replaceProject(undefined));
}

export async function loadCatalogue(): Promise<void> {
  catalogue.value ??= await engine.call((api) => api.getCatalogue());
}

export async function setInputs(changes: Partial<Inputs>): Promise<void> {
  if (!project.value) return;
  if (Object.keys(changes).length > 0) {
    // `within` holds indexes of individuals, which any other change to the inputs may invalidate.
    updateProject({ inputs: { ...project.value.inputs, within: undefined, ...changes } });
    selectedIndividuals.value = new Set();
  }
  if (listMissingFiles(project.value).length === 0)
    inputSummary.value = await describeInputs(project.value.inputs);
  // Retries the load if the engine failed to start with the page.
  await loadCatalogue();
}

async function describeInputs(inputs: Inputs): Promise<InputSummary> {
  const summary: InputSummary = { inputs, files: new Map(), datasets: new Map() };
  const call = engine.call(async ({ session }) => {
    for (const file of inputs.files)
      summary.files.set(file.checksum, await session.describeFile(file));
    summary.datasets = await session.describeDatasets(inputs);
    summary.study = await session.describeStudy({ ...inputs, within: undefined });
  });
  const error = (await catchUserError(call)) || undefined;
  return { ...summary, error };
}
