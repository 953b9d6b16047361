import { createLimitError, MAX_COLUMNS } from "../dataset/limits.ts";

export interface Row {
  line: number;
  readonly cells: string[];
}

export const SPACE = 32;
export const QUOTE = 34;
/** Padding that allows an 8-byte read at a line's last byte. */
const PADDING_BYTES = 8;

const [encoder, decoder] = [new TextEncoder(), new TextDecoder("utf-8", { ignoreBOM: true })];

/** One line as UTF-8, which is several times faster to scan than a string, and its cell bounds. */
export class ScannedLine {
  /** The line's `byteCount` bytes, followed by `delimiter` as a sentinel. */
  bytes = new Uint8Array(0);
  byteCount = 0;
  delimiter = SPACE;
  view = new DataView(this.bytes.buffer);
  /** Each cell's start and end offsets in `bytes`. */
  bounds = new Int32Array(0);
  private text = "";
  private isAscii = true;

  /** Encodes `text` into `bytes`, without setting `bounds`. */
  load(text: string, delimiter: number): void {
    if (this.bytes.length < 3 * text.length + PADDING_BYTES) {
      this.bytes = new Uint8Array(Math.floor(3.3 * text.length) + PADDING_BYTES);
      this.view = new DataView(this.bytes.buffer);
      this.bounds = new Int32Array(2 * Math.min(this.bytes.length, MAX_COLUMNS));
    }
    const { written } = encoder.encodeInto(text, this.bytes);
    this.text = text;
    this.isAscii = written === text.length;
    this.byteCount = written;
    this.delimiter = delimiter;
    this.bytes[written] = delimiter;
  }

  /** Sets `bounds`. Returns the cell count, or -1 if a quotation mark does not enclose a whole cell. */
  findCells(): number {
    const findBounds = this.delimiter === SPACE ? findSpacedCells : findDelimitedCells;
    const width = findBounds(this.bytes, this.byteCount, this.bounds, this.delimiter);
    if (width > MAX_COLUMNS)
      throw createLimitError(`${MAX_COLUMNS / 1e6} million columns`, "Export a VCF.");
    return width;
  }

  getCell(column: number): string {
    const start = this.bounds[2 * column];
    const end = this.bounds[2 * column + 1];
    return this.isAscii
      ? this.text.slice(start, end)
      : decoder.decode(this.bytes.subarray(start, end));
  }
}

function findDelimitedCells(
  bytes: Uint8Array,
  length: number,
  bounds: Int32Array,
  delimiter: number,
) {
  let boundCount = 0;
  for (let offset = 0; offset <= length; offset++) {
    if (bytes[offset] === QUOTE) {
      bounds[boundCount++] = ++offset;
      while (offset < length && bytes[offset] !== QUOTE) offset++;
      bounds[boundCount++] = offset++;
      if (offset > length || bytes[offset] !== delimiter) return -1;
    } else {
      bounds[boundCount++] = offset;
      while (bytes[offset] !== delimiter) offset++;
      bounds[boundCount++] = offset;
    }
  }
  return boundCount / 2;
}

function findSpacedCells(bytes: Uint8Array, length: number, bounds: Int32Array) {
  let boundCount = 0;
  for (let offset = 0; offset < length; offset++) {
    if (bytes[offset] <= SPACE) continue;
    bounds[boundCount++] = offset;
    while (bytes[offset] > SPACE) offset++;
    bounds[boundCount++] = offset;
  }
  return boundCount / 2;
}

const sharedLine = new ScannedLine();

/**
 * A line of a text file, split into cells on first access to `cells`. Most rows never are: one
 * string per cell would dominate the reading time and use many times the file's size in memory.
 */
export class TextRow implements Row {
  private cachedCells?: string[];
  /** -1 until the row is first scanned. */
  private cellCount = -1;

  private constructor(
    readonly line: number,
    readonly text: string,
    readonly delimiter: number,
    private readonly onSplit: (text: string) => void,
  ) {}

  /**
   * Returns undefined unless every quotation mark encloses an entire cell. A `delimiter` of " "
   * matches any whitespace.
   */
  static create(line: number, text: string, delimiter: string, onSplit: (text: string) => void) {
    const code = delimiter.charCodeAt(0);
    if (code === SPACE && /[^\t !#-~]/.test(text)) return undefined;
    const row = new TextRow(line, text, code, onSplit);
    // Any other line is valid, so its scan is deferred until its cells are encoded.
    const needsValidation = text.length >= MAX_COLUMNS || text.includes('"');
    return needsValidation && row.width < 0 ? undefined : row;
  }

  /** The result is valid until the next row is loaded or scanned. */
  load(): ScannedLine {
    sharedLine.load(this.text, this.delimiter);
    return sharedLine;
  }

  /** Like `load`, but also finds the bounds of the cells. */
  scan(): ScannedLine {
    this.cellCount = this.load().findCells();
    return sharedLine;
  }

  /** Saves a scan, for a caller that has counted the cells itself. */
  set width(cellCount: number) {
    this.cellCount = cellCount;
  }

  get width(): number {
    if (this.cellCount < 0) this.scan();
    return this.cellCount;
  }

  get cells(): string[] {
    if (!this.cachedCells) {
      this.onSplit(this.text);
      const line = this.scan();
      this.cachedCells = [];
      for (let c = 0; c < this.width; c++) this.cachedCells.push(line.getCell(c));
    }
    return this.cachedCells;
  }

  /** The same line, parsed as whitespace-separated. */
  toSpaced() {
    return TextRow.create(this.line, this.text, " ", this.onSplit);
  }
}

export const getWidth = (row: Row) => (row instanceof TextRow ? row.width : row.cells.length);

/** The cell at `column`, which counts from the end if it is negative. */
export function getCell(row: Row, column: number): string | undefined {
  if (!(row instanceof TextRow)) return row.cells.at(column);
  const line = row.scan();
  const c = column < 0 ? row.width + column : column;
  return c >= 0 && c < row.width ? line.getCell(c) : undefined;
}

/** A prefilter: false only if no cell contains `text`. Faster than comparing cells. */
export const mayContain = (row: Row, text: string) =>
  !(row instanceof TextRow) || row.text.includes(text);
