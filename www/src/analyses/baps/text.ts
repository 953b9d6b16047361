import {
  createFixedFormatter,
  formatCount,
  formatInteger,
  formatList,
  formatPercent,
} from "../../model/number-format.ts";
import type { Report } from "../../model/report.ts";
import type { Headline } from "../shared/descriptor.ts";
import { sortByCount } from "./sources.ts";

export function createBapsHeadline({ result, subjects }: Report<"baps">): Headline {
  const { k, groups, sources, units, withoutBaseline } = result;
  const uncertainCount = units.filter((unit) => unit.isUncertain).length;
  const probabilityOfBestK = result.probabilityOfK.find((entry) => entry.k === k)?.probability ?? 0;
  const unitNoun = subjects.units ? "sampling unit" : "individual";
  const support = [
    `Log marginal likelihood ${createFixedFormatter(1)(result.logMarginalLikelihood)}; p(k = ${k}) is ${probabilityOfBestK.toFixed(2)} among the 30 best partitions met.`,
    `${formatInteger(uncertainCount)} of ${formatCount(units.length, unitNoun)} ${uncertainCount === 1 ? "is" : "are"} placed with a Bayes factor under 10.`,
  ];
  const cautions = result.reachedMaxK
    ? [`The bound K = ${result.maxK} was reached; a higher one may give more clusters.`]
    : [];
  if (!sources.some((source) => source.inBaseline)) {
    if (k > 1)
      cautions.push(
        "The best partition can have several clusters even where there is no structure.",
      );
    return {
      sentence: `BAPS's best partition has ${formatCount(k, "cluster")}.`,
      support,
      cautions,
    };
  }

  const formatShare = (count: number) =>
    formatPercent(count / result.assignment.filter((source) => source !== null).length, 0);
  const nonEmptyGroups = groups.filter(({ proportion }) => proportion.count > 0);
  const baselineGroups = sortByCount(nonEmptyGroups.filter((group) => group.inBaseline));
  const unknownGroups = nonEmptyGroups.filter((group) => !group.inBaseline);
  const phrases = baselineGroups
    .slice(0, 3)
    .map(({ name, proportion }) => `${formatShare(proportion.count)} to ${name}`);
  if (baselineGroups.length > 3) {
    const remainingCount = baselineGroups
      .slice(3)
      .reduce((count, group) => count + group.proportion.count, 0);
    phrases.push(
      `${formatShare(remainingCount)} to ${baselineGroups.length === 4 ? baselineGroups[3].name : `${baselineGroups.length - 3} other baseline groups`}`,
    );
  }
  if (unknownGroups.length > 0) {
    const unknownCount = unknownGroups.reduce((count, group) => count + group.proportion.count, 0);
    phrases.push(
      `${formatShare(unknownCount)} to ${unknownGroups.length === 1 ? "a stock" : `${unknownGroups.length} stocks`} that the baseline lacks`,
    );
  }
  if (withoutBaseline) {
    support.push(
      `With the baseline the catch falls into ${formatCount(k, "source")}; without it, into ${formatCount(withoutBaseline.k, "cluster")}.`,
    );
  }
  cautions.push(
    "Counting fish in one partition ignores doubtful allocations: shares lean towards equality, and their intervals are too narrow.",
  );
  return {
    sentence: `BAPS allocates ${formatList(phrases).replace(" to ", " of the catch to ")}.`,
    support,
    cautions,
  };
}

export const describeBapsMethod = ({ settings, subjects, result }: Report<"baps">) =>
  `${formatCount(subjects.ids.length, "individual")} in ${formatCount(result.units.length, "sampling unit")}, typed at ` +
  `${formatCount(subjects.loci.length, "locus", "loci")}, were partitioned by the BAPS stock mixture model (Corander et al. 2006) ` +
  `${subjects.baselineIndividuals ? `against a baseline of ${formatCount(subjects.baselineIndividuals, "individual")}` : "with no baseline"}, ` +
  `under an upper bound of K = ${result.maxK}. The best of ${formatCount(result.runs.length, "run")} of the paper's greedy search` +
  `${settings.search === "thorough" ? ", extended by simulated annealing and iterated local search," : ""} was kept. ` +
  `Proportions and their ${formatPercent(settings.level, 0)} intervals follow the multinomial-Dirichlet model, given that partition.`;

export const BAPS_REFERENCES = [
  "Corander J, Marttinen P, Mäntyniemi S (2006). A Bayesian method for identification of stock mixtures from molecular marker data. Fishery Bulletin 104: 550–558.",
];
