import type { AnalysisField } from "../shared/descriptor.ts";

export const DUPLICATES_FIELDS: AnalysisField<"duplicates">[] = [
  {
    key: "minShared",
    label: "Least loci shared",
    type: "number",
    help: "The least share of loci typed in both individuals.",
  },
  {
    key: "minMatch",
    label: "Least match",
    type: "number",
    help: "The least share of those loci with the same genotype.",
  },
];
