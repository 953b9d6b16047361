import { formatCount, formatPValue } from "../../model/number-format.ts";
import type { Report } from "../../model/report.ts";
import type { Headline } from "../shared/descriptor.ts";
import { getReportedFit } from "./choices.ts";

export function createFlockHeadline(report: Report<"flock">): Headline {
  const { verdict, stop, longPlateau, byK } = report.result;
  const { k, plateaus, allocation } = getReportedFit(report);
  const agreeingRuns = `${plateaus[0]} of ${report.settings.runs} runs`;
  const test = allocation?.sites?.test;
  const support = [
    {
      singlePlateau: `At k = ${k}, ${agreeingRuns} ended in the same partition, and no other partition came up twice.`,
      noPlateaus: "Four successive values of k gave no plateau, which ended the search.",
      highestK: `The search ended at k = ${byK.at(-1)?.k} without meeting either stopping rule.`,
      fixedK:
        plateaus.length > 0
          ? `${agreeingRuns} ended in the same partition.`
          : "No two runs ended in the same partition.",
    }[stop],
  ];
  const cautions: string[] = [];
  let sentence: string;
  if (verdict.kind === "exactly") {
    sentence = `FLOCK finds exactly ${verdict.k} populations.`;
    cautions.push(
      "FLOCK stops at the first clear split, so each cluster may hold further populations.",
    );
  } else if (verdict.kind === "atLeast") {
    sentence = `FLOCK finds at least ${verdict.k} populations.`;
    support.push(`The highest k with a long plateau is ${k}, where ${agreeingRuns} agreed.`);
    if (k === 2)
      cautions.push(
        "In small samples FLOCK often reports “at least 2” where there is one population.",
      );
  } else if (stop === "fixedK") {
    sentence = allocation
      ? `FLOCK sorted the sample into the ${k} clusters asked for; one k alone gives no estimate of K.`
      : `FLOCK could not keep ${k} clusters filled: every run was aborted.`;
  } else {
    sentence = "FLOCK is undecided on the number of populations.";
    support.push(
      `No plateau reached ${longPlateau} runs. There may be one population, or too little information.`,
    );
  }
  if (test) {
    support.push(
      `Test of whether clusters at k = ${k} are independent of sampling site: χ² = ${test.statistic.toFixed(1)}, ` +
        `${test.degreesOfFreedom} df, P ${test.pValue < 1e-300 ? "" : "= "}${formatPValue(test.pValue)}` +
        `${test.isSparse ? " (rough, since many expected counts are under 5)" : ""}.`,
    );
  }
  return { sentence, support, cautions };
}

export const describeFlockMethod = ({ settings, subjects, result }: Report<"flock">) =>
  `${formatCount(subjects.ids.length, "individual")} typed at ${formatCount(subjects.loci.length, "locus", "loci")} were clustered by ` +
  `iterated reallocation (FLOCK; Duchesne and Turgeon 2012), with ${formatCount(settings.runs, "run")} of up to ` +
  `${formatCount(settings.iterations, "iteration")} for each k, withdrawing ` +
  `${settings.withdrawal === "genotype" ? "each genotype" : "one gene copy at a time"} from its own cluster. ` +
  `Runs ending in identical partitions formed a plateau, and plateaus of ${result.longPlateau} or more runs counted ` +
  "towards the estimate of K. Runs in which a cluster fell below two members were set aside.";

export const FLOCK_REFERENCES = [
  "Duchesne P, Turgeon J (2012). FLOCK provides reliable solutions to the “number of populations” problem. Journal of Heredity.",
];
