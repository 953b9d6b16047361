// Seeded mutations of valid inputs.
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";

/** A pseudorandom generator whose output depends only on `seed`. */
export function createRandom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const drawInteger = (count) => {
    state = (state + 0x6d2b79f5) | 0;
    const mixed = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d);
    return (Math.imul(mixed ^ (mixed >>> 12), 0x297a2d39) >>> 8) % Math.max(1, count);
  };
  const drawItem = (items) => items[drawInteger(items.length)];
  const drawArray = (maxLength, createItem) =>
    Array.from({ length: drawInteger(maxLength + 1) }, createItem);
  return { drawInteger, drawItem, drawArray };
}

const NUMBERS = ["0", "-1", "-9", "00", "1e9", "65535", "999999999", "4294967296", "1.5", "1,5"];
const WORDS = ["NA", "Pop", "pop 2", "__proto__", "constructor", "#CHROM", "id", "3-Mar", "A", "é"];
const PUNCTUATION = [..."\n\r\t ,;|\"'/:.-#={}[]<>?\0\u00a0\ufeff\u2028", "\r\n", '""', "\nPop\n"];
const TOKENS = [...NUMBERS, ...WORDS, ...PUNCTUATION];

/** Applies 1 to 4 edits, each to characters, words or lines. */
export function mutateText(text, { drawInteger, drawItem }) {
  const edits = [
    (parts, index) => parts.toSpliced(index, 1 + drawInteger(3)),
    (parts, index) => parts.slice(0, index),
    (parts, index) => parts.toSpliced(index, drawInteger(2), drawItem(TOKENS)),
    (parts, index) => parts.toSpliced(index, drawInteger(2), drawItem(parts) ?? ""),
    (parts, index) =>
      parts.toSpliced(index, 0, ...new Array(drawItem([1, 2, 30])).fill(parts[index] ?? "")),
    (parts, index) => parts.map((part) => (part === parts[index] ? drawItem(TOKENS) : part)),
  ];
  let mutated = text;
  for (let editCount = 1 + drawInteger(4); editCount > 0; editCount--) {
    const parts = mutated.split(drawItem(["", /(\W)/, /(\W)/, /(?<=\n)/]));
    mutated = drawItem(edits)(parts, drawInteger(parts.length)).join("");
  }
  return mutated;
}

export function mutateBytes(bytes, { drawInteger, drawItem }) {
  const mutated = Uint8Array.from(
    bytes.subarray(0, drawInteger(8) ? undefined : drawInteger(bytes.length)),
  );
  for (let editCount = 1 + drawInteger(3); editCount > 0; editCount--) {
    // A zip archive's central directory is at its end.
    const index = drawInteger(2)
      ? drawInteger(mutated.length)
      : mutated.length - 1 - drawInteger(200);
    mutated.fill(drawItem([0, 127, 255, drawInteger(256)]), index, index + drawItem([1, 1, 2, 4]));
  }
  return mutated;
}

const VALUES = [null, true, 0, -1, 1.5, 2 ** 32, 1e308, "", "x", "__proto__", [], [[]], [null], {}];

/** Replaces, removes or adds one value, at any depth. */
export function mutateJson(value, random) {
  const { drawInteger, drawItem } = random;
  const keys = value && typeof value === "object" ? Object.keys(value) : [];
  if (keys.length === 0 || drawInteger(12) === 0)
    return typeof value === "string" && drawInteger(2)
      ? mutateText(value, random)
      : drawItem(VALUES);
  const key = drawInteger(10) ? drawItem(keys) : drawItem([...WORDS, `${keys.length}`]);
  const entries = Object.entries(value).filter(([other]) => other !== key || drawInteger(10));
  const changed = new Map(entries).set(key, mutateJson(value[key], random));
  if (drawInteger(10) === 0) changed.delete(key);
  return Array.isArray(value) ? [...changed.values()] : Object.fromEntries(changed);
}

/** Returns a function that mutates the bytes of `archive` or, 3 times in 4, one of its entries. */
export function createArchiveMutator(archive) {
  const files = unzipSync(archive);
  return (random, mutateEntry = mutateText) => {
    if (random.drawInteger(4) === 0) return mutateBytes(archive, random);
    const name = random.drawItem(Object.keys(files));
    const mutated = strToU8(mutateEntry(strFromU8(files[name]), random, name));
    return zipSync({ ...files, [name]: mutated }, { level: 0, mtime: new Date(2000, 0) });
  };
}
