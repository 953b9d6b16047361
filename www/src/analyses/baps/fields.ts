import type { AnalysisField } from "../shared/descriptor.ts";

export const BAPS_FIELDS: AnalysisField<"baps">[] = [
  {
    key: "maxK",
    label: "Upper bound K",
    type: "counts",
    emptyDescription: "raised as needed",
    help: "The most sources, baseline stocks included. Given several, such as 10,15,20, runs take them in turn.",
  },
  {
    key: "runs",
    label: "Runs",
    type: "count",
    emptyDescription: "12, or 4 for large data",
    help: "Independent searches; the best is kept.",
  },
  {
    key: "search",
    label: "Search",
    type: "choice",
    choices: { thorough: "Thorough", paper: "The paper's operations alone" },
    help: "The thorough search adds starts from FLOCK, simulated annealing and perturbations, and finds higher scores.",
  },
  {
    key: "compare",
    label: "Compare without the baseline",
    type: "switch",
    help: "A like stock in the baseline can mask an unsampled one.",
  },
  {
    key: "level",
    label: "Interval level",
    type: "number",
    help: "The probability in each proportion's interval.",
  },
];
