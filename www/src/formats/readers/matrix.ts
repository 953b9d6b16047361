import { InputError } from "../../model/errors.ts";
import { formatLocusCount, formatUngroupedCount } from "../../model/text-format.ts";
import { isBase } from "../dataset/locus.ts";
import type { Row } from "../input/row.ts";
import { getCell, getWidth } from "../input/row.ts";
import { computeMedian } from "../input/sheet.ts";
import { isMissingCode } from "../table/cells.ts";

export const isInteger = (cell: string) => /^-?\d+(\.0+)?$/.test(cell);

export const isAlleleCode = (cell: string) =>
  isInteger(cell) || isBase(cell) || isMissingCode(cell);

export const getMedianWidth = (rows: Row[]) => computeMedian(rows.map(getWidth));

/** Checks that every row has the median width. With `loci`, the error reports an allele count. */
export function checkWidths(
  rows: Row[],
  idColumn: number,
  loci?: { count: number; labelColumns: number },
): void {
  const width = getMedianWidth(rows);
  const invalidRow = rows.find((row) => getWidth(row) !== width);
  if (!invalidRow) return;
  const subject = invalidRow.cells[idColumn] ?? "This row";
  throw new InputError({
    line: invalidRow.line,
    found: loci
      ? `${subject} has ${formatUngroupedCount(Math.max(0, invalidRow.cells.length - loci.labelColumns), "allele")} for ${formatLocusCount(loci.count)}.`
      : `${subject} has ${formatUngroupedCount(invalidRow.cells.length, "column")}, where most rows have ${width}.`,
    fix: "Give every row the same columns, with a code for each missing allele and no spaces in names.",
  });
}

/** Groups consecutive rows that have the same value in `column`. */
export function groupRuns(rows: Row[], column: number): Row[][] {
  const runs: Row[][] = [];
  const keys = rows.map((row) => getCell(row, column));
  rows.forEach((row, i) => {
    if (i === 0 || keys[i] !== keys[i - 1]) runs.push([]);
    runs[runs.length - 1].push(row);
  });
  return runs;
}

export function checkRowPairs(runs: Row[][], idColumn: number): void {
  const oddRun = runs.find((run) => run.length % 2 === 1);
  if (!oddRun) return;
  throw new InputError({
    line: oddRun[0].line,
    found: `${oddRun[0].cells.at(idColumn)} has ${oddRun.length === 1 ? "one row" : `${oddRun.length} rows`}, while the others have two.`,
    fix: "Give each individual two rows, one after the other, with the same id.",
  });
}
