import type { ClusterKind, ClustersCaveat } from "../../model/engine-types.ts";
import {
  createFixedFormatter,
  formatCount,
  formatInteger,
  formatList,
  formatPercent,
} from "../../model/number-format.ts";
import type { Report } from "../../model/report.ts";
import type { Headline } from "../shared/descriptor.ts";

const DOUBT_MESSAGES: Record<ClustersCaveat, string> = {
  unfinished: "Higher values of K are still being tried.",
  highestK: "The evidence was still rising at the highest K allowed.",
  higherKPossible: "A higher K has more evidence, but not strongly more.",
  faint: "The populations show so faintly that others like them could be missed.",
  admixture:
    "A large cluster is admixed. It is not counted, but may be a population in its own right.",
  subgroups: "Some population holds groups too small and too vague to count.",
  outliers: "A few individuals stand apart, too few to be called a population.",
  onlyKin: "Every cluster looks like a family, duplicates or a few outliers.",
};

export const CLUSTER_KIND_LABELS: Record<ClusterKind, string> = {
  population: "a population",
  family: "a family",
  duplicates: "duplicates of one individual",
  admixed: "a mix of two others",
  outliers: "a few outliers",
};

export function createClusterHeadline({ result, inputs }: Report<"cluster">): Headline {
  const { verdict, doubt, byK, chosenK, clusters, detectionLimit, lociLinked } = result;
  const chosenFit = byK[chosenK - 1];
  const scopeSuffix = inputs.within ? ` within ${inputs.within.name}` : "";
  const sentence =
    doubt === "unfinished"
      ? `So far the evidence favours K = ${chosenK}${scopeSuffix}.`
      : verdict.kind === "undecided"
        ? `The number of populations${scopeSuffix} is undecided.`
        : {
            exactly: `${formatCount(verdict.k, "population")}${scopeSuffix}, well supported.`,
            atLeast: `At least ${formatCount(verdict.k, "population")}${scopeSuffix}.`,
            noStructure: `No structure${scopeSuffix} that these data can detect.`,
          }[verdict.kind];
  const excludedClusters = clusters.flatMap(({ kind }, c) =>
    kind === "population"
      ? []
      : `cluster ${c + 1} (${chosenFit.sizes[c]}) looks like ${CLUSTER_KIND_LABELS[kind]}`,
  );
  const support = [
    chosenK > 1 &&
      `K = ${chosenK} leads one population by ${createFixedFormatter(0)(chosenFit.logEvidence)} log units of evidence, and individuals are placed with a mean probability of ${formatPercent(chosenFit.certainty, 0)}.`,
    doubt && DOUBT_MESSAGES[doubt],
    verdict.kind === "noStructure" &&
      `Two equal populations with an FST under about ${detectionLimit.toPrecision(1)} would have gone unseen.`,
    lociLinked > 0 &&
      `${formatCount(lociLinked, "locus", "loci")} linked to others ${lociLinked === 1 ? "was" : "were"} set aside.`,
  ];
  const cautions =
    excludedClusters.length > 0
      ? [`Not counted as populations: ${formatList(excludedClusters)}.`]
      : [];
  return { sentence, support: support.filter((line) => typeof line === "string"), cautions };
}

export const describeClusterMethod = ({ subjects, result }: Report<"cluster">) =>
  `${formatCount(subjects.ids.length, "individual")} were clustered on ${formatCount(result.lociUsed, "locus", "loci")}` +
  `${result.lociLinked > 0 ? `, after ${formatInteger(result.lociLinked)} linked to those were set aside` : ""}. For each K from 1 to ` +
  `${result.byK.length}, the evidence was estimated as the probability of the genotypes summed over partitions, with the ` +
  "clusters' allele frequencies drifting from common ones. The lowest K that no higher one beat by " +
  `${createFixedFormatter(1)(result.margin)} natural log units was chosen. Membership probabilities assume that each individual belongs wholly to one cluster` +
  `${result.byK.some(({ ancestry }) => ancestry) ? "; ancestry proportions are maximum likelihood estimates under the admixture model" : ""}.`;
