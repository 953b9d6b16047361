import { createNameLookup, normalizeName } from "../../formats/dataset/names.ts";
import type { Dataset, Locus } from "../../model/dataset.ts";
import { InputError } from "../../model/errors.ts";
import { formatLocusCount, formatTruncatedList } from "../../model/text-format.ts";

export interface LocusPair {
  baseline: Locus;
  sample: Locus;
}

/** R prefixes an X to a name that starts with a digit. */
const normalizeLocusName = (name: string) => normalizeName(name).replace(/^x(?=\d)/, "");

const getLocusNames = ({ loci }: Dataset) => loci.map((locus) => locus.name);

/** Pairs in the baseline's order. A match of normalised names must be unique in both directions. */
export function pairByName(baseline: Dataset, sample: Dataset): LocusPair[] {
  if (baseline.hasUnnamedLoci || sample.hasUnnamedLoci) {
    throw new InputError({
      found: `The ${baseline.hasUnnamedLoci ? "baseline" : "sample"} does not name its loci.`,
      fix: "Add the names, or match by position if both files list the same loci in the same order.",
    });
  }
  const findInSample = createNameLookup(getLocusNames(sample), normalizeLocusName);
  const findInBaseline = createNameLookup(getLocusNames(baseline), normalizeLocusName);
  const pairs = baseline.loci.flatMap((locus, i) => {
    const sampleLocus = sample.loci[findInSample(locus.name) ?? -1];
    return sampleLocus && findInBaseline(sampleLocus.name) === i
      ? [{ baseline: locus, sample: sampleLocus }]
      : [];
  });
  if (pairs.length > 0) return pairs;
  throw new InputError({
    found: `The baseline (${formatTruncatedList(getLocusNames(baseline))}) and the sample (${formatTruncatedList(getLocusNames(sample))}) share no locus.`,
    fix: "Give the loci the same names in both files.",
  });
}

export function pairByPosition(baseline: Dataset, sample: Dataset): LocusPair[] {
  if (baseline.loci.length === sample.loci.length) {
    return baseline.loci.map((locus, i) => ({ baseline: locus, sample: sample.loci[i] }));
  }
  throw new InputError({
    found: `The baseline has ${formatLocusCount(baseline.loci.length)} and the sample ${sample.loci.length}.`,
    fix: "To match by position, give both files the same loci in the same order.",
  });
}
