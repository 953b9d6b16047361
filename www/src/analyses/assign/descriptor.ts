import type { AnalysisDescriptor } from "../shared/descriptor.ts";
import { ASSIGN_FIELDS } from "./fields.ts";
import { createAssignTables } from "./tables.ts";
import { createAssignHeadline, describeAssignMethod } from "./text.ts";

export const assign: AnalysisDescriptor<"assign"> = {
  title: "Self-assignment",
  purpose:
    "Assign each baseline fish with itself left out, to see how well single fish can be placed.",
  differenceNote:
    "Single fish are harder to place than the shares of a whole catch are to estimate, so this rate is the lower one.",
  questionRanks: { baseline: 1 },
  defaultScope: "baseline",
  accepts: { groups: true },
  fields: ASSIGN_FIELDS,
  createHeadline: createAssignHeadline,
  listChoices: ({ result: { groups, byGroup } }) => [
    {
      key: "group",
      label: "Cut-offs for",
      options: groups.map((name) => [name, name]),
      defaultValue: groups[byGroup.recall.indexOf(Math.min(...byGroup.recall))],
    },
  ],
  createTables: createAssignTables,
  listPopulations: ({ result }) => result.groups,
  createJsonFields: ({ result, subjects }) => ({
    individuals: result.individuals.map((fish, i) => ({ id: subjects.ids[i], ...fish })),
  }),
  describeMethod: describeAssignMethod,
  references: [],
};
