import type { ColumnRole } from "../../model/read-options.ts";
import { isBase } from "../dataset/locus.ts";
import { isNumber } from "../input/sheet.ts";
import { type Column, getCellValue, type Table } from "../table/table.ts";
import { isAlleleCode, isInteger } from "./matrix.ts";

/** Id, population, flag, location, phenotype and one extra, as fastStructure expects. */
export const MAX_LABEL_COLUMNS = 6;

const isCoordinate = ({ values }: Column) => values.every(isNumber) && !values.every(isInteger);

export const isSameOnBothRows = ({ columns, lines, secondRows }: Table, c: number) =>
  !secondRows ||
  lines.every((_, i) => getCellValue(columns[c], i) === getCellValue(secondRows.columns[c], i));

/** The label column counts consistent with the cells, in a file with no header. */
export function listLabelColumnCounts(table: Table): number[] {
  const { columns, lines } = table;
  const leadingColumns = columns.slice(0, Math.min(MAX_LABEL_COLUMNS, columns.length - 1));
  // A and C occur as population names, but only if the alleles are numeric.
  const isCode = columns.at(-1)?.values.some(isBase)
    ? isAlleleCode
    : (cell: string) => isAlleleCode(cell) && !isBase(cell);
  const mustBeLabel = ({ values }: Column) => !values.every(isCode);
  // A label is the same on both of an individual's rows, and a population is never missing.
  const mayBeLabel = (column: Column, c: number) =>
    (c > 1 || !column.values.includes("-9")) && isSameOnBothRows(table, c);
  const hasIds = leadingColumns[0]?.values.length === lines.length;
  const minCount = Math.max(leadingColumns.findLastIndex(mustBeLabel) + 1, hasIds ? 1 : 0);
  const firstNonLabel = leadingColumns.findIndex(
    (column, c) => c >= minCount && !mayBeLabel(column, c),
  );
  const maxCount = firstNonLabel < 0 ? leadingColumns.length : firstNonLabel;
  return Array.from({ length: maxCount - minCount + 1 }, (_, i) => minCount + i);
}

/**
 * The first two columns are the id and population, unless they are coordinates, as in TESS files.
 */
export function getLabelRoles({ columns }: Table, labelColumns: number): ColumnRole[] {
  const defaultRoles: ColumnRole[] = ["id", "population"];
  return columns
    .slice(0, labelColumns)
    .map((column, c) =>
      c < defaultRoles.length && !isCoordinate(column) ? defaultRoles[c] : "label",
    );
}
