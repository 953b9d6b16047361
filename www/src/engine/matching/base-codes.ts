// Infers which digit encodes which base from the loci's allele names. It uses no allele counts.

import { isBaseOrGap, renameAlleles } from "../../formats/dataset/locus.ts";
import type { Locus } from "../../model/dataset.ts";
import type { LocusPair } from "./pair-loci.ts";

/** A base or a gap for each digit. */
type BaseCode = Record<string, string>;

/** Sufficient to distinguish the 24 codes. */
const MAX_TESTED_LOCUS_COUNT = 1000;
/** The fraction of tested loci that the best code must fit. */
const MIN_FIT_FRACTION = 0.9;

const listPermutations = (bases: string[]): string[][] =>
  bases.length === 0
    ? [[]]
    : bases.flatMap((base, i) =>
        listPermutations(bases.toSpliced(i, 1)).map((rest) => [base, ...rest]),
      );

export const isCodedInBases = ({ alleles }: Locus) =>
  alleles.length > 0 && alleles.every(isBaseOrGap);

export const isCodedInDigits = ({ alleles }: Locus) =>
  alleles.length > 0 && alleles.every((allele) => /^[0-5]$/.test(allele));

/** If one file encodes the other's bases as digits, recodes it and appends to `warnings`. */
export function recodeDigitsToBases(pairs: LocusPair[], warnings: string[]): LocusPair[] {
  for (const [digitSide, baseSide] of [
    ["sample", "baseline"],
    ["baseline", "sample"],
  ] as const) {
    const mixedPairs = new Set(
      pairs.filter((pair) => isCodedInDigits(pair[digitSide]) && isCodedInBases(pair[baseSide])),
    );
    const code = findBaseCode(
      [...mixedPairs].map((pair) => ({ digits: pair[digitSide], bases: pair[baseSide] })),
    );
    if (!code) continue;
    const mappings = Object.entries(code)
      .slice(0, 4)
      .map(([digit, base]) => `${base}=${digit}`);
    warnings.push(
      `The ${digitSide} writes bases as digits, and was recoded with ${mappings.join(" ")}.`,
    );
    const recodeLocus = (locus: Locus) => renameAlleles(locus, (digit) => code[digit] ?? digit);
    return pairs.map((pair) =>
      mixedPairs.has(pair) ? { ...pair, [digitSide]: recodeLocus(pair[digitSide]) } : pair,
    );
  }
  return pairs;
}

/**
 * The unique code that best fits `pairs`, each a locus in both codings. The conventional
 * A=1 C=2 G=3 T=4 is selected in a tie, and 5 is a deletion.
 */
function findBaseCode(pairs: { digits: Locus; bases: Locus }[]): BaseCode | undefined {
  const testedPairs = pairs.slice(0, MAX_TESTED_LOCUS_COUNT);
  const usedDigits = new Set(testedPairs.flatMap(({ digits }) => digits.alleles));
  // Two digits alone are ranks, which denote different bases at each locus.
  if (usedDigits.size < 3) return undefined;
  const firstDigit = usedDigits.has("0") ? 0 : 1;
  const codes = listPermutations(["A", "C", "G", "T"]).map(
    (bases): BaseCode =>
      Object.fromEntries([...bases, "-"].map((base, i) => [firstDigit + i, base])),
  );
  const fitCounts = codes.map(
    (code) =>
      testedPairs.filter(({ digits, bases }) => {
        const union = new Set([...bases.alleles, ...digits.alleles.map((digit) => code[digit])]);
        return union.size <= Math.max(2, bases.alleles.length, digits.alleles.length);
      }).length,
  );
  const maxFitCount = Math.max(...fitCounts);
  const bestCodes = codes.filter((_, i) => fitCounts[i] === maxFitCount);
  const isUnambiguous = bestCodes.length === 1 || (firstDigit === 1 && bestCodes[0] === codes[0]);
  return isUnambiguous && maxFitCount >= MIN_FIT_FRACTION * testedPairs.length
    ? bestCodes[0]
    : undefined;
}
