import type { AnalysisDescriptor } from "../shared/descriptor.ts";
import { EVALUATE_FIELDS } from "./fields.ts";
import { createEvaluateTables } from "./tables.ts";
import { createEvaluateHeadline, describeEvaluateMethod, EVALUATE_REFERENCES } from "./text.ts";

export const evaluate: AnalysisDescriptor<"evaluate"> = {
  title: "Baseline tests",
  purpose:
    "Test whether a baseline can tell its reporting groups apart, on simulated and held-out mixtures.",
  questionRanks: { baseline: 0 },
  defaultScope: "baseline",
  accepts: { groups: true },
  fields: EVALUATE_FIELDS,
  createHeadline: createEvaluateHeadline,
  listChoices: ({ result: { groups } }) => [
    {
      key: "group",
      label: "Group in detail",
      options: groups.map(({ name }) => [name, name]),
      defaultValue: (groups.find(({ verdict }) => verdict === "fails") ?? groups[0]).name,
    },
  ],
  createTables: createEvaluateTables,
  listPopulations: ({ result }) => result.groups.map(({ name }) => name),
  describeMethod: describeEvaluateMethod,
  references: EVALUATE_REFERENCES,
};
