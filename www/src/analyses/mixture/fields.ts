import type { AnalysisField } from "../shared/descriptor.ts";

export const MIXTURE_FIELDS: AnalysisField<"mixture">[] = [
  {
    key: "closed",
    label: "No unknown stocks",
    type: "switch",
    help: "Force every fish into the baseline, as rubias does.",
  },
  {
    key: "conditional",
    label: "Fixed baseline",
    type: "switch",
    help: "The baseline's allele frequencies do not learn from the catch.",
  },
  {
    key: "biasCorrect",
    label: "Bootstrap correction",
    type: "switch",
    help: "Also give each group's mean corrected for uneven numbers of collections.",
  },
  {
    key: "prior",
    label: "Prior flat over",
    type: "choice",
    choices: { groups: "Reporting groups", collections: "Collections" },
    help: "What is equally likely before the catch is seen.",
  },
  {
    key: "priorWeights",
    label: "Given prior",
    type: "weights",
    emptyDescription: "none",
    help: "Weights in fish for named groups or collections, such as North=0.6,South=0.4.",
  },
  {
    key: "rolling",
    label: "Roll the prior forward",
    type: "switch",
    help: "Centre each stratum's prior on the estimate of the stratum before.",
  },
  {
    key: "rollingFloor",
    label: "Rolling floor",
    type: "number",
    help: "A group's share is raised to this before it is rolled forward.",
  },
  {
    key: "rollingWeight",
    label: "Rolling weight",
    type: "number",
    help: "What a rolled prior weighs, in fish.",
  },
  {
    key: "harvests",
    label: "Harvests",
    type: "harvests",
    emptyDescription: "none",
    help: "Fish harvested in each stratum, with any CV after a colon, such as June=12000,July=8000:0.1.",
  },
  {
    key: "level",
    label: "Interval level",
    type: "number",
    help: "The probability in each interval.",
  },
  {
    key: "chains",
    label: "Chains",
    type: "count",
    help: "Independent samplers, from scattered starts.",
  },
  {
    key: "sweeps",
    label: "Sweeps",
    type: "count",
    emptyDescription: "until converged",
    help: "Of each chain, burn-in included.",
  },
  {
    key: "maxSweeps",
    label: "Most sweeps",
    type: "count",
    help: "The cap on a chain that runs until converged.",
  },
  {
    key: "bootstrapReplicates",
    label: "Bootstrap replicates",
    type: "count",
    help: "Simulated catches behind the correction.",
  },
];
