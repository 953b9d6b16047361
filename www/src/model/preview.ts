import type { ColumnRole, ReadOptions } from "./read-options.ts";

/** The effective value of a read option, whether detected or specified. */
export interface ReadChoice {
  option: keyof ReadOptions;
  value: string | number;
  /** The selectable values, including `value`. Empty if the option is free text. */
  alternatives: (string | number)[];
}

export interface PreviewColumn {
  /** 1-based. As text, it is this column's key in the option `columns`. */
  number: number;
  heading: string;
  role: ColumnRole;
}

/** The first rows of a file, as parsed. A wide file shows its first and last columns. */
export interface Preview {
  columns: PreviewColumn[];
  totalColumnCount: number;
  /** One cell for each of `columns`. */
  rows: { line: number; cells: string[] }[];
  choices: ReadChoice[];
}
