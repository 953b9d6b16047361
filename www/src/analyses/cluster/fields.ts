import type { AnalysisField } from "../shared/descriptor.ts";

export const CLUSTER_FIELDS: AnalysisField<"cluster">[] = [
  {
    key: "minK",
    label: "Go up to at least K",
    type: "count",
    help: "Fit every K up to this one, even if the evidence stops rising sooner.",
  },
  {
    key: "maxK",
    label: "Highest K",
    type: "count",
    help: "Stop here even if the evidence is still rising.",
  },
  {
    key: "ancestry",
    label: "Ancestry proportions",
    type: "switch",
    help: "Also fit the admixture model at each K.",
  },
];
