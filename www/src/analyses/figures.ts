// Separate from the descriptors, so that Observable Plot is not bundled into the command line or
// the workers.

import type { Figure } from "../charts/figure.ts";
import type { View } from "../model/appearance.ts";
import type { Report } from "../model/report.ts";
import type { Analysis } from "../model/request.ts";
import { completeView } from "./results.ts";
import type { AnalysisFigures } from "./shared/analysis-figures.ts";

/** `tsc` cannot check a glob's type; tests/analyses/registry.test.ts does. */
export const FIGURES_BY_PATH = import.meta.glob<AnalysisFigures<Analysis>>("./*/figures.ts", {
  eager: true,
  import: "FIGURES",
});

export function createFigures(report: Report, view?: View): Figure[] {
  const figures = FIGURES_BY_PATH[`./${report.analysis}/figures.ts`];
  return figures.createFigures(report, completeView(report, view));
}
