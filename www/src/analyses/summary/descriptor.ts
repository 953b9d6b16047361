import type { AnalysisDescriptor } from "../shared/descriptor.ts";
import { SUMMARY_FIELDS } from "./fields.ts";
import { createSummaryTables } from "./tables.ts";
import { createSummaryHeadline, describeSummaryMethod, SUMMARY_REFERENCES } from "./text.ts";

export const summary: AnalysisDescriptor<"summary"> = {
  title: "Quality and diversity",
  purpose:
    "Check call rates, diversity, Hardy-Weinberg proportions and differences between populations.",
  defaultScope: "sample",
  accepts: {},
  fields: SUMMARY_FIELDS,
  createHeadline: createSummaryHeadline,
  createTables: createSummaryTables,
  listPopulations: ({ subjects }) => subjects.populations?.names ?? [],
  describeMethod: describeSummaryMethod,
  references: SUMMARY_REFERENCES,
};
