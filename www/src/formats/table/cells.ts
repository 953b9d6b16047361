import { isAlleleSize, normalizeAllele } from "../dataset/locus.ts";
import type { Column } from "./table.ts";

/** Splits a cell into its alleles, or returns undefined if it is not a genotype. */
export type Splitter = (cell: string) => string[] | undefined;

const NO_VALUE = /^(|na|n\/a|#n\/a|nan|null|\?|\.)$/i;
const NEGATIVE_CODE = /^-(1|9+)(\.0+)?$/;
const DELIMITED = /^([^\s/|:]+) ?[/|:] ?([^\s/|:]+)$/;
const SPACED = /^([ACGT]|\d{2,3})[ ,_-]([ACGT]|\d{2,3})$/;
const LETTER_PAIR = /^([ACGTN-]{2}|[XY]{2}|[AB]{2}|[ID]{2})$/i;
const ALLELE = /^(-9|\d+([.,]\d\d?)?|[\d.]+[eE]\+\d+|[ACGTNXYDIB*_-]+|[acgtn]+|\?|\.|NA)$/;
const MONTH = "(jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*";
const DATE = new RegExp(
  `^(\\d+[-./ ]+${MONTH}([-./ ]\\d+)?|${MONTH}[-./ ]\\d+|\\d{1,4}([-./])\\d\\d?\\4\\d{2,4})$`,
  "i",
);

export const isNoLabel = (cell: string) => cell === "" || cell === "NA" || cell === "#N/A";
export const isNoValue = (cell: string) => NO_VALUE.test(cell);
/** Whether `cell` means missing in every file. Zero does so only in some. */
export const isMissingCode = (cell: string) => NO_VALUE.test(cell) || NEGATIVE_CODE.test(cell);
export const isZero = (cell: string) => /^0+(\.0+)?$/.test(cell);
export const isDate = (cell: string) => DATE.test(cell);
export const isAllele = (cell: string) => ALLELE.test(cell);

const BAND_STATES = new Map([
  ["1", "1"],
  ["true", "1"],
  ["0", "0"],
  ["false", "0"],
]);

/** "1" for a present band, "0" for an absent band, and undefined for any other cell. */
export const parseBandState = (cell: string) =>
  BAND_STATES.get(normalizeAllele(cell).toLowerCase());

/**
 * A splitter for two concatenated alleles of `digitCount` digits, as in 098102. Leading zeros are
 * optional.
 */
export const createDigitSplitter =
  (digitCount: number): Splitter =>
  (cell) => {
    if (!/^\d+$/.test(cell) || cell.length > 2 * digitCount) return undefined;
    const padded = cell.padStart(2 * digitCount, "0");
    return [padded.slice(0, digitCount), padded.slice(digitCount)];
  };

export const splitGenotype: Splitter = (cell) =>
  LETTER_PAIR.test(cell)
    ? [cell[0], cell[1]]
    : (DELIMITED.exec(cell) ?? SPACED.exec(cell))?.slice(1);

/** The splitter for a column known to have a complete genotype in each cell. */
export function createColumnSplitter({ values }: Column): Splitter {
  const maxDigitCount = values.reduce(
    (max, cell) => (/^\d+$/.test(cell) ? Math.max(max, cell.length) : max),
    0,
  );
  const isPacked =
    maxDigitCount <= 6 && !values.some((cell) => !isMissingCode(cell) && splitGenotype(cell));
  return isPacked && maxDigitCount > 1
    ? createDigitSplitter(Math.ceil(maxDigitCount / 2))
    : splitGenotype;
}

/** The class of the majority of a column's distinct values. */
export type Shape = "empty" | "binary" | "delimited" | "letter-pair" | "allele" | "date" | "text";

export function classifyColumn(column: Column): Shape {
  if (isBinary(column)) return "binary";
  const cells = filterWithLimit(
    column.values,
    200,
    (cell) => !isMissingCode(cell) && !isZero(cell),
  );
  if (cells.length === 0) return "empty";
  const isMajority = (predicate: (cell: string) => unknown) =>
    2 * cells.filter(predicate).length >= cells.length;
  if (isMajority((cell) => !LETTER_PAIR.test(cell) && splitGenotype(cell)?.every(isAllele)))
    return "delimited";
  if (isMajority((cell) => LETTER_PAIR.test(cell))) return "letter-pair";
  if (isMajority(isAllele)) return "allele";
  return isMajority(isDate) ? "date" : "text";
}

/** The first `maxCount` cells that satisfy `predicate`. */
function filterWithLimit(cells: string[], maxCount: number, predicate: (cell: string) => boolean) {
  const matches: string[] = [];
  for (let i = 0; i < cells.length && matches.length < maxCount; i++) {
    if (predicate(cells[i])) matches.push(cells[i]);
  }
  return matches;
}

/**
 * Tolerates up to 3 text values, so that they are reported as errors and do not make the column a
 * label.
 */
function isBinary({ values, codes }: Column): boolean {
  const sample = filterWithLimit(values, 20, (cell) => !isMissingCode(cell));
  const nonBandCells = sample.filter((cell) => !parseBandState(cell));
  if (nonBandCells.length === 0)
    return sample.length > 0 && values.every((cell) => isMissingCode(cell) || parseBandState(cell));
  if (nonBandCells.length > 3 || nonBandCells.some(isAlleleSize)) return false;
  const isBand = values.map((cell) => Boolean(parseBandState(cell)));
  const hasOnes = values.some((cell) => parseBandState(cell) === "1");
  return hasOnes && codes.filter((code) => isBand[code]).length > codes.length / 2;
}
