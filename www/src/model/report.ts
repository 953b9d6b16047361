import type { Agreement, Grouping, Outcome, Pca } from "./engine-types.ts";
import type { FilterChoices, Inputs } from "./inputs.ts";
import type { Analysis, DataScope, Settings } from "./request.ts";

export type AnalysisResult<A extends Analysis> = Extract<Outcome, { analysis: A }>["result"];

/** The individuals and loci of a result, in file order. */
export interface Subjects {
  ids: string[];
  populations: Grouping | null;
  units: Grouping | null;
  loci: string[];
  baselineIndividuals: number | null;
}

/** One individual or locus that a quality filter removed. */
export interface LedgerEntry {
  set: "sample" | "baseline" | "catch";
  what: "individual" | "locus";
  name: string;
  filter: keyof FilterChoices;
  reason: string;
}

/** A result's cluster for each individual, in the form that is compared with the truth. */
export interface Assignment {
  assignment: (number | null)[];
  /** Unset if the clusters are only numbered. */
  clusters?: string[];
  /** The number of leading clusters that are baseline stocks. */
  stockCount?: number;
}

/** An assignment cross-tabulated with each individual's true population. */
export interface TruthComparison extends Agreement, Pick<Assignment, "clusters"> {
  populations: string[];
}

/** The part of an analysis's descriptor from which the engine builds a report. */
export interface ReportOptions<A extends Analysis> {
  defaultScope: DataScope;
  /** Adds a PCA of the sample to the report. */
  includesPca?: boolean;
  getAssignment?(result: AnalysisResult<A>, individualCount: number): Assignment;
}

interface ReportContext {
  subjects: Subjects;
  truth?: TruthComparison;
  pca?: Pca;
  ledger: LedgerEntry[];
  warnings: string[];
  version: string;
  seed: number;
  inputs: Inputs;
  timing: { threads: number; engineSeconds: number };
}

/** A result with everything needed to display it and to reproduce it. */
export type Report<A extends Analysis = Analysis> = {
  [Name in A]: ReportContext & {
    analysis: Name;
    settings: Required<Settings<Name>>;
    result: AnalysisResult<Name>;
  };
}[A];

export function getProvenance(run: {
  version: string;
  seed: number | null;
  settings: object;
  inputs: Inputs;
}) {
  const { files, ...choices } = run.inputs;
  return {
    version: run.version,
    seed: run.seed,
    settings: run.settings,
    inputs: files,
    ...choices,
  };
}
