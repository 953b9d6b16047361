import type { Locus } from "../../model/dataset.ts";
import { InputError } from "../../model/errors.ts";
import { formatTruncatedList } from "../../model/text-format.ts";
import { isBaseOrGap, renameAlleles } from "../dataset/locus.ts";

const BASES = "ACGT-";

/** Recodes alleles as 1 to `maxAllele`, for numeric formats that reserve 0 for missing. */
export function recodeAsIntegers(loci: Locus[], maxAllele: number, warnings: string[]): Locus[] {
  const baseCodedNames: string[] = [];
  const rankCodedNames: string[] = [];
  const recoded = loci.map((locus) => {
    const { name, alleles } = locus;
    if (alleles.every((allele) => /^[1-9]\d*$/.test(allele) && Number(allele) <= maxAllele))
      return locus;
    if (alleles.every(isBaseOrGap)) {
      baseCodedNames.push(name);
      return renameAlleles(locus, (base) => String(BASES.indexOf(base) + 1));
    }
    if (alleles.length > maxAllele) {
      throw new InputError({
        found: `${name} has ${alleles.length} alleles, and this format can number ${maxAllele}.`,
        fix: "Write rubias format, or leave the locus out.",
      });
    }
    // A present band is coded as 2 even at a monomorphic locus.
    const states = locus.kind === "band" ? ["0", "1"] : alleles;
    rankCodedNames.push(
      `${name} (${formatTruncatedList(states.map((allele, i) => `${allele}=${i + 1}`))})`,
    );
    return renameAlleles(locus, (allele) => String(states.indexOf(allele) + 1));
  });
  if (baseCodedNames.length > 0)
    warnings.push(
      `Bases were written as A=1 C=2 G=3 T=4, and a deletion as 5, at ${formatTruncatedList(baseCodedNames)}.`,
    );
  if (rankCodedNames.length > 0) {
    warnings.push(
      `Alleles were numbered by rank, which will not match a file converted separately, at ${formatTruncatedList(rankCodedNames)}.`,
    );
  }
  return recoded;
}
