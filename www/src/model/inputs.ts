import type { ReadOptions } from "./read-options.ts";

/** A change to all of one population's individuals. Plain JSON. An empty value clears the label. */
export type LabelEdit =
  | { kind: "rename"; population: string; value: string }
  | { kind: "reporting-group"; population: string; value: string }
  | { kind: "label"; population: string; heading: string; value: string };

/** A sample file that marks some of its rows as reference also serves as the baseline. */
export type FileRole = "sample" | "baseline" | "labels";

/** One file's read options, role and edits. */
export interface InputFile {
  name: string;
  /** SHA-256 of its bytes, which is the key of its contents. */
  checksum: string;
  role: FileRole;
  options: ReadOptions;
  edits: LabelEdit[];
  /** For a side table: the role of the files that it labels. If unset, all files that it joins. */
  labels?: "sample" | "baseline";
  gives?: "population" | "reporting-group";
}

/** The label columns that define units and strata. "pop" names its populations or Genepop blocks. */
export interface Design {
  units?: string;
  strata?: string;
  /** Pair the baseline's loci with the sample's in file order, ignoring their names. */
  byPosition?: boolean;
}

/** Quality filters. None removes anything unless it is set. */
export interface FilterChoices {
  minIndividualCallRate?: number;
  minLocusCallRate?: number;
  minMinorAlleleFrequency?: number;
  removeDuplicates?: boolean;
  oneSnpPerTag?: boolean;
  removeIndividuals?: string[];
  removeLoci?: string[];
}

/** Part of a sample, such as one cluster, to be analysed separately. */
export interface Subsample {
  name: string;
  /** Indexes among the individuals that pass the filters. */
  individuals: number[];
}

/** Everything that determines which genotypes are analysed. Plain JSON. */
export interface Inputs {
  files: InputFile[];
  design: Design;
  filters: FilterChoices;
  within?: Subsample;
}

export const POPULATION_COLUMN = "pop";
/** A label that results are compared with. It is never an input to an analysis. */
export const TRUTH_COLUMN = "true_population";
