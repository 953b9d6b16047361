import { InputError } from "../../model/errors.ts";
import type { ColumnRole } from "../../model/read-options.ts";
import { createLimitError, MAX_SPLIT_BYTES } from "../dataset/limits.ts";
import { normalizeName } from "../dataset/names.ts";
import { getWidth, type Row } from "../input/row.ts";
import { findFirstFullRow, findHeader } from "../table/header.ts";
import { inferRolesFromHeadings } from "../table/headings.ts";
import { createChoice } from "../table/preview.ts";
import { buildTable, type Column, getCellValue, type Table } from "../table/table.ts";
import type { Reader } from "./reader.ts";

const LOCUS_HEADING = /^(locus|marker)(name|id)?$/;
const FIRST_ALLELE_HEADING = /^(haplotype|haplo?|allele)1$/;
const SECOND_ALLELE_HEADING = /^(haplotype|haplo?|allele)2$/;

const findHeading = (headings: string[], pattern: RegExp) =>
  headings.findIndex((heading) => pattern.test(normalizeName(heading)));
const hasReadCounts = (headings: string[]) =>
  [/^haplo$/, /^depth$/].every((pattern) => findHeading(headings, pattern) >= 0);

/** The long form, with a row for each individual at each locus. */
export const microhapReader: Reader = {
  usesSeparator: true,

  canRead(sheet) {
    const headings = sheet.getRows()[findFirstFullRow(sheet.getRows())]?.cells.slice(0, 100) ?? [];
    return (
      findHeading(headings, LOCUS_HEADING) >= 0 &&
      (findHeading(headings, FIRST_ALLELE_HEADING) >= 0 || hasReadCounts(headings))
    );
  },

  parse(sheet, options) {
    const { headerLine, headings, rows, table: longTable } = findHeader(sheet.getRows(), options);
    const headingRoles = inferRolesFromHeadings(headings);
    const [id, locus, first, second] = [
      headingRoles.indexOf("id"),
      ...[LOCUS_HEADING, FIRST_ALLELE_HEADING, SECOND_ALLELE_HEADING].map((pattern) =>
        findHeading(headings, pattern),
      ),
    ].map((c) => longTable.columns[c]);
    if (!id || !locus || !first || !second) {
      throw new InputError({
        line: headerLine,
        found: hasReadCounts(headings)
          ? "This table holds read counts, not called genotypes."
          : "A column of the long form is missing.",
        fix: "Export called genotypes, with the columns id, locus, haplotype.1 and haplotype.2.",
      });
    }
    const shortRow = rows.find((row) => getWidth(row) <= longTable.columns.indexOf(first));
    if (shortRow) {
      throw new InputError({
        line: shortRow.line,
        found: "This row stops before its alleles.",
        fix: "Complete it or remove it.",
      });
    }
    if (id.values.length * locus.values.length > MAX_SPLIT_BYTES / 4) {
      throw createLimitError(
        `${MAX_SPLIT_BYTES / 4e6} million genotypes in the long form`,
        "Export fewer loci.",
      );
    }
    const labels = longTable.columns.filter(
      (column) => ![id, locus, first, second].includes(column) && isConstantWithin(id, column),
    );
    const wideRows = pivotToWide(longTable, [id, ...labels], locus, [first, second]);
    const lociHeadings = locus.values.flatMap((name) => [name, name]);
    return {
      format: "microhap-long",
      table: buildTable(
        [id, ...labels].map((column) => column.heading).concat(lociHeadings),
        wideRows,
      ),
      roles: [
        "id",
        ...labels.map((column) => headingRoles[longTable.columns.indexOf(column)] ?? "label"),
        ...lociHeadings.map((): ColumnRole => "locus"),
      ],
      choices: [createChoice("headerLine", headerLine)],
    };
  },
};

/** Whether `column` is constant for each individual, as a population is and a read depth is not. */
function isConstantWithin(id: Column, column: Column): boolean {
  const firstCodes = new Map<number, number>();
  return id.codes.every((individual, row) => {
    if (!firstCodes.has(individual)) firstCodes.set(individual, column.codes[row]);
    return firstCodes.get(individual) === column.codes[row];
  });
}

function pivotToWide(
  { lines }: Table,
  labels: Column[],
  locus: Column,
  [first, second]: Column[],
): Row[] {
  const [id] = labels;
  const wideRows: Row[] = [];
  lines.forEach((line, row) => {
    wideRows[id.codes[row]] ??= { line, cells: labels.map((column) => getCellValue(column, row)) };
    const { cells } = wideRows[id.codes[row]];
    const offset = labels.length + 2 * locus.codes[row];
    const alleles = [getCellValue(first, row), getCellValue(second, row)];
    if (
      cells[offset] !== undefined &&
      [cells[offset], cells[offset + 1]].sort().join() !== alleles.toSorted().join()
    ) {
      throw new InputError({
        line,
        found: `${getCellValue(id, row)} has a second, different genotype at ${getCellValue(locus, row)}.`,
        fix: "Keep one row for each individual and locus.",
      });
    }
    [cells[offset], cells[offset + 1]] = alleles;
  });
  return wideRows;
}
