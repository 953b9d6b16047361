import { type Dataset, getPloidy, NO_ALLELE } from "../../model/dataset.ts";
import { countGenotypes } from "./locus.ts";

export interface DatasetCounts {
  individuals: number;
  loci: number;
  populations: number;
  /** Distinct alleles per locus, summed, over fully called genotypes. */
  alleles: number;
  /** Individual-by-locus cells that lack at least one allele. */
  missingGenotypes: number;
}

export function countDataset({ ids, loci, populations }: Dataset): DatasetCounts {
  let alleles = 0;
  let missingGenotypes = 0;
  for (const locus of loci) {
    const observedAlleles = new Set<number>();
    countGenotypes(locus).forEach((count, genotype) => {
      const lastAllele = locus.genotypes[2 * genotype + getPloidy(locus) - 1];
      if (lastAllele === NO_ALLELE) missingGenotypes += count;
      else if (count > 0) observedAlleles.add(locus.genotypes[2 * genotype]).add(lastAllele);
    });
    alleles += observedAlleles.size;
  }
  return {
    individuals: ids.length,
    loci: loci.length,
    populations: populations?.names.length ?? 0,
    alleles,
    missingGenotypes,
  };
}
