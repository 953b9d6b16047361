// Packs the allele counts of paired loci into the typed arrays that the engine compares.

import { countGenotypes, isAlleleSize } from "../../formats/dataset/locus.ts";
import { getPloidy, type Locus, NO_ALLELE } from "../../model/dataset.ts";
import type { PackedAlleleCounts, PackedLocusPairs } from "../../model/engine-types.ts";
import type { LocusPair } from "./pair-loci.ts";

export function packLocusPairs(pairs: LocusPair[], isCompatible: boolean[]): PackedLocusPairs {
  const indexByName = new Map<string, number>();
  const internName = (name: string) =>
    indexByName.get(name) ?? indexByName.set(name, indexByName.size).size - 1;
  const [baseline, sample] = (["baseline", "sample"] as const).map((side) =>
    packAlleleCounts(
      pairs.map((pair) => pair[side]),
      internName,
    ),
  );
  const alleleNames = [...indexByName.keys()];
  return {
    alleleNames,
    alleleSizes: Float64Array.from(alleleNames, (name) =>
      isAlleleSize(name) ? Number(name) : NaN,
    ),
    baseline,
    sample,
    ploidies: new Uint8Array(pairs.map((pair) => getPloidy(pair.sample))),
    isCompatible: new Uint8Array(isCompatible.map(Number)),
  };
}

/**
 * A locus's alleles are listed by first occurrence in its `genotypes`, then those with no copies.
 * The engine adds frequencies in this order, so it can decide a tie between two size shifts.
 */
function packAlleleCounts(loci: Locus[], internName: (name: string) => number): PackedAlleleCounts {
  const offsets = new Uint32Array(loci.length + 1);
  for (let i = 0; i < loci.length; i++) offsets[i + 1] = offsets[i] + loci[i].alleles.length;
  const nameIndexes = new Uint32Array(offsets[loci.length]);
  const copyCounts = new Uint32Array(nameIndexes.length);
  let entryCount = 0;
  for (const locus of loci) {
    const { alleles, genotypes } = locus;
    const entryByAllele = alleles.map(() => -1);
    const addCopies = (allele: number, copyCount: number) => {
      if (entryByAllele[allele] < 0) {
        nameIndexes[entryCount] = internName(alleles[allele]);
        entryByAllele[allele] = entryCount++;
      }
      copyCounts[entryByAllele[allele]] += copyCount;
    };
    const individualCounts = countGenotypes(locus);
    for (let i = 0; i < genotypes.length; i++) {
      const copyCount = individualCounts[i >> 1];
      if (genotypes[i] !== NO_ALLELE && copyCount > 0) addCopies(genotypes[i], copyCount);
    }
    for (let allele = 0; allele < alleles.length; allele++) addCopies(allele, 0);
  }
  return { offsets, nameIndexes, copyCounts };
}
