// The page's only store. Reports are cached by request key, so a displayed report always matches
// the current inputs and settings, and undoing a change restores the earlier reports.
import { computed, signal } from "@preact/signals";
import { createRequests, QUESTIONS } from "../../analyses/questions.ts";
import type { DatasetSummary, FileSummary } from "../../engine/describe-files.ts";
import type { StudySummary } from "../../engine/session.ts";
import type { Example } from "../../model/engine-types.ts";
import type { UserError } from "../../model/errors.ts";
import type { InputFile, Inputs } from "../../model/inputs.ts";
import type { Report } from "../../model/report.ts";
import {
  type Analysis,
  type DefaultSettings,
  getRequestKey,
  type RunRequest,
} from "../../model/request.ts";
import type { Project, Question } from "../../project/project.ts";
import { parseReport } from "../../ui/report-json.ts";
import { EngineClient } from "../../workers/client.ts";

export const STEPS = ["Data", "Check", "Analyse", "Results"] as const;
export type Step = (typeof STEPS)[number];

export interface Notice {
  kind: UserError["kind"] | "bug" | "info";
  text: string;
}

/** A file that could not be read. It stays outside the project until a retry succeeds. */
export interface RejectedFile extends Omit<InputFile, "role"> {
  role?: InputFile["role"];
  error: UserError;
}

export interface InputSummary {
  /** The summarised inputs. They differ from the project's if reading was cancelled. */
  inputs?: Inputs;
  files: Map<string, FileSummary>;
  datasets: Map<string, DatasetSummary>;
  study?: StudySummary;
  /** Why the files cannot be analysed together. */
  error?: UserError;
}

export const project = signal<Project | undefined>(undefined);
export const currentStep = signal<Step>("Data");
export const inputSummary = signal<InputSummary>({ files: new Map(), datasets: new Map() });
export const rejectedFiles = signal<RejectedFile[]>([]);
export const notice = signal<Notice | undefined>(undefined);
export const storageWarning = signal<string | undefined>(undefined);
export const catalogue = signal<{ defaults: DefaultSettings; examples: Example[] } | undefined>(
  undefined,
);
export const selectedIndividuals = signal<ReadonlySet<number>>(new Set());

export const activeTaskCount = signal(0);
/** The latest progress event of any active task. */
export const progress = signal<{ stage: string; fraction?: number }>({ stage: "" });
export const isAnalysing = signal(false);

const MAX_CACHED_REPORTS = 16;
export const reportCache = signal<ReadonlyMap<string, Report>>(new Map());
/** A partial or provisional report, displayed until the final one arrives. */
export const interimReport = signal<Report | undefined>(undefined);

export const engine = new EngineClient(async (event) => {
  if (event.kind === "progress") progress.value = event;
  else {
    const runsAtEvent = requestedRuns.value;
    const report = await parseReport(event.reportJson);
    // The run may have ended, or the request changed, during parsing.

    if (isAnalysing.value && requestedRuns.value === runsAtEvent) interimReport.value = report;
  }
});

/** Parses the report inside `engine.call`, so that a cancel during parsing rejects the call. */
export const runJob = <A extends Analysis = Analysis>(request: RunRequest) =>
  engine.call(async (api) => parseReport<Report<A>>(await api.runJob(request)));

export const generateSeed = () => engine.generateSeed();

export function cacheReport(key: string, report: Report): void {
  reportCache.value = new Map([
    ...[...reportCache.value].slice(1 - MAX_CACHED_REPORTS),
    [key, report],
  ]);
}

/** The requests of the project's question, each with its cached report if there is one. */
export const requestedRuns = computed(() =>
  (project.value ? createRequests(project.value) : []).map((request) => {
    const key = getRequestKey(request);
    return { request, key, report: reportCache.value.get(key) };
  }),
);

export const currentReports = computed(() =>
  requestedRuns.value.flatMap(({ report }) => report ?? []),
);

/** Lists the project's files whose contents are not loaded. */
export const listMissingFiles = ({ inputs }: Project) =>
  inputs.files.filter(({ checksum }) => !engine.contents.has(checksum));

export function isQuestionAvailable(question: Question): boolean {
  const { study } = inputSummary.value;
  const dataByScope = {
    sample: study,
    pair: study?.baseline,
    baseline: (study?.baseline ?? study?.sample)?.populations,
  };
  return !!dataByScope[QUESTIONS[question].dataScope];
}

export const pageStatus = computed(() => {
  if (activeTaskCount.value > 0) return "running";
  const hasFailed = notice.value && notice.value.kind !== "info";
  if (
    hasFailed ||
    (rejectedFiles.value.length > 0 && currentStep.value === "Data") ||
    inputSummary.value.error
  )
    return "failed";
  if (!project.value) return "empty";
  return requestedRuns.value.every(({ report }) => report) ? "done" : "ready";
});

export function updateProject(changes: Partial<Project>): void {
  if (project.value) project.value = { ...project.value, ...changes };
}
