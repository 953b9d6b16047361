import { InputError } from "../../model/errors.ts";
import type { ColumnRole, ReadOptions } from "../../model/read-options.ts";
import { formatTruncatedList, formatUngroupedCount, quoteText } from "../../model/text-format.ts";
import { isMarker } from "../input/options.ts";
import type { Row } from "../input/row.ts";
import { getWidth, mayContain } from "../input/row.ts";
import { computeMedian, getUsedWidth, isFilled, SAMPLE_ROW_COUNT } from "../input/sheet.ts";
import { inferRolesFromHeadings } from "./headings.ts";
import { buildTable, createBlankHeadings, type Table } from "./table.ts";

export interface HeaderAndRows {
  /** 0 if there is no header. */
  headerLine: number;
  headings: string[];
  rows: Row[];
  table: Table;
}

const countFilledCells = (row: Row) => row.cells.filter(isFilled).length;

/** The index of the first row that is not a title. A header may leave every second cell blank. */
export function findFirstFullRow(rows: Row[]): number {
  const sample = rows.slice(-SAMPLE_ROW_COUNT);
  const medianCount = computeMedian(sample.map(countFilledCells));
  const minFilledCount = Math.max(Math.min(medianCount, 2), (medianCount - 1) / 2);
  const halfWidth = computeMedian(sample.map(getUsedWidth)) / 2;
  return Math.max(
    0,
    rows.findIndex(
      (row) => countFilledCells(row) >= minFilledCount && getUsedWidth(row) > halfWidth,
    ),
  );
}

/** The first non-title row is the header, unless most of its cells recur in the rows below it. */
export function findHeader(allRows: Row[], options: ReadOptions): HeaderAndRows {
  const userIndex = findUserHeader(allRows, options);
  if (userIndex !== undefined) return splitHeader(allRows, userIndex);
  const rows = allRows.slice(findFirstFullRow(allRows));
  const firstCells = rows[0]?.cells ?? [];
  const nextRows = rows
    .slice(1, SAMPLE_ROW_COUNT)
    .filter(({ cells }) => cells[0] !== firstCells[0]);
  const isData = (cell: string, c: number) =>
    isFilled(cell) &&
    (/^\d+[/|]\d+$/.test(cell) || nextRows.some(({ cells }) => cells[c] === cell));
  const isHeaderless = firstCells.filter(isData).length > firstCells.length / 2;
  return splitHeader(rows, isHeaderless ? -1 : 0);
}

/**
 * The index in `rows` of `headerLine`: -1 if it is 0 (no header), and undefined if it is not set.
 */
export function findUserHeader(rows: Row[], { headerLine }: ReadOptions): number | undefined {
  if (headerLine === undefined) return undefined;
  const index = rows.findIndex((row) => row.line === headerLine);
  if (index >= 0 || headerLine === 0) return index;
  throw new InputError({
    line: headerLine,
    found: "This line holds no headings.",
    fix: "Set the header line to the one that does, or to 0.",
  });
}

export function splitHeader(allRows: Row[], index: number): HeaderAndRows {
  const header: Row | undefined = allRows[index];
  // Concatenated tables repeat their header.
  const longestHeading = header?.cells.reduce((a, b) => (b.length > a.length ? b : a), "") ?? "";
  const isRepeatedHeader = (row: Row) =>
    header && mayContain(row, longestHeading) && row.cells.join() === header.cells.join();
  const rows = allRows.slice(index + 1).filter((row) => !isRepeatedHeader(row));
  const sample = rows.slice(0, SAMPLE_ROW_COUNT);
  const medianCount = computeMedian(sample.map(getUsedWidth));
  const rawHeadings = header?.cells.map((cell) => cell.trim()) ?? [];
  // R writes no heading for its column of row names.
  const hasRowNames =
    medianCount === rawHeadings.length + 1 &&
    rawHeadings.length > 2 &&
    rawHeadings.every(Boolean) &&
    inferRolesFromHeadings(rawHeadings)[0] !== "id";
  const headings = hasRowNames
    ? ["", ...rawHeadings]
    : [...rawHeadings, ...createBlankHeadings(Math.max(0, medianCount - rawHeadings.length))];
  // Encoding a row caches its width, so the check of extra cells follows it.
  const table = buildTable(headings, rows);
  for (const row of rows.filter((row) => getWidth(row) > headings.length)) {
    const extraCell = row.cells.slice(headings.length).find(isFilled);
    if (!extraCell) continue;
    throw new InputError({
      line: row.line,
      found: `${quoteText(extraCell)} lies beyond the table's ${formatUngroupedCount(headings.length, "column")}.`,
      fix: "Remove the extra cell, or quote the text that holds a separator.",
    });
  }
  return { headerLine: header?.line ?? 0, headings, rows, table };
}

/**
 * Some programs omit a row's trailing empty cells, which gives a warning. Otherwise a short row
 * indicates a lost cell or a truncated file, and throws.
 */
export function checkShortRows(roles: ColumnRole[], rows: Row[]): string[] {
  const minWidth = roles.findLastIndex(isMarker) + 1;
  const shortRows = rows.filter((row) => getWidth(row) < minWidth);
  if (shortRows.length === 0) return [];
  const hasEmptyMarker = ({ cells }: Row) =>
    cells.some((cell, c) => cell === "" && isMarker(roles[c]));
  if (rows.some(hasEmptyMarker) && !rows.some(({ cells }) => cells.at(-1) === "")) {
    const lines = formatTruncatedList(shortRows.map(({ line }) => String(line)));
    return [`Some rows stop early, and their last loci were read as missing: line ${lines}.`];
  }
  throw new InputError({
    line: shortRows[0].line,
    found: `This row has ${formatUngroupedCount(shortRows[0].cells.length, "cell")} for ${formatUngroupedCount(roles.length, "column")}.`,
    fix: "Give it a cell for every column, or remove it.",
  });
}
