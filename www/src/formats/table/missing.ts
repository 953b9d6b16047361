import { normalizeAllele } from "../dataset/locus.ts";
import { isMissingCode, isZero } from "./cells.ts";
import type { Codes } from "./codes.ts";

/** A locus's distinct genotypes as raw tokens, before missing codes are applied. */
export interface RawLocus {
  genotypes: string[][];
  codes: Codes;
}

export interface MissingRule {
  isMissing(token: string): boolean;
  /** Whether the codes were listed explicitly, so that no other token is missing. */
  isExplicit: boolean;
  warnings: string[];
}

export function createExplicitRule(codes: string): MissingRule {
  const missing = new Set(["", ...codes.split(",").map((code) => normalizeAllele(code.trim()))]);
  return {
    isMissing: (token) => missing.has(normalizeAllele(token)),
    isExplicit: true,
    warnings: [],
  };
}

export const DEFAULT_RULE: MissingRule = {
  isMissing: (token) => isMissingCode(token) || isZero(token),
  isExplicit: false,
  warnings: [],
};

/**
 * Zero is missing unless the file uses it as an allele. A missing genotype is 0/0, so the evidence
 * for an allele is 0 paired with another one-digit code, in a file that has another missing code or
 * too many such genotypes for them to be half calls.
 */
export function inferMissingRule(loci: RawLocus[]): MissingRule {
  let [zeroOnlyCount, mixedCount, maxAllele] = [0, 0, 0];
  let hasOtherCode = false;
  let isDiploid = false;
  for (const { genotypes, codes } of loci) {
    const tokens = [...new Set(genotypes.flat())];
    hasOtherCode ||= tokens.some((token) => token !== "" && isMissingCode(token));
    const alleles = tokens.filter((token) => !isMissingCode(token)).map(Number);
    if (!alleles.every((allele) => allele < 10)) continue;
    maxAllele = Math.max(maxAllele, ...alleles);
    if (!tokens.some(isZero)) continue;
    const zeroCounts = genotypes.map((genotype) => genotype.filter(isZero).length);
    const calledCounts = genotypes.map(
      (genotype) => genotype.filter((token) => !isMissingCode(token)).length,
    );
    isDiploid ||= calledCounts.includes(2);
    for (let i = 0; i < codes.length; i++) {
      if (zeroCounts[codes[i]] === 0) continue;
      if (zeroCounts[codes[i]] < calledCounts[codes[i]]) mixedCount++;
      else zeroOnlyCount++;
    }
  }
  const isAllele = isDiploid
    ? mixedCount > 0 && (hasOtherCode || (maxAllele <= 3 && 10 * mixedCount >= zeroOnlyCount))
    : zeroOnlyCount > 0 && (hasOtherCode || maxAllele === 1);
  const warnings = checkNineCodes(loci);
  if (!isAllele) return { ...DEFAULT_RULE, warnings };
  const warning = "0 was read as an allele. If it means missing, add it to the missing codes.";
  return { isMissing: isMissingCode, isExplicit: false, warnings: [warning, ...warnings] };
}

/** Some files use 9 or 999 for missing, in which case it is never paired with another allele. */
function checkNineCodes(loci: RawLocus[]): string[] {
  return ["9", "99", "999"].flatMap((code) => {
    const matches = loci.flatMap(({ genotypes }) =>
      genotypes.filter((tokens) => tokens.includes(code)),
    );
    const isNeverMixed = matches.every((tokens) => tokens[1] === tokens[0]);
    const isSuspect = code === "999" ? matches.length > 0 : matches.length > 1 && isNeverMixed;
    return isSuspect
      ? [`${code} was read as an allele. If it means missing, add it to the missing codes.`]
      : [];
  });
}
