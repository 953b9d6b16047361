import { formatInteger } from "./number-format.ts";

export type Cell = string | number | null | undefined;

interface ColumnMetadata {
  heading: string;
  /** Formats a number for display. Exported files have full precision. */
  formatValue?(value: number): string;
  /** The cell names a population, so it may be drawn in that population's colour. */
  isPopulation?: boolean;
  /** Included in exported files, and omitted on screen. */
  isDetail?: boolean;
}

export interface Column<Row> extends ColumnMetadata {
  getValue(row: Row, index: number): Cell;
}

interface TableMetadata {
  /** The file's name, without an extension. */
  name: string;
  title: string;
  note?: string;
  /** Printed in full by the command line's summary. */
  isSummary?: boolean;
  /** The index, in file order, of the individual that `row` describes. */
  getIndividual?(row: number): number;
}

/** A table whose cells are computed lazily, when they are displayed or exported. */
export interface ResultTable extends TableMetadata {
  rowCount: number;
  columns: (ColumnMetadata & { getValue(row: number): Cell })[];
}

export function createTable<Row>(
  metadata: TableMetadata,
  rows: readonly Row[],
  columns: (Column<NoInfer<Row>> | false | null | undefined)[],
): ResultTable {
  const bindColumn = (column: Column<Row>) => ({
    ...column,
    getValue: (row: number) => column.getValue(rows[row], row),
  });
  return {
    ...metadata,
    rowCount: rows.length,
    columns: columns.filter((column) => !!column).map(bindColumn),
  };
}

/** A matrix of `cells` with row and column names. */
export function createMatrixTable(
  metadata: TableMetadata,
  [rowHeading, rowNames]: [string, string[]],
  columnNames: string[],
  cells: (readonly Cell[] | null)[],
  formatValue?: (value: number) => string,
): ResultTable {
  return createTable(metadata, rowNames, [
    { heading: rowHeading, getValue: (name) => name },
    ...columnNames.map((heading, columnIndex) => ({
      heading,
      getValue: (_: string, rowIndex: number) => cells[rowIndex]?.[columnIndex],
      formatValue,
    })),
  ]);
}

export function formatCell(
  { getValue, formatValue }: ResultTable["columns"][number],
  row: number,
): string {
  const cell = getValue(row);
  if (typeof cell !== "number") return cell ?? "";
  return formatValue ? formatValue(cell) : formatInteger(cell);
}

export const listRowIndexes = ({ rowCount }: ResultTable) =>
  Array.from({ length: rowCount }, (_, row) => row);

export const getHeadings = ({ columns }: ResultTable) => columns.map(({ heading }) => heading);

export const getRowCells = ({ columns }: ResultTable, row: number) =>
  columns.map(({ getValue }) => getValue(row));
