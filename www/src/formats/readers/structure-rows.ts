import type { ReadOptions } from "../../model/read-options.ts";
import type { Row } from "../input/row.ts";
import {
  getSpacedRows,
  getUsedWidth,
  isFilled,
  isNumber,
  SAMPLE_ROW_COUNT,
  type Sheet,
} from "../input/sheet.ts";
import { findUserHeader } from "../table/header.ts";
import { isKeyHeading, pairHeadings } from "../table/headings.ts";
import { getMedianWidth, groupRuns, isAlleleCode, isInteger } from "./matrix.ts";

interface Matrix {
  header?: Row;
  rows: Row[];
  width: number;
  /** Rows of recessive alleles or map distances, below the header. */
  skippedRows: Row[];
}

/** Bands are often named by their sizes, so a row of numbers may still be a header. */
function isNameRow({ cells }: Row, next?: Row): boolean {
  const isAscending = (row: string[]) =>
    row.length > 5 && row.slice(3).every((cell, i) => Number(cell) > Number(row[i + 2]));
  if (!next || cells[0] === next.cells[0]) return false;
  return (
    isKeyHeading(cells[0]) ||
    (isAscending(cells) && next.cells.slice(2).every((cell) => cell.length <= 2))
  );
}

/** Separates the individuals from the rows above them, which are narrower or contain names. */
export function splitMatrix(allRows: Row[], options: ReadOptions = {}): Matrix {
  const width = getMedianWidth(allRows.slice(-SAMPLE_ROW_COUNT));
  const isIndividual = (row: Row, i: number) =>
    row.cells.length === width &&
    isAlleleCode(row.cells[width - 1]) &&
    !isNameRow(row, allRows[i + 1]);
  const userIndex = findUserHeader(allRows, options);
  const start = Math.max(
    0,
    allRows.findIndex((row, i) => i > (userIndex ?? -1) && isIndividual(row, i)),
  );
  const leadingRows = userIndex === -1 ? [] : allRows.slice(0, start);
  const isNumeric = (row: Row) => row.cells.every(isNumber);
  const header =
    userIndex === undefined
      ? (leadingRows.findLast(
          (row) => !isNumeric(row) && (!isShortIndividual(row) || isNameRow(row, allRows[start])),
        ) ?? leadingRows.find(isNumeric))
      : allRows[userIndex];
  const rowsAfterHeader = leadingRows.slice(header ? leadingRows.indexOf(header) + 1 : 0);
  const skippedRows = rowsAfterHeader.filter(
    (row) => isNumeric(row) && row.cells.length === header?.cells.length,
  );
  const rows = [
    ...rowsAfterHeader.filter((row) => !skippedRows.includes(row)),
    ...allRows.slice(start),
  ];
  return { header, rows, width, skippedRows };
}

const isShortIndividual = ({ cells }: Row) => cells.length > 3 && cells.slice(2).every(isInteger);

/**
 * Whether most ids occur on two consecutive rows. A missing row is tolerated so that it can be
 * reported.
 */
export function hasRowPairs(rows: Row[]): boolean {
  const runs = groupRuns(rows, 0);
  return runs.filter((run) => run.length === 2).length > runs.length / 2;
}

/** Detects label columns followed by integers, with no header or one that does not fit a table. */
export function isStructure(sheet: Sheet): boolean {
  const { header, rows, width } = splitMatrix(getSpacedRows(sheet, SAMPLE_ROW_COUNT));
  const alleleRows = rows.filter(({ cells }) =>
    cells
      .slice(Math.min(2, width - 1))
      .slice(-20)
      .every(isAlleleCode),
  );
  if (alleleRows.length <= rows.length / 2) return false;
  // Three columns with no header are more probably a population map with a year.
  if (!header) return width > 3;
  const names = header.cells;
  const hasNamePerColumn = names.length >= width - 1;
  const lastPair =
    names.length > 1 && pairHeadings(names[names.length - 2], names[names.length - 1]);
  const isPaired = lastPair && (lastPair.isCertain || names.length === width);
  if (hasNamePerColumn) return width > 2 && !isPaired && hasRowPairs(rows);
  return !isTableHeader(sheet, header);
}

/** Whether the header spans the label columns and all the loci, as a table's does. */
function isTableHeader(sheet: Sheet, { line }: Row): boolean {
  const rows = sheet.getRows();
  const header = rows.find((row) => row.line === line);
  if (!header || sheet.separator === "space") return false;
  const hasLabelHeadings = isFilled(header.cells[0]) || header.cells.slice(0, 2).some(isKeyHeading);
  return hasLabelHeadings && getUsedWidth(header) >= getUsedWidth(rows[rows.length - 1]) - 1;
}
