import writeXlsxFile from "write-excel-file/universal";
import type { Cell } from "../../model/result-table.ts";

export interface Worksheet {
  name: string;
  headings: string[];
  rows: Cell[][];
}

/** Strings get the String cell type, so that none is evaluated as a formula. */
export function createWorkbook(worksheets: Worksheet[]): Promise<Blob> {
  const toTypedCell = (cell: Cell) =>
    typeof cell === "string" ? { value: cell, type: String } : (cell ?? null);
  const sheets = worksheets.map(({ name, headings, rows }) => ({
    sheet: name,
    data: [
      headings.map((value) => ({ value, type: String, fontWeight: "bold" as const })),
      ...rows.map((row) => row.map(toTypedCell)),
    ],
    columns: headings.map((heading) => ({ width: Math.max(12, heading.length + 2) })),
    stickyRowsCount: 1,
  }));
  return writeXlsxFile(sheets).toBlob();
}
