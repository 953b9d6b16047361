import { QUOTE, type ScannedLine, SPACE, type TextRow } from "../input/row.ts";
import { CellCache, MAX_CACHED_CELL_BYTES } from "./cell-cache.ts";
import type { Codes } from "./codes.ts";

const MAX_SHORT_CELL_BYTES = 3;
const MAX_SHORT_CELL_CODE = 0xfe;
/** Log2 of the slots per column in the cache of short cells. */
const SLOT_BITS = 4;

/** The slot for a short cell whose bytes, read as a big-endian integer, are `key`. */
const getSlot = (column: number, key: number) =>
  (column << SLOT_BITS) | ((key ^ (key >> 6) ^ (key >> 13)) & ((1 << SLOT_BITS) - 1));

/**
 * Encodes text rows without allocating a string per cell. A cell's code comes from the first of:
 * `shortCells`, which is read during the scan; `cache`; and `encodeCell`, which takes a string.
 */
export class RowEncoder {
  /** A direct-mapped cache. A slot holds `key << 8 | (code + 1)`, or 0 if it is empty. */
  private readonly shortCells: Int32Array;
  private readonly cache = new CellCache();
  /** The columns of the current row that have no code yet. */
  private readonly pendingColumns: Int32Array;

  /** `codes` is the output: a column-major matrix of `columnCount` by `rowCount`. */
  constructor(
    private readonly codes: Codes,
    private readonly columnCount: number,
    private readonly rowCount: number,
    private readonly encodeCell: (column: number, cell: string) => number,
  ) {
    this.shortCells = new Int32Array(columnCount << SLOT_BITS);
    this.pendingColumns = new Int32Array(columnCount);
  }

  /** Writes the codes of `row` at `rowIndex`. Returns false if it has too few cells. */
  encodeRow(row: TextRow, rowIndex: number): boolean {
    const line = row.delimiter === SPACE ? row.scan() : row.load();
    const pendingCount =
      row.delimiter === SPACE ? this.listAllColumns(row) : this.scanShortCells(row, line, rowIndex);
    if (pendingCount < 0) return false;
    const missCount = this.lookUpPendingCells(line, pendingCount, rowIndex);
    for (let i = 0; i < missCount; i++) this.encodeMiss(line, this.pendingColumns[i], rowIndex);
    return true;
  }

  private listAllColumns(row: TextRow): number {
    for (let column = 0; column < this.columnCount; column++) this.pendingColumns[column] = column;
    return row.width < this.columnCount ? -1 : this.columnCount;
  }

  /**
   * Scans a delimited line and writes the codes that `shortCells` holds. For the other cells, sets
   * `line.bounds` and `pendingColumns`. Returns their count, or -1 if the row has too few cells.
   */
  private scanShortCells(row: TextRow, line: ScannedLine, rowIndex: number): number {
    const { shortCells, codes, columnCount, rowCount, pendingColumns } = this;
    const { bytes, byteCount, bounds } = line;
    const { delimiter } = row;
    let pendingCount = 0;
    let column = 0;
    let offset = 0;
    for (; column < columnCount && offset <= byteCount; column++, offset++) {
      let terminator = delimiter;
      let byte = bytes[offset];
      if (byte === QUOTE) {
        terminator = QUOTE;
        byte = bytes[++offset];
      }
      const start = offset;
      let key = 0;
      for (; byte !== terminator; byte = bytes[++offset]) key = (key << 8) | byte;
      const entry = offset - start <= MAX_SHORT_CELL_BYTES ? shortCells[getSlot(column, key)] : 0;
      if (entry !== 0 && entry >>> 8 === key) {
        codes[column * rowCount + rowIndex] = (entry & 0xff) - 1;
      } else {
        bounds[2 * column] = start;
        bounds[2 * column + 1] = offset;
        pendingColumns[pendingCount++] = column;
      }
      if (terminator === QUOTE) offset++;
    }
    if (offset > byteCount) row.width = column;
    return column < columnCount ? -1 : pendingCount;
  }

  /** Writes the codes that `cache` holds, leaves the misses in `pendingColumns` and counts them. */
  private lookUpPendingCells(line: ScannedLine, pendingCount: number, rowIndex: number): number {
    const { cache, codes, rowCount, pendingColumns } = this;
    const { view, bounds } = line;
    let missCount = 0;
    for (let i = 0; i < pendingCount; i++) {
      const column = pendingColumns[i];
      const start = bounds[2 * column];
      const length = bounds[2 * column + 1] - start;
      const code =
        length <= MAX_CACHED_CELL_BYTES ? cache.getCode(column, view, start, length) : -1;
      if (code < 0) pendingColumns[missCount++] = column;
      else codes[column * rowCount + rowIndex] = code;
    }
    return missCount;
  }

  private encodeMiss(line: ScannedLine, column: number, rowIndex: number): void {
    const code = this.encodeCell(column, line.getCell(column));
    this.codes[column * this.rowCount + rowIndex] = code;
    const start = line.bounds[2 * column];
    const length = line.bounds[2 * column + 1] - start;
    if (length > MAX_CACHED_CELL_BYTES) return;
    if (length <= MAX_SHORT_CELL_BYTES && code <= MAX_SHORT_CELL_CODE && line.delimiter !== SPACE) {
      const key = length === 0 ? 0 : line.view.getInt32(start) >>> (32 - 8 * length);
      const slot = getSlot(column, key);
      if (this.shortCells[slot] === 0) {
        this.shortCells[slot] = (key << 8) | (code + 1);
        return;
      }
    }
    this.cache.addCode(column, line.view, start, length, code);
  }
}
