import { createClusterNames } from "../../model/population-names.ts";
import type { AnalysisDescriptor } from "../shared/descriptor.ts";
import { listFlockChoices } from "./choices.ts";
import { FLOCK_FIELDS } from "./fields.ts";
import { createFlockTables } from "./tables.ts";
import { createFlockHeadline, describeFlockMethod, FLOCK_REFERENCES } from "./text.ts";

export const flock: AnalysisDescriptor<"flock"> = {
  title: "FLOCK",
  purpose: "Cluster by iterated reallocation, and estimate K by plateau analysis, as published.",
  differenceNote:
    "The published method. It asks when repeated runs agree, so it stops at the top split of nested populations, and can never say “one”.",
  questionRanks: { populations: 1 },
  defaultScope: "sample",
  accepts: {},
  fields: FLOCK_FIELDS,
  getAssignment({ verdict, byK }) {
    const atK = byK.find(({ k }) => verdict.kind !== "undecided" && k === verdict.k);
    return { assignment: (atK ?? byK[0]).assignment };
  },
  createHeadline: createFlockHeadline,
  listChoices: listFlockChoices,
  createTables: createFlockTables,
  listPopulations: ({ result }) => createClusterNames(result.byK.at(-1)?.k ?? 0),
  describeMethod: describeFlockMethod,
  references: FLOCK_REFERENCES,
};
