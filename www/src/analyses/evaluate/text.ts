import { formatCount, formatList, formatPercent } from "../../model/number-format.ts";
import type { Report } from "../../model/report.ts";
import { formatTruncatedList } from "../../model/text-format.ts";
import type { Headline } from "../shared/descriptor.ts";

export function createEvaluateHeadline({ result, settings }: Report<"evaluate">): Headline {
  const { groups, merges, mixtures, unknown, minCorrect } = result;
  const listGroupsWithVerdict = (verdict: string) =>
    groups.filter((group) => group.verdict === verdict).map(({ name }) => name);
  const [passing, failing, borderline, undersampled] = [
    "passes",
    "fails",
    "borderline",
    "tooFewFish",
  ].map(listGroupsWithVerdict);
  const thresholdPhrase = `the ${formatPercent(minCorrect, 0)} line`;
  const sentence =
    listGroupsWithVerdict("untested").length > 0
      ? `Single fish go to their own group ${formatPercent(result.selfAssignment.accuracy, 0)} of the time.`
      : passing.length === groups.length
        ? `All ${groups.length} reporting groups pass ${thresholdPhrase}.`
        : `${passing.length} of ${formatCount(groups.length, "reporting group")} ${passing.length === 1 ? "passes" : "pass"} ${thresholdPhrase}.`;
  const undetectedCount = groups.filter(
    (_, g) => unknown?.groups[g] && !unknown.groups[g].isNoticed,
  ).length;
  const support = [
    ...merges.map(
      (merge) =>
        `Merging ${formatList(merge.groups.map((g) => groups[g].name))} would give ${formatPercent(merge.correct, 0)}.`,
    ),
    mixtures &&
      `In mixtures of ${formatCount(settings.mixtureSize, "fish", "fish")}, nine estimates in ten are within ${(100 * mixtures.errors.overall.error90).toFixed(1)} percentage points, and ${formatPercent(settings.level, 0)} intervals hold the truth ${formatPercent(mixtures.errors.overall.coverage, 0)} of the time.`,
    unknown &&
      `${groups.length - undetectedCount} of the groups would be noticed as unknown if the baseline lacked them.`,
  ];
  const cautions = [
    failing.length > 0 && `Under the line: ${formatTruncatedList(failing)}.`,
    borderline.length > 0 &&
      `Over the line in only one of the two kinds of test: ${formatTruncatedList(borderline)}.`,
    undersampled.length > 0 && `Too few fish to judge: ${formatTruncatedList(undersampled)}.`,
  ];
  const isString = (value: unknown) => typeof value === "string";
  return { sentence, support: support.filter(isString), cautions: cautions.filter(isString) };
}

export const describeEvaluateMethod = ({ settings, result, subjects }: Report<"evaluate">) =>
  `A baseline of ${formatCount(subjects.ids.length, "fish", "fish")} in ${formatCount(result.collections.length, "collection")} and ` +
  `${formatCount(result.groups.length, "reporting group")}, typed at ${formatCount(subjects.loci.length, "locus", "loci")}, was tested on mixtures of up to ` +
  `${formatCount(settings.mixtureSize, "fish", "fish")} drawn from it, with those fish left out (Anderson et al. 2008). A group passed if its mean ` +
  `estimate reached ${formatPercent(settings.minCorrect, 0)} in mixtures of that group alone. Loci were ranked on fish other than those used to test them.`;

export const EVALUATE_REFERENCES = [
  "Anderson EC, Waples RS, Kalinowski ST (2008). An improved method for predicting the accuracy of genetic stock identification. Canadian Journal of Fisheries and Aquatic Sciences 65: 1475–1486.",
];
