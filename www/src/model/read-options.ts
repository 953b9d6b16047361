export const FORMAT_NAMES = [
  "vcf",
  "arlequin",
  "genepop",
  "fstat",
  "genetix",
  "genalex",
  "microhap-long",
  "plink",
  "baps",
  "structure",
  "table",
] as const;

export const MARKER_ROLES = ["locus", "haploid", "band", "dosage", "trait"] as const;

/** Roles that at most one column can have. */
export const UNIQUE_ROLES = ["id", "population", "reporting-group", "sample-type"] as const;

export const COLUMN_ROLES = [...UNIQUE_ROLES, "label", ...MARKER_ROLES, "ignore"] as const;

export const LAYOUTS = ["two-column", "one-column", "haploid", "band", "dosage", "trait"] as const;

export const SEPARATORS = { tab: "\t", semicolon: ";", comma: ",", bar: "|", space: " " } as const;

export type FormatName = (typeof FORMAT_NAMES)[number];

export type ColumnRole = (typeof COLUMN_ROLES)[number];

export type Layout = (typeof LAYOUTS)[number];

/** Overrides for the reader's detected values. Plain JSON; READ_OPTIONS describes each. */
export interface ReadOptions {
  format?: FormatName;
  sheet?: string;
  encoding?: string;
  separator?: keyof typeof SEPARATORS;
  headerLine?: number;
  rowsPerIndividual?: 1 | 2;
  labelColumns?: number;
  layout?: Layout;
  missing?: string;
  /** Roles by heading, column number (from 1) or range of numbers (`5-12`, `5-`). */
  columns?: Record<string, ColumnRole>;
}
