import { formatCount, formatInteger, formatPercent } from "../../model/number-format.ts";
import type { Report } from "../../model/report.ts";
import type { Headline } from "../shared/descriptor.ts";

export const createDuplicatesHeadline = ({
  result: { found: pairCount, improbable: improbableCount, isCut, pairs },
}: Report<"duplicates">): Headline => ({
  sentence:
    pairCount === 0
      ? "No two individuals look alike."
      : `${formatCount(pairCount, "pair")} of individuals ${pairCount === 1 ? "looks" : "look"} alike, and ${formatInteger(improbableCount)} too closely for chance.`,
  support:
    pairCount > improbableCount
      ? [
          "The others are of a kind that these loci cannot tell apart, and the duplicate filter keeps them.",
        ]
      : [],
  cautions: isCut ? [`Only ${formatCount(pairs.length, "pair")} are listed.`] : [],
});

export const describeDuplicatesMethod = ({ settings }: Report<"duplicates">) =>
  `Two individuals were listed as look-alikes if both were typed at ${formatPercent(settings.minShared, 0)} of loci or more, and had the same genotype at ${formatPercent(settings.minMatch, 0)} of those.`;
