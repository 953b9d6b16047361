import type { AnalysisFigures } from "../shared/analysis-figures.ts";

export const FIGURES: AnalysisFigures<"duplicates"> = {
  analysis: "duplicates",
  createFigures: () => [],
};
