import { buildLocus, getCalledAlleles, sortAlleles } from "../formats/dataset/locus.ts";
import type { Dataset, Locus } from "../model/dataset.ts";
import {
  formatLocusCount,
  formatTruncatedList,
  formatUngroupedCount,
} from "../model/text-format.ts";
import { compareAlleles } from "./compare-alleles.ts";
import { recodeDigitsToBases } from "./matching/base-codes.ts";
import { type LocusPair, pairByName, pairByPosition } from "./matching/pair-loci.ts";

export interface MatchedLoci {
  /** Both have the same loci, in the baseline's order, with the same names, kinds and alleles. */
  baseline: Dataset;
  sample: Dataset;
  sharedLocusCount: number;
  baselineOnly: string[];
  sampleOnly: string[];
  /** Loci in both files that were excluded because their alleles or ploidy disagree. */
  excludedLoci: string[];
  warnings: string[];
}

const VERDICT_WARNINGS = {
  flipped: "The sample was typed on the other strand, and was recoded, at",
  shifted: "The sample's sizes were shifted to fit the baseline at",
  suspect: "Kept as written, but check that the alleles were called alike, at",
  disagrees: "Left out because the alleles disagree (another coding, size standard or strand):",
} as const;

/** Converts `baseline` and `sample` to the same loci and coding. The engine must be started. */
export function matchLoci(
  baseline: Dataset,
  sample: Dataset,
  { byPosition = false }: { byPosition?: boolean } = {},
): MatchedLoci {
  const warnings: string[] = [];
  const addWarning = (sentence: string, names: string[]) => {
    if (names.length > 0) warnings.push(`${sentence} ${formatTruncatedList(names)}.`);
  };
  const pairs = (byPosition ? pairByPosition : pairByName)(baseline, sample);
  const reportUnpairedLoci = ({ loci }: Dataset, side: keyof LocusPair) => {
    const pairedLoci = new Set(pairs.map((pair) => pair[side]));
    const names = loci.filter((locus) => !pairedLoci.has(locus)).map((locus) => locus.name);
    addWarning(`Left out ${formatLocusCount(names.length)} that only the ${side} has:`, names);
    return names;
  };
  addWarning(
    byPosition ? "Matched by position:" : "Matched by name, ignoring letter case and punctuation:",
    pairs
      .filter((pair) => pair.baseline.name !== pair.sample.name)
      .map((pair) => `${pair.baseline.name} = ${pair.sample.name}`),
  );
  const baselineOnly = reportUnpairedLoci(baseline, "baseline");
  const sampleOnly = reportUnpairedLoci(sample, "sample");

  const compared = compareAlleles(recodeDigitsToBases(pairs, warnings));
  for (const [verdict, sentence] of Object.entries(VERDICT_WARNINGS)) {
    const loci = compared.filter((pair) => pair.verdict === verdict);
    addWarning(
      sentence,
      loci.map(({ baseline, detail }) => `${baseline.name} (${detail})`),
    );
  }
  const retained = compared.filter((pair) => pair.verdict !== "disagrees");
  if (retained.some((pair) => pair.verdict === "flipped")) {
    addWarning(
      "The strand cannot be checked at the A/T and C/G loci",
      retained.filter(isStrandAmbiguous).map(getLocusName),
    );
  }
  const aligned = retained.map(alignAlleles);
  const novel = retained.filter((pair) => pair.novelCopyCount > 0);
  const novelCopyCount = novel.reduce((total, pair) => total + pair.novelCopyCount, 0);
  addWarning(
    `The sample has ${formatUngroupedCount(novelCopyCount, "gene copy", "gene copies")} of alleles that the baseline lacks, at`,
    novel.map(getLocusName),
  );
  return {
    baseline: { ...baseline, loci: aligned.map((pair) => pair.baseline) },
    sample: { ...sample, loci: aligned.map((pair) => pair.sample) },
    sharedLocusCount: aligned.length,
    baselineOnly,
    sampleOnly,
    excludedLoci: compared.filter((pair) => pair.verdict === "disagrees").map(getLocusName),
    warnings,
  };
}

const getLocusName = ({ baseline }: LocusPair) => baseline.name;

const isStrandAmbiguous = ({ baseline }: LocusPair) =>
  ["AT", "CG"].includes(baseline.alleles.join(""));

/** Recodes both loci over the union of their alleles. */
function alignAlleles({ baseline, sample }: LocusPair): LocusPair {
  const alleles = sortAlleles([...baseline.alleles, ...sample.alleles]);
  const { name } = baseline;
  const { kind } = baseline.alleles.length > 0 ? baseline : sample;
  const recodeLocus = (locus: Locus) =>
    locus.alleles.length === alleles.length
      ? { ...locus, name, kind, alleles }
      : buildLocus({ name, kind }, getCalledAlleles(locus), locus.calls, alleles);
  return { baseline: recodeLocus(baseline), sample: recodeLocus(sample) };
}
