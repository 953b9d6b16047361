import { checkCellLimit } from "../dataset/limits.ts";
import { type Row, TextRow } from "../input/row.ts";
import { allocateCodes, type Codes } from "./codes.ts";
import { RowEncoder } from "./row-encoder.ts";

/** A dictionary-encoded column, so that each distinct value is classified and parsed once. */
export interface Column {
  heading: string;
  /** Trimmed, in order of first appearance. */
  values: string[];
  /** Each individual's index into `values`. */
  codes: Codes;
}

/** A file's cells with one row per individual. Every format except VCF is converted to this. */
export interface Table {
  columns: Column[];
  lines: number[];
  /** The second row of each individual, in formats with two rows per individual. */
  secondRows?: Table;
}

export const getCellValue = ({ values, codes }: Column, individual: number) =>
  values[codes[individual]];

export function decodeColumn({ values, codes }: Column): string[] {
  const cells = new Array<string>(codes.length);
  for (let i = 0; i < codes.length; i++) cells[i] = values[codes[i]];
  return cells;
}

/**
 * Trims `cell`, normalises it to NFC, and removes the apostrophe that escapes a spreadsheet
 * formula.
 */
export function normalizeCell(cell = ""): string {
  const text = cell.trim();
  if (!/^'|[^ -~]/.test(text)) return text;
  return text
    .normalize()
    .replaceAll("\u00a0", " ")
    .replace(/^'(?=[=+\-@])/, "");
}

/** Assigns codes to a column's cells in order of first appearance. */
class ColumnEncoder {
  readonly values: string[] = [];
  /** By cell, both as written and as normalised. */
  private readonly codes = new Map<string, number>();
  /** Labels come in runs, and comparing a string is faster than hashing it. */
  private previousCell?: string;
  private previousCode = 0;

  encodeCell(cell: string): number {
    if (cell === this.previousCell) return this.previousCode;
    let code = this.codes.get(cell);
    if (code === undefined) {
      const value = normalizeCell(cell);
      code = value === cell ? this.values.push(value) - 1 : this.encodeValue(value);
      this.codes.set(cell, code);
    }
    this.previousCell = cell;
    this.previousCode = code;
    return code;
  }

  private encodeValue(value: string): number {
    const code = this.codes.get(value) ?? this.values.push(value) - 1;
    this.codes.set(value, code);
    return code;
  }
}

export function buildColumn(heading: string, cells: string[]): Column {
  const encoder = new ColumnEncoder();
  const codes = allocateCodes(cells.length);
  for (let i = 0; i < cells.length; i++) codes[i] = encoder.encodeCell(cells[i]);
  return { heading, values: encoder.values, codes };
}

export function buildTable(headings: string[], rows: Row[]): Table {
  const [rowCount, columnCount] = [rows.length, headings.length];
  checkCellLimit(rowCount, columnCount);
  const codes = allocateCodes(rowCount, columnCount);
  const encoders = headings.map(() => new ColumnEncoder());
  const encodeCell = (c: number, cell: string) => encoders[c].encodeCell(cell);
  const rowEncoder = new RowEncoder(codes, columnCount, rowCount, encodeCell);
  const lines = rows.map((row, i) => {
    if (!(row instanceof TextRow && rowEncoder.encodeRow(row, i))) {
      const { cells } = row;
      for (let c = 0; c < columnCount; c++) codes[c * rowCount + i] = encodeCell(c, cells[c] ?? "");
    }
    return row.line;
  });
  const columns = headings.map((heading, c) => ({
    heading: normalizeCell(heading),
    values: encoders[c].values,
    codes: codes.subarray(c * rowCount, (c + 1) * rowCount),
  }));
  return { columns, lines };
}

export function buildTwoRowTable(headings: string[], rows: Row[]): Table {
  checkCellLimit(rows.length, headings.length);
  const buildHalf = (parity: number) =>
    buildTable(
      headings,
      rows.filter((_, i) => i % 2 === parity),
    );
  return { ...buildHalf(0), secondRows: buildHalf(1) };
}

export const createBlankHeadings = (count: number): string[] => new Array(count).fill("");
