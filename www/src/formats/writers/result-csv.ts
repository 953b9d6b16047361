import {
  type Cell,
  getHeadings,
  getRowCells,
  listRowIndexes,
  type ResultTable,
} from "../../model/result-table.ts";
import { formatCsvCell, generateLines } from "./writer.ts";

export function formatCsvLines(table: ResultTable): Iterable<string> {
  const formatLine = (cells: Cell[]) =>
    cells.map((cell) => (typeof cell === "string" ? formatCsvCell(cell) : (cell ?? ""))).join(",");
  return generateLines([formatLine(getHeadings(table))], listRowIndexes(table), (row) => [
    formatLine(getRowCells(table, row)),
  ]);
}
