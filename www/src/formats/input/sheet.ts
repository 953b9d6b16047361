import { type ReadOptions, SEPARATORS } from "../../model/read-options.ts";
import { checkSplitLimit } from "../dataset/limits.ts";
import type { parseQuotedRows } from "./quoted-rows.ts";
import { getCell, type Row, TextRow } from "./row.ts";

/** A text file, or one sheet of a workbook. */
export interface Sheet {
  /** Defined only for a workbook's sheet. */
  name?: string;
  lines: string[];
  separator: keyof typeof SEPARATORS;
  /** The non-empty rows, without leading `#` comments. Cells are not trimmed. */
  getRows(): Row[];
}

const LINE_END = /\r\n?|\n/;
/** Rows sampled to detect a file's structure: enough to reach past any title rows. */
export const SAMPLE_ROW_COUNT = 25;

export const isFilled = (cell: string) => cell.trim() !== "";
export const isCount = (cell = "") => /^\s*\d+\s*$/.test(cell);
export const isNumber = (cell = "") => /^-?\d+([.,]\d+)?(e-?\d+)?$/i.test(cell);
/** The row's cell count, excluding trailing empty cells. */
export const getUsedWidth = ({ cells }: Row) => cells.findLastIndex(isFilled) + 1;
export const computeMedian = (numbers: number[]) =>
  numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? 0;

/** Trims `line`, including the trailing separators that a spreadsheet pads it with. */
export function trimPadding(line: string): string {
  let end = line.length;
  while (end > 0 && " \t,;".includes(line[end - 1])) end--;
  return line.slice(0, end).trim();
}

/**
 * The first `maxRowCount` rows (default: all) of a whitespace-separated format, which has no empty
 * cells.
 */
export function getSpacedRows(sheet: Sheet, maxRowCount?: number): Row[] {
  const rows = sheet.getRows().slice(0, maxRowCount);
  if (sheet.separator === "space") return rows;
  const isTabText = sheet.separator === "tab" && sheet.name === undefined;
  return rows.map((row, i) => {
    const spaced = spacedRowCache.get(row) ?? toSpacedRow(row, isTabText);
    if (i < SAMPLE_ROW_COUNT) spacedRowCache.set(row, spaced);
    return spaced;
  });
}

/** Caches the first SAMPLE_ROW_COUNT rows, which each reader inspects to detect its format. */
const spacedRowCache = new WeakMap<Row, Row>();

function toSpacedRow(row: Row, isTabText: boolean): Row {
  const spaced = isTabText && row instanceof TextRow && !row.text.includes(" ") && row.toSpaced();
  if (spaced) return spaced;
  const { line, cells } = row;
  const isCompact = !isTabText && row instanceof TextRow && !/\s/.test(row.text);
  if (isCompact && !cells.includes("")) return { line, cells };
  const trimmed = cells.map((cell) => cell.trim()).filter(Boolean);
  // If tabs separate all the alleles, a space is part of an id or a population name.
  const hasMixedSeparators =
    isTabText && (trimmed.length < 4 || trimmed.slice(2).some((cell) => cell.includes(" ")));
  return { line, cells: hasMixedSeparators ? trimmed.join(" ").split(/ +/) : trimmed };
}

const hasContent = (row: Row) =>
  (row instanceof TextRow && /\w/.test(row.text)) || row.cells.some((cell) => /[^\s-]/.test(cell));

/** Removes empty rows, rows of dashes, leading comments and empty leading columns. */
export function cleanRows(allRows: Row[]): Row[] {
  const nonEmptyRows = allRows.filter(hasContent);
  // "#Sample" is a column heading, while "# Stacks" starts a comment.
  const isComment = ({ cells }: Row) =>
    /^#([ #]|$)/.test(cells[0]) || (cells[0][0] === "#" && !cells.slice(1).some(isFilled));
  const rows = nonEmptyRows.slice(
    Math.max(
      0,
      nonEmptyRows.findIndex((row) => !isComment(row)),
    ),
  );
  if (rows.some((row) => isFilled(getCell(row, 0) ?? ""))) return rows;
  const emptyColumnCount = rows.reduce(
    (minIndex, { cells }) => Math.min(minIndex, cells.findIndex(isFilled)),
    Infinity,
  );
  return rows.map(({ line, cells }) => ({ line, cells: cells.slice(emptyColumnCount) }));
}

export const splitLines = (text: string) => text.split(text.includes("\r") ? LINE_END : "\n");

/** `parseQuoted` is required if any line contains a quotation mark. */
export function createTextSheet(
  lines: string[],
  options: ReadOptions,
  parseQuoted?: typeof parseQuotedRows,
): Sheet {
  let separator = options.separator;
  let rows: Row[] | undefined;
  const sheet: Sheet = {
    lines,
    get separator() {
      separator ??= detectSeparator(lines);
      return separator;
    },
    getRows() {
      rows ??= cleanRows(parseRows(lines, SEPARATORS[sheet.separator], parseQuoted));
      return rows;
    },
  };
  return sheet;
}

function parseRows(
  lines: string[],
  delimiter: string,
  parseQuoted?: typeof parseQuotedRows,
): Row[] {
  let splitLength = 0;
  const onSplit = (text: string) => {
    splitLength += text.length;
    checkSplitLimit(splitLength);
    return text;
  };
  const rows: Row[] = [];
  for (let i = 0; i < lines.length; i++) {
    const row = TextRow.create(i + 1, lines[i], delimiter, onSplit);
    if (row) rows.push(row);
    else if (delimiter === " " || !parseQuoted)
      rows.push({ line: i + 1, cells: splitSpacedCells(onSplit(lines[i])) });
    else return rows.concat(parseQuoted(onSplit(lines.slice(i).join("\n")), i + 1, delimiter));
  }
  return rows;
}

function splitSpacedCells(line: string): string[] {
  if (!line.includes('"')) return line.match(/\S+/g) ?? [];
  return [...line.matchAll(/"([^"]*)"|\S+/g)].map((match) => match[1] ?? match[0]);
}

/** Samples the last lines, which are data even if the file starts with titles or locus names. */
function detectSeparator(lines: string[]): Sheet["separator"] {
  const sample: string[] = [];
  for (let i = lines.length - 1; i >= 0 && sample.length < SAMPLE_ROW_COUNT; i--) {
    if (isFilled(lines[i])) sample.push(lines[i].slice(0, 2000).replace(/"[^"]*"/g, ""));
  }
  let bestSeparator: Sheet["separator"] = "space";
  let maxCount = 0;
  for (const name of ["tab", "semicolon", "comma", "bar"] as const) {
    const count = computeMedian(sample.map((line) => line.split(SEPARATORS[name]).length - 1));
    if (count > maxCount) [bestSeparator, maxCount] = [name, count];
  }
  return bestSeparator;
}
