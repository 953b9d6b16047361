export const MAX_CACHED_CELL_BYTES = 8;
/** By cell length in bytes, the masks that select the cell from two little-endian 32-bit words. */
const LOW_MASKS = Int32Array.of(0, 0xff, 0xffff, 0xffffff, -1, -1, -1, -1, -1);
const HIGH_MASKS = Int32Array.of(0, 0, 0, 0, 0, 0xff, 0xffff, 0xffffff, -1);

/**
 * An open-addressed hash table from a column and a cell's bytes to the cell's code. The cell is the
 * `length` bytes (at most MAX_CACHED_CELL_BYTES) at offset `start` of `view`.
 */
export class CellCache {
  /** Four integers per slot: the cell's two words, its column + 1, and its code. */
  private slots = new Int32Array(4 << 10);
  private entryCount = 0;

  /** Returns -1 if the cell is absent. */
  getCode(column: number, view: DataView, start: number, length: number): number {
    const { slots } = this;
    const low = view.getInt32(start, true) & LOW_MASKS[length];
    const high = view.getInt32(start + 4, true) & HIGH_MASKS[length];
    const slot = findSlot(slots, low, high, column + 1);
    return slots[slot + 2] === 0 ? -1 : slots[slot + 3];
  }

  addCode(column: number, view: DataView, start: number, length: number, code: number): void {
    const low = view.getInt32(start, true) & LOW_MASKS[length];
    const high = view.getInt32(start + 4, true) & HIGH_MASKS[length];
    setEntry(this.slots, low, high, column + 1, code);
    // The load factor stays at or below 1/3.
    if (12 * ++this.entryCount > this.slots.length) this.slots = doubleCapacity(this.slots);
  }
}

function doubleCapacity(slots: Int32Array) {
  const doubled = new Int32Array(2 * slots.length);
  for (let i = 0; i < slots.length; i += 4) {
    if (slots[i + 2] !== 0) setEntry(doubled, slots[i], slots[i + 1], slots[i + 2], slots[i + 3]);
  }
  return doubled;
}

function setEntry(slots: Int32Array, low: number, high: number, column: number, code: number) {
  const slot = findSlot(slots, low, high, column);
  slots[slot] = low;
  slots[slot + 1] = high;
  slots[slot + 2] = column;
  slots[slot + 3] = code;
}

/** The offset of the slot that holds the key, or else of the first empty slot probed. */
function findSlot(slots: Int32Array, low: number, high: number, column: number): number {
  const hash = Math.imul(
    low ^ Math.imul(high + Math.imul(column, 0x27d4eb2f), 0x85ebca6b),
    0x9e3779b1,
  );
  const mask = slots.length - 4;
  let slot = (hash >>> (Math.clz32(mask) + 2)) << 2;
  while (
    slots[slot + 2] !== 0 &&
    (slots[slot] !== low || slots[slot + 1] !== high || slots[slot + 2] !== column)
  )
    slot = (slot + 4) & mask;
  return slot;
}
