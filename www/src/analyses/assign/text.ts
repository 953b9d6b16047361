import { formatCount, formatPercent } from "../../model/number-format.ts";
import type { Report } from "../../model/report.ts";
import type { Headline } from "../shared/descriptor.ts";

export const createAssignHeadline = ({
  result: { byGroup, byCollection, groups, collections, mislabelled },
}: Report<"assign">): Headline => ({
  sentence: `${formatPercent(byGroup.accuracy, 0)} of baseline fish are assigned to their own reporting group.`,
  support: [
    `Averaged over the ${formatCount(groups.length, "group")} it is ${formatPercent(byGroup.meanRecall, 0)}, where chance would give ${formatPercent(1 / groups.length, 0)}.`,
    ...(collections.length > groups.length
      ? [
          `${formatPercent(byCollection.accuracy, 0)} go to their own collection, of ${collections.length}.`,
        ]
      : []),
  ],
  cautions:
    mislabelled.length > 0
      ? [`${formatCount(mislabelled.length, "fish is", "fish are")} likely to be mislabelled.`]
      : [],
});

export const describeAssignMethod = ({ result, subjects }: Report<"assign">) =>
  `Each of ${formatCount(subjects.ids.length, "baseline fish", "baseline fish")} was assigned among ${formatCount(result.collections.length, "collection")} by its ` +
  `Dirichlet-multinomial likelihood at ${formatCount(subjects.loci.length, "locus", "loci")}, with itself left out of its own collection. ` +
  "Collections had equal prior weight, and a group's probability is the sum over its collections.";
