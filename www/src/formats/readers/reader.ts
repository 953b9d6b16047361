import type { ReadOptions } from "../../model/read-options.ts";
import type { Sheet } from "../input/sheet.ts";
import type { ParsedTable } from "../table/parsed-table.ts";

export interface Reader {
  /** Whether the reader splits lines into cells, so that `options.separator` applies. */
  usesSeparator?: boolean;
  canRead(sheet: Sheet): boolean;
  parse(sheet: Sheet, options: ReadOptions): ParsedTable;
}
