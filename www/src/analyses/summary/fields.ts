import type { AnalysisField } from "../shared/descriptor.ts";

export const SUMMARY_FIELDS: AnalysisField<"summary">[] = [
  {
    key: "rarefyTo",
    label: "Rarefy to",
    type: "count",
    emptyDescription: "half the smallest population",
    help: "The number of individuals to which allelic richness refers.",
  },
  {
    key: "falseDiscoveryRate",
    label: "False discovery rate",
    type: "number",
    help: "The share of significant Hardy-Weinberg tests that may be false.",
  },
];
