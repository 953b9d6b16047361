import { InputError } from "../../model/errors.ts";
import { type ColumnRole, LAYOUTS, type Layout } from "../../model/read-options.ts";
import { formatLocusCount, formatUngroupedCount } from "../../model/text-format.ts";
import { getMarkerRole } from "../input/options.ts";
import type { Row } from "../input/row.ts";
import { isCount, isFilled } from "../input/sheet.ts";
import { classifyColumn, createColumnSplitter } from "../table/cells.ts";
import { checkShortRows, findUserHeader, splitHeader } from "../table/header.ts";
import { pairHeadings } from "../table/headings.ts";
import { createChoice } from "../table/preview.ts";
import type { Column } from "../table/table.ts";
import type { Reader } from "./reader.ts";

/** The number of leading rows searched for the counts, which may follow titles. */
const MAX_PREAMBLE_ROWS = 6;

const isCountRow = ({ cells }: Row) =>
  [0, 1, 2].every((c) => isCount(cells[c])) && Number(cells[2]) <= Number(cells[1]);
const isHeader = ({ cells }: Row) => isFilled(cells[2] ?? "") && !isCount(cells[1]);

/** Finds the row of counts and the header's index. The title row between them may be blank. */
function findPreamble(rows: Row[]) {
  const counts = rows.slice(0, MAX_PREAMBLE_ROWS).findIndex(isCountRow);
  const isTitle = ({ cells }: Row) => cells.filter(isFilled).length <= 2;
  if (counts < 0 || !rows.slice(0, counts).every(isTitle)) return undefined;
  // The title row's second cell is empty, and data cannot start directly below the counts.
  const header = rows
    .slice(0, counts + MAX_PREAMBLE_ROWS)
    .findIndex(
      (row, i) => i > counts && isHeader(row) && (i > counts + 1 || isFilled(row.cells[1])),
    );
  const isBelowTitle = header >= 0 && rows[header].line > rows[counts].line + 1;
  return isBelowTitle ? { counts: rows[counts], header } : undefined;
}

export const genalexReader: Reader = {
  usesSeparator: true,
  canRead: (sheet) => sheet.separator !== "space" && findPreamble(sheet.getRows()) !== undefined,

  parse(sheet, options) {
    const allRows = sheet.getRows();
    const preamble = findPreamble(allRows);
    if (!preamble) {
      throw new InputError({
        line: allRows[0]?.line,
        found: "This is not the top of a GenAlEx sheet.",
        fix: "Start with the numbers of loci, samples and populations, a title row and the headings.",
      });
    }
    const [locusCount, sampleCount] = preamble.counts.cells.map(Number);
    const { headerLine, rows, table } = splitHeader(
      allRows,
      findUserHeader(allRows, options) ?? preamble.header,
    );
    const createCountError = (found: string) =>
      new InputError({
        line: preamble.counts.line,
        found,
        fix: "Correct the count, or restore what is missing.",
      });
    if (rows.length !== sampleCount) {
      throw createCountError(
        `The header says ${formatUngroupedCount(sampleCount, "sample")}, but the file has ${rows.length}.`,
      );
    }
    const columns = table.columns.slice(2);
    const layout = options.layout ?? inferLayout(columns, locusCount);
    const width = layout === "two-column" ? 2 * locusCount : locusCount;
    // Coordinates and other extras come after an empty column.
    const hasExtraLoci =
      width < columns.length &&
      !isSpacer(columns[width]) &&
      columns.slice(width).some((column) => !column.heading && !isSpacer(column));
    if (width > columns.length || hasExtraLoci) {
      const usedCount = columns.findLastIndex((column) => !isSpacer(column)) + 1;
      throw createCountError(
        `The header says ${formatLocusCount(locusCount)}, but ${formatUngroupedCount(usedCount, "column")} follow the population.`,
      );
    }
    const extras = columns
      .slice(width)
      .map((column): ColumnRole => (isSpacer(column) ? "ignore" : "label"));
    const roles: ColumnRole[] = [
      "id",
      "population",
      ...new Array<ColumnRole>(width).fill(getMarkerRole(layout)),
      ...extras,
    ];
    const warnings = checkShortRows(roles, rows);
    if (extras[0] === "label") {
      warnings.push(
        `The header says ${formatLocusCount(locusCount)}, so the columns from ${columns[width].heading} on were read as labels.`,
      );
    }
    return {
      format: "genalex",
      table,
      roles,
      getSplitter: (c) =>
        layout === "one-column" ? createColumnSplitter(table.columns[c]) : undefined,
      choices: [createChoice("headerLine", headerLine), createChoice("layout", layout, LAYOUTS)],
      warnings,
    };
  },
};

const isSpacer = (column: Column) => !column.heading && column.values.join("") === "";

function inferLayout(columns: Column[], locusCount: number): Layout {
  const spacer = columns.findIndex(isSpacer);
  const usedCount = spacer < 0 ? columns.length : spacer;
  const getPair = (c: number) =>
    c + 1 < usedCount && pairHeadings(columns[c].heading, columns[c + 1].heading);
  const first = getPair(0);
  const isPaired = first && (first.isCertain || (locusCount > 1 && getPair(2 * locusCount - 2)));
  if (isPaired || usedCount === 2 * locusCount) return "two-column";
  const shapes = columns.slice(0, locusCount).map(classifyColumn);
  return shapes.every((shape) => shape === "binary" || shape === "empty") ? "band" : "haploid";
}
