import { createClusterNames } from "../../model/population-names.ts";
import type { AnalysisDescriptor } from "../shared/descriptor.ts";
import { listClusterChoices } from "./choices.ts";
import { CLUSTER_FIELDS } from "./fields.ts";
import { createQFiles } from "./q-files.ts";
import { createClusterTables } from "./tables.ts";
import { createClusterHeadline, describeClusterMethod } from "./text.ts";

export const cluster: AnalysisDescriptor<"cluster"> = {
  title: "Model evidence",
  purpose: "Find how many populations the evidence supports, and who belongs to which.",
  questionRanks: { populations: 0 },
  defaultScope: "sample",
  accepts: {},
  includesPca: true,
  fields: CLUSTER_FIELDS,
  getAssignment: ({ assignment }) => ({ assignment }),
  createHeadline: createClusterHeadline,
  listChoices: listClusterChoices,
  createTables: createClusterTables,
  listPopulations: ({ result }) => createClusterNames(result.byK.length),
  createFiles: createQFiles,
  describeMethod: describeClusterMethod,
  references: [],
};
