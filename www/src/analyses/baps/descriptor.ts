import type { AnalysisDescriptor } from "../shared/descriptor.ts";
import { BAPS_FIELDS } from "./fields.ts";
import { sortByCount } from "./sources.ts";
import { createBapsTables } from "./tables.ts";
import { BAPS_REFERENCES, createBapsHeadline, describeBapsMethod } from "./text.ts";

export const baps: AnalysisDescriptor<"baps"> = {
  title: "BAPS",
  purpose:
    "Find the best partition of a sample, with a full baseline, a partial one or none, as published.",
  differenceNote:
    "The published method. It keeps one best partition, not a sum over all of them, so it can carve clusters out of noise or merge close stocks.",
  questionRanks: { populations: 2, stocks: 1 },
  defaultScope: "pair if possible",
  accepts: { baseline: true, groups: true, units: true },
  fields: BAPS_FIELDS,
  getAssignment: ({ assignment, sources }) => ({
    assignment,
    clusters: sources.map(({ name }) => name),
    stockCount: sources.filter((source) => source.inBaseline).length,
  }),
  createHeadline: createBapsHeadline,
  createTables: createBapsTables,
  listPopulations: ({ result }) => sortByCount(result.groups).map(({ name }) => name),
  describeMethod: describeBapsMethod,
  references: BAPS_REFERENCES,
};
