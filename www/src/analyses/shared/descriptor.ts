import type { View } from "../../model/appearance.ts";
import type { Field } from "../../model/fields.ts";
import type { Report, ReportOptions } from "../../model/report.ts";
import type { Analysis, Settings } from "../../model/request.ts";
import type { ResultTable } from "../../model/result-table.ts";
import type { Question } from "../../project/project.ts";

export interface Headline {
  /** The main result, in one sentence. */
  sentence: string;
  /** The evidence for `sentence`. */
  support: string[];
  /** Warnings about the reliability of `sentence`. */
  cautions: string[];
}

/** A drop-down list that sets one entry of a `View`. */
export interface ViewChoice {
  key: string;
  label: string;
  options: [value: string, label: string][];
  defaultValue: string;
}

export type AnalysisField<A extends Analysis> = Field<keyof Settings<A> & string>;

/** The optional inputs that an analysis's command has flags for. */
export interface AcceptedInputs {
  baseline?: boolean;
  /** Reporting groups of the baseline's collections. */
  groups?: boolean;
  /** Sampling units, whose members share one origin. */
  units?: boolean;
  strata?: boolean;
}

/**
 * The settings, text and tables of one analysis. Its figures are in `NAME/figures.ts`, which a
 * descriptor must not import. The command line evaluates every descriptor at start-up, so these
 * modules do no computation at import time.
 */
export interface AnalysisDescriptor<A extends Analysis> extends ReportOptions<A> {
  title: string;
  /** A one-line description. */
  purpose: string;
  /** Why its result may differ from that of a question's primary analysis. */
  differenceNote?: string;
  /**
   * Its rank among the analyses of each question that it answers. Rank 0 is the primary analysis;
   * the others are optional, and are shown in ascending rank.
   */
  questionRanks?: Partial<Record<Question, number>>;
  accepts: AcceptedInputs;
  fields: AnalysisField<A>[];
  createHeadline(report: Report<A>): Headline;
  listChoices?(report: Report<A>): ViewChoice[];
  createTables(report: Report<A>, view: View): ResultTable[];
  /** The names of the populations in the result, in the order in which colours are assigned. */
  listPopulations?(report: Report<A>): string[];
  /** Fields that extend or replace those of the result JSON, such as individuals' ids. */
  createJsonFields?(report: Report<A>): object;
  /** The lines of output files in other programs' formats, by file name. */
  createFiles?(report: Report<A>): Record<string, Iterable<string>>;
  /** A methods paragraph that states the settings used. */
  describeMethod(report: Report<A>): string;
  references: string[];
}
