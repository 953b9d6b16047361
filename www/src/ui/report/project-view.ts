// Applies a project's display settings to a report, for the screen and for saved reports.

import { getDescriptor } from "../../analyses/registry.ts";
import { createTables, TRUTH_TABLE_NAME } from "../../analyses/results.ts";
import { createPopulationStyle, type PopulationStyle } from "../../charts/population-style.ts";
import type { Report } from "../../model/report.ts";
import type { Project } from "../../project/project.ts";

export const listPopulations = (report: Report) =>
  getDescriptor(report).listPopulations?.(report) ?? [];

/** Colours the populations of `precedingReports` first, so that all methods share colours. */
export const createReportStyle = (
  report: Report,
  { appearance }: Project,
  precedingReports: Report[],
): PopulationStyle =>
  createPopulationStyle(
    appearance,
    [...precedingReports, report].flatMap(listPopulations),
    report.analysis,
  );

export const createVisibleTables = (report: Report, { views, hideTruth }: Project) =>
  createTables(report, views[report.analysis]).filter(
    ({ name }) => !(hideTruth && name === TRUTH_TABLE_NAME),
  );
