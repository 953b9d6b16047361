import type { Dataset } from "../../model/dataset.ts";
import type { Preview, ReadChoice } from "../../model/preview.ts";
import type { ColumnRole } from "../../model/read-options.ts";
import type { Splitter } from "./cells.ts";
import type { Table } from "./table.ts";

export interface Reading {
  format: string;
  dataset: Dataset;
  warnings: string[];
  preview: Preview;
}

/** A file's cells, and the metadata that its format defines. */
export interface ParsedTable {
  format: string;
  table: Table;
  roles: ColumnRole[];
  /**
   * The splitter for a locus column with a complete genotype per cell. Other locus columns are
   * paired.
   */
  getSplitter?: (column: number) => Splitter | undefined;
  /** The missing codes, if the file declares them. */
  missing?: string;
  zeroMayBeAllele?: boolean;
  choices?: ReadChoice[];
  warnings?: string[];
}
