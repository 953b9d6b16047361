import type { Figure } from "../../charts/figure.ts";
import type { View } from "../../model/appearance.ts";
import type { Report } from "../../model/report.ts";
import type { Analysis } from "../../model/request.ts";

/** The type of `FIGURES`, which each `analyses/NAME/figures.ts` exports. */
export interface AnalysisFigures<A extends Analysis> {
  /** Must equal the directory's name. It makes `A` checkable at run time. */
  analysis: A;
  // A property, because `tsc` checks the parameters of a method bivariantly.
  createFigures: (report: Report<A>, view: View) => Figure[];
}
