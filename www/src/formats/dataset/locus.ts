import { type Locus, type MarkerKind, NO_ALLELE } from "../../model/dataset.ts";
import { createLimitError, MAX_STATES_PER_LOCUS } from "./limits.ts";

const DECIMAL = /^\d{1,15}([.,]\d+)?(e\+\d\d?)?$/i;

export const isAlleleSize = (allele: string) => DECIMAL.test(allele);
export const isBase = (allele: string) => /^[ACGT]$/.test(allele);
export const isBaseOrGap = (allele: string) => /^[ACGT-]$/.test(allele);

/** The canonical form of an allele: numbers by value, and bases in upper case. */
export function normalizeAllele(text: string): string {
  if (isAlleleSize(text)) return String(Number(text.replace(",", ".")));
  return /^[acgt]+$/i.test(text) ? text.toUpperCase() : text;
}

/**
 * Sorts and deduplicates: numbers by value, then text by code unit, which is locale-independent.
 */
export function sortAlleles(alleles: Iterable<string>): string[] {
  const sizes: string[] = [];
  const others: string[] = [];
  for (const allele of new Set(alleles)) (isAlleleSize(allele) ? sizes : others).push(allele);
  return sizes.sort((a, b) => parseFloat(a) - parseFloat(b)).concat(others.sort());
}

/**
 * Dictionary-encodes a locus. `alleleLists` lists each genotype's called alleles (zero to two, in
 * any order; genotypes may repeat), and `codes` holds each individual's index into that list.
 */
export function buildLocus(
  { name, kind }: { name: string; kind: MarkerKind },
  alleleLists: string[][],
  codes: ArrayLike<number>,
  alleles = listAlleles(alleleLists),
): Locus {
  const alleleIndexes = new Map<string | undefined, number>([[undefined, NO_ALLELE]]);
  for (let i = 0; i < alleles.length; i++) alleleIndexes.set(alleles[i], i);
  const keys = new Uint32Array(alleleLists.length);
  for (let i = 0; i < alleleLists.length; i++) {
    const a = alleleIndexes.get(alleleLists[i][0]) ?? NO_ALLELE;
    const b = alleleIndexes.get(alleleLists[i][1]) ?? NO_ALLELE;
    // Adding 1 overflows the untyped genotype's key to 0, so that it sorts first.
    keys[i] = (a < b ? (a << 16) | b : (b << 16) | a) + 1;
  }
  const genotypes = [NO_ALLELE, NO_ALLELE];
  const genotypeIndexes = new Map([[0, 0]]);
  for (const key of keys.toSorted()) {
    if (genotypeIndexes.has(key)) continue;
    genotypeIndexes.set(key, genotypeIndexes.size);
    genotypes.push((key - 1) >>> 16, (key - 1) & 0xffff);
  }
  if (Math.max(genotypeIndexes.size, alleles.length) > MAX_STATES_PER_LOCUS) {
    const limit = `${MAX_STATES_PER_LOCUS} alleles or genotypes at a locus (${name})`;
    throw createLimitError(limit, "Check that the column is a locus.");
  }
  for (let i = 0; i < keys.length; i++) keys[i] = genotypeIndexes.get(keys[i]) ?? 0;
  return { name, kind, alleles, genotypes, calls: remapCodes(keys, codes) };
}

function listAlleles(alleleLists: string[][]): string[] {
  const alleles = new Set<string>();
  for (const genotype of alleleLists)
    for (let i = 0; i < genotype.length; i++) alleles.add(genotype[i]);
  return sortAlleles(alleles);
}

function remapCodes(genotypeIndexes: Uint32Array, codes: ArrayLike<number>): Uint16Array {
  const calls = new Uint16Array(codes.length);
  for (let i = 0; i < calls.length; i++) calls[i] = genotypeIndexes[codes[i]];
  return calls;
}

/** The called alleles of each genotype in the locus's dictionary. */
export function getCalledAlleles({ alleles, genotypes }: Locus): string[][] {
  const alleleLists: string[][] = [];
  for (let i = 0; i < genotypes.length; i += 2) {
    const copies = [genotypes[i], genotypes[i + 1]].filter((allele) => allele !== NO_ALLELE);
    alleleLists.push(copies.map((allele) => alleles[allele]));
  }
  return alleleLists;
}

/** The number of individuals with each genotype in the locus's dictionary. */
export function countGenotypes({ genotypes, calls }: Locus): Uint32Array {
  const counts = new Uint32Array(genotypes.length / 2);
  for (let i = 0; i < calls.length; i++) counts[calls[i]]++;
  return counts;
}

export function renameAlleles(locus: Locus, rename: (allele: string) => string): Locus {
  const alleleLists = getCalledAlleles(locus).map((genotype) => genotype.map(rename));
  return buildLocus(locus, alleleLists, locus.calls);
}
