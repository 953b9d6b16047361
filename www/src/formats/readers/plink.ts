import { InputError } from "../../model/errors.ts";
import type { ColumnRole } from "../../model/read-options.ts";
import type { Row } from "../input/row.ts";
import { getSpacedRows, isCount, isNumber, SAMPLE_ROW_COUNT, type Sheet } from "../input/sheet.ts";
import { buildTable, createBlankHeadings } from "../table/table.ts";
import { checkWidths, getMedianWidth, groupRuns, isInteger } from "./matrix.ts";
import type { Reader } from "./reader.ts";

const HEADINGS = ["family", "individual", "father", "mother", "sex", "phenotype"];
const ROLES: ColumnRole[] = ["population", "id", "label", "label", "label", "label"];

/** Whether each genotype is one cell, such as AG. */
const isCompound = (rows: Row[]) =>
  rows.every(({ cells }) =>
    cells.slice(HEADINGS.length).every((cell) => /^([ACGTID]{2}|00)$/.test(cell)),
  );

const splitLetters = (cell: string) => [...cell];

/** A ped file. Its loci are named by joining the map file as a side table. */
export const plinkReader: Reader = {
  canRead(sheet) {
    const rows = getSpacedRows(sheet, SAMPLE_ROW_COUNT);
    const width = getMedianWidth(rows);
    if (width < 7 || (width % 2 === 1 && !isCompound(rows))) return false;
    if (!rows.every(({ cells }) => /^(0|1|2|-9|NA)$/.test(cells[4]))) return false;
    const hasBases = rows.some(({ cells }) => /^[ACGT]+$/i.test(cells[width - 1]));
    const founders = rows.filter(({ cells }) => cells[2] === "0" && cells[3] === "0");
    const isDistinctInEachRow = (column: number) => groupRuns(rows, column).length === rows.length;
    // STRUCTURE's second column is the population, which repeats.
    if (hasBases) return isDistinctInEachRow(1) || (isDistinctInEachRow(0) && founders.length > 0);
    return isDistinctInEachRow(1) && founders.length > rows.length / 2;
  },

  parse(sheet) {
    const rows = getSpacedRows(sheet);
    checkWidths(rows, 1);
    const alleleCount = getMedianWidth(rows) - HEADINGS.length;
    const hasCompoundCells = isCompound(rows);
    if (alleleCount < 1 || (alleleCount % 2 === 1 && !hasCompoundCells)) {
      throw new InputError({
        line: rows[0]?.line,
        found: "This is not a row of a PLINK ped file.",
        fix: "Give six columns on the individual, then two alleles for each locus.",
      });
    }
    const table = buildTable([...HEADINGS, ...createBlankHeadings(alleleCount)], rows);
    const lacksFamilies = table.columns[0].values.join() === "0";
    const roles = [
      ...ROLES.with(0, lacksFamilies ? "label" : "population"),
      ...new Array<ColumnRole>(alleleCount).fill("locus"),
    ];
    return {
      format: "plink",
      table,
      roles,
      getSplitter: () => (hasCompoundCells ? splitLetters : undefined),
    };
  },
};

/** Chromosome, name, distance and position, with no header. */
export function isPlinkMap(sheet: Sheet): boolean {
  const rows = getSpacedRows(sheet, SAMPLE_ROW_COUNT);
  const isMapRow = ({ cells }: Row) =>
    cells.length === 4 && isNumber(cells[2]) && isInteger(cells[3]);
  const hasLocusNames =
    rows.every(({ cells }) => !isCount(cells[1])) &&
    (groupRuns(rows, 1).length === rows.length || rows[0].cells[1] === ".");
  return rows.length > 0 && rows.every(isMapRow) && hasLocusNames;
}
