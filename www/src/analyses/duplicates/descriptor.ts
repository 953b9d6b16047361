import type { AnalysisDescriptor } from "../shared/descriptor.ts";
import { DUPLICATES_FIELDS } from "./fields.ts";
import { createDuplicatesTables } from "./tables.ts";
import { createDuplicatesHeadline, describeDuplicatesMethod } from "./text.ts";

export const duplicates: AnalysisDescriptor<"duplicates"> = {
  title: "Duplicates",
  purpose: "List pairs of individuals with nearly the same genotypes.",
  defaultScope: "sample",
  accepts: {},
  fields: DUPLICATES_FIELDS,
  createHeadline: createDuplicatesHeadline,
  createTables: createDuplicatesTables,
  createJsonFields: ({ result, subjects: { ids } }) => ({
    pairs: result.pairs.map((pair) => ({
      ...pair,
      firstId: ids[pair.first],
      secondId: ids[pair.second],
    })),
  }),
  describeMethod: describeDuplicatesMethod,
  references: [],
};
