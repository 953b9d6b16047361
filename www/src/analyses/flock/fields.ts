import type { AnalysisField } from "../shared/descriptor.ts";

export const FLOCK_FIELDS: AnalysisField<"flock">[] = [
  {
    key: "k",
    label: "One k only",
    type: "count",
    emptyDescription: "all, from 2 up",
    help: "Cluster into this many groups, without estimating K.",
  },
  {
    key: "maxK",
    label: "Highest k",
    type: "count",
    help: "Stop here if neither stopping rule is met.",
  },
  {
    key: "runs",
    label: "Runs for each k",
    type: "count",
    help: "Independent random starts. The paper's rules were made for 50.",
  },
  {
    key: "iterations",
    label: "Iterations",
    type: "count",
    help: "The most reallocations in one run.",
  },
  {
    key: "withdrawal",
    label: "Leave out",
    type: "choice",
    choices: {
      genotype: "The genotype, as published",
      geneCopy: "One gene copy, as the FLOCK program does",
    },
    help: "What leaves an individual's own cluster before it is scored there.",
  },
  {
    key: "minLlod",
    label: "Least LLOD",
    type: "number",
    help: "Individuals with a lower LLOD are left unallocated.",
  },
];
