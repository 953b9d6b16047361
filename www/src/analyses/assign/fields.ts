import type { AnalysisField } from "../shared/descriptor.ts";

export const ASSIGN_FIELDS: AnalysisField<"assign">[] = [
  {
    key: "minPrecision",
    label: "Least precision",
    type: "number",
    help: "What each group's suggested cut-off must reach.",
  },
  {
    key: "minOwnProbability",
    label: "Mislabelled below",
    type: "number",
    help: "List a fish whose own group is less probable than this.",
  },
  {
    key: "minZ",
    label: "Stranger below z",
    type: "number",
    help: "List a fish that scores lower even in its best collection.",
  },
];
