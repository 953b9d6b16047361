/** Each row's index into a list of distinct values. */
export type Codes = Uint16Array | Uint32Array;

/** A code is less than `rowCount`, so 16 bits suffice for most files. */
export const allocateCodes = (rowCount: number, columnCount = 1): Codes =>
  new (rowCount <= 1 << 16 ? Uint16Array : Uint32Array)(rowCount * columnCount);
