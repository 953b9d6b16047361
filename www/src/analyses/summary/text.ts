import {
  createFixedFormatter,
  formatCount,
  formatInteger,
  formatPercent,
} from "../../model/number-format.ts";
import type { Report } from "../../model/report.ts";
import type { Headline } from "../shared/descriptor.ts";

export function createSummaryHeadline({ result, subjects }: Report<"summary">): Headline {
  const { callRate, individualCallRates, loci, hardyWeinberg, fst } = result;
  const {
    tested: testCount,
    significant: significantCount,
    deficits: deficitCount,
  } = hardyWeinberg.overall;
  const untypedCount = individualCallRates.filter((rate) => rate === 0).length;
  const lowCallRateCount = individualCallRates.filter((rate) => rate < 0.8).length;
  const monomorphicCount = loci.filter(({ alleles }) => alleles < 2).length;
  const support = [
    fst !== null &&
      `FST over ${formatCount(result.populations.length, "population")} is ${createFixedFormatter(3)(fst)}.`,
    testCount > 0 &&
      `${formatInteger(significantCount)} of ${formatCount(testCount, "Hardy-Weinberg test")} ${significantCount === 1 ? "is" : "are"} significant after correction${significantCount > 0 ? `, ${formatInteger(deficitCount)} with too few heterozygotes` : ""}.`,
    monomorphicCount > 0 && `${formatCount(monomorphicCount, "locus does", "loci do")} not vary.`,
  ];
  const cautions = [
    lowCallRateCount > 0 &&
      `${formatCount(lowCallRateCount, "individual is", "individuals are")} typed at under 80% of loci.`,
    untypedCount > 0 &&
      `${formatCount(untypedCount, "individual has", "individuals have")} no genotype, and will be reported as unassigned.`,
  ];
  return {
    sentence: `${formatCount(subjects.ids.length, "individual")} at ${formatCount(loci.length, "locus", "loci")}, with ${formatPercent(callRate)} of genotypes called.`,
    support: support.filter((line) => line !== false),
    cautions: cautions.filter((line) => line !== false),
  };
}

export const describeSummaryMethod = ({ settings, result }: Report<"summary">) =>
  `Allelic richness was rarefied to ${formatCount(result.rarefiedTo, "individual")}. Hardy-Weinberg proportions were tested for each ` +
  `population and locus by exact tests, at a false discovery rate of ${settings.falseDiscoveryRate}. FST is Weir and Cockerham's θ, ` +
  "and the tree is by neighbour joining on Nei's DA.";

export const SUMMARY_REFERENCES = [
  "Weir BS, Cockerham CC (1984). Estimating F-statistics for the analysis of population structure. Evolution 38: 1358–1370.",
];
