import type { View } from "../../model/appearance.ts";
import type { FlockAtK } from "../../model/engine-types.ts";
import type { Report } from "../../model/report.ts";
import type { ViewChoice } from "../shared/descriptor.ts";

export const listFlockChoices = (report: Report<"flock">): ViewChoice[] => [
  {
    key: "k",
    label: "Clusters shown",
    options: report.result.byK.map(({ k }) => [`${k}`, `k = ${k}`]),
    defaultValue: `${getReportedFit(report).k}`,
  },
];

export const getSelectedFit = ({ result: { byK } }: Report<"flock">, view: View) =>
  byK.find(({ k }) => `${k}` === view.k) ?? byK[0];

/** The fit at the verdict's k or, if the verdict is undecided, the fit with the longest plateau. */
export function getReportedFit({ result: { verdict, byK } }: Report<"flock">): FlockAtK {
  const getLongestPlateau = ({ plateaus }: FlockAtK) => plateaus[0] ?? 0;
  const verdictFit = byK.find(({ k }) => verdict.kind !== "undecided" && k === verdict.k);
  return (
    verdictFit ??
    byK.reduce((best, fit) => (getLongestPlateau(fit) > getLongestPlateau(best) ? fit : best))
  );
}
