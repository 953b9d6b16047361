/** Sentinel for a gene copy that was not called, and for the second copy of a haploid. */
export const NO_ALLELE = 0xffff;

/** Codominant loci are diploid. The other kinds have one state per individual. */
export type MarkerKind = "codominant" | "haploid" | "band" | "trait";

/** One locus across all individuals, dictionary-coded so that recoding alleles is cheap. */
export interface Locus {
  name: string;
  kind: MarkerKind;
  /** Allele names, sorted, so that the same data are coded alike whatever the file's format. */
  alleles: string[];
  /**
   * The distinct genotypes as flat pairs of indexes into `alleles`, the lower first. Pair 0 is the
   * untyped genotype. A haploid or half-called genotype has NO_ALLELE as its second copy.
   */
  genotypes: number[];
  /** Each individual's genotype, as the index of a pair in `genotypes`. */
  calls: Uint16Array;
}

/** A partition of individuals into named sets. Names are distinct, and in order of first appearance. */
export interface Grouping {
  names: string[];
  /** Each individual's index into `names`, or -1 if it has no label. */
  index: Int32Array;
}

/** A file's individuals, in file order. */
export interface Dataset {
  ids: string[];
  loci: Locus[];
  /** Set if the file has no locus names, in which case each `name` is a position. */
  hasUnnamedLoci?: boolean;
  /** Genepop blocks, rubias collections, or the population column. */
  populations?: Grouping;
  reportingGroups?: Grouping;
  /** Set if the file marks each row as baseline (true) or catch (false). */
  isReference?: boolean[];
  /** Every label column by its heading, those above included. */
  labels: Map<string, Grouping>;
}

export const getPloidy = (locus: Locus): 1 | 2 => (locus.kind === "codominant" ? 2 : 1);
