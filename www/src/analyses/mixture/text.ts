import type { MixtureEstimate, ShareEstimate } from "../../model/engine-types.ts";
import {
  formatCount,
  formatInteger,
  formatList,
  formatPercent,
} from "../../model/number-format.ts";
import type { Report } from "../../model/report.ts";
import type { Headline } from "../shared/descriptor.ts";
import { rankGroups } from "./group-ranking.ts";
import { describeSeason } from "./season.ts";

type Share = Pick<ShareEstimate, "mean" | "lower" | "upper">;

const formatRange = ({ lower, upper }: Share) =>
  `${(100 * lower).toFixed(0)} to ${formatPercent(upper, 0)}`;
const formatEstimate = (share: Share) => `${formatPercent(share.mean, 0)} (${formatRange(share)})`;
const hasUnknownStock = ({ unknown }: MixtureEstimate) => unknown.probability >= 0.5;

function describeLargestStocks({ groups }: MixtureEstimate): string {
  const largestGroups = groups.toSorted((a, b) => b.mean - a.mean).slice(0, 3);
  const listedGroups = largestGroups.filter(({ mean }, rank) => rank === 0 || mean >= 0.03);
  return formatList(listedGroups.map((group) => `${group.name} ${formatEstimate(group)}`));
}

function describeUnknownStock({ unknown, groups }: MixtureEstimate, mixtureLabel: string): string {
  const nearestName = groups[unknown.stocks[0]?.nearestGroup]?.name;
  const source = (unknown.stockCount[1] ?? 0) >= unknown.probability / 2 ? "a stock" : "stocks";
  const verb = unknown.probability >= 0.9 ? "is" : "is probably";
  return `About ${formatPercent(unknown.mean, 0)} of ${mixtureLabel}, ${formatRange(unknown)}, ${verb} from ${source} that the baseline lacks${nearestName ? `, closest to ${nearestName}` : ""}.`;
}

export function createMixtureHeadline(report: Report<"mixture">): Headline {
  const { result, settings } = report;
  const season = describeSeason(report);
  const { mixtures, failures, isProvisional } = result;
  const [firstMixture] = mixtures;
  const mixturesWithUnknown = mixtures.filter(hasUnknownStock);
  const unconvergedMixtures = mixtures.filter(({ convergence }) => !convergence.converged);
  const support: string[] = [];
  let sentence: string;
  if (mixtures.length > 1) {
    const [{ name, index, maxShare }] = rankGroups(mixtures);
    const minShare = Math.min(...mixtures.map(({ groups }) => groups[index].mean));
    sentence = `${name} makes up ${formatRange({ mean: maxShare, lower: minShare, upper: maxShare })} of these ${mixtures.length} mixtures${
      mixturesWithUnknown.length > 0
        ? `, and ${mixturesWithUnknown.length} of them probably ${mixturesWithUnknown.length === 1 ? "holds" : "hold"} a stock that the baseline lacks`
        : ""
    }.`;
    support.push(
      ...mixtures
        .slice(-4)
        .map(
          (mixture) =>
            `${mixture.name}, ${formatCount(mixture.size, "fish", "fish")}: ${describeLargestStocks(mixture)}.`,
        ),
    );
    support.push(
      ...mixturesWithUnknown
        .slice(-4)
        .map((mixture) => describeUnknownStock(mixture, mixture.name)),
    );
  } else if (mixturesWithUnknown.length > 0) {
    sentence = describeUnknownStock(firstMixture, "this catch");
    support.push(`The largest baseline stocks are ${describeLargestStocks(firstMixture)}.`);
  } else {
    sentence = `The catch is led by ${describeLargestStocks(firstMixture)}.`;
  }
  support.push(...season.support);
  if (!settings.closed) {
    const maxProbability = Math.max(...mixtures.map(({ unknown }) => unknown.probability));
    const probabilityText =
      maxProbability > 0.99
        ? "over 99%"
        : maxProbability < 0.01
          ? "under 1%"
          : formatPercent(maxProbability, 0);
    support.push(
      `The probability that a distinct unknown stock is present is ${probabilityText}${mixtures.length > 1 ? " where it is highest" : ""}. A stock too like one in the baseline cannot be seen.`,
    );
  }
  support.push(
    `Ranges are ${formatPercent(settings.level, 0)} intervals${unconvergedMixtures.length === 0 ? `, from ${formatCount(settings.chains, "chain")} that converged` : ""}.`,
  );

  const outlierCount = mixtures.reduce((count, { zScores }) => count + zScores.strangers, 0);
  const cautions = [
    ...unconvergedMixtures.map(
      ({ name, convergence: { rHat, effectiveSize } }) =>
        `${name} has not converged (R-hat ${rHat.toFixed(2)}, effective sample size ${formatInteger(Math.round(effectiveSize))}); allow more sweeps.`,
    ),
    ...season.cautions,
    ...failures.map(
      ({ name, error }) =>
        `${name} could not be analysed. ${error.kind === "cancelled" ? "" : `${error.found} ${error.fix}`}`,
    ),
    ...(outlierCount > 0
      ? [
          `${formatCount(outlierCount, "fish fits", "fish fit")} no baseline collection well, and may be of another stock or species.`,
        ]
      : []),
  ];
  const status = isProvisional
    ? "Provisional: "
    : unconvergedMixtures.length > 0
      ? "Not converged: "
      : "";
  return { sentence: status + sentence, support, cautions };
}

export const describeMixtureMethod = ({ settings, subjects, result }: Report<"mixture">) =>
  `The composition of ${formatCount(result.mixtures.length, "mixture")} (${formatCount(subjects.ids.length, "fish", "fish")}, ` +
  `${formatCount(subjects.loci.length, "locus", "loci")}) was estimated against a baseline of ${formatCount(subjects.baselineIndividuals ?? 0, "fish", "fish")} in ` +
  `${formatCount(result.collections.length, "collection")}, by a Bayesian mixture model after Pella and Masuda (2001) and Moran and Anderson (2019). ` +
  `Stocks absent from the baseline were ${settings.closed ? "not " : ""}allowed, the baseline's allele frequencies ` +
  `${settings.conditional ? "were held fixed" : "learned from the catch"}, and the prior was flat over ${settings.prior === "groups" ? "reporting groups" : "collections"}` +
  `${settings.priorWeights.length > 0 ? " except where given" : ""}${settings.rolling ? " in the first stratum, and rolled forward after it" : ""}. ${formatCount(settings.chains, "chain")} ran for up to ` +
  `${formatCount(Math.max(...result.mixtures.map(({ convergence }) => convergence.sweeps)), "sweep")} each. Intervals are equal-tailed, at ${formatPercent(settings.level, 0)}.`;

export const MIXTURE_REFERENCES = [
  "Pella J, Masuda M (2001). Bayesian methods for analysis of stock mixtures from genetic characters. Fishery Bulletin 99: 151–167.",
  "Moran BM, Anderson EC (2019). Bayesian inference from the conditional genetic stock identification model. Canadian Journal of Fisheries and Aquatic Sciences 76: 551–560.",
];
