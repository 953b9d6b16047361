import { InputError } from "../../model/errors.ts";
import type { ColumnRole } from "../../model/read-options.ts";
import { formatLocusCount, formatUngroupedCount, quoteText } from "../../model/text-format.ts";
import type { Row } from "../input/row.ts";
import { createDigitSplitter } from "../table/cells.ts";
import type { ParsedTable } from "../table/parsed-table.ts";
import { buildTable } from "../table/table.ts";

export interface PackedRow extends Row {
  id: string;
  population: string;
}

/**
 * Parses FSTAT and Genetix rows, whose genotypes are two concatenated alleles of `digitCount`
 * digits.
 */
export function parsePackedRows(
  format: string,
  names: string[],
  rows: PackedRow[],
  digitCount: number,
): ParsedTable {
  for (const { line, cells } of rows) {
    const invalidCell = cells.find((cell) => !createDigitSplitter(digitCount)(cell));
    if (invalidCell === undefined && cells.length === names.length) continue;
    throw new InputError({
      line,
      found: invalidCell
        ? `${quoteText(invalidCell)} is not a genotype of two ${digitCount}-digit alleles.`
        : `This row has ${formatUngroupedCount(cells.length, "genotype")} for ${formatLocusCount(names.length)}.`,
      fix: "Give every locus a genotype, with zeros where it is missing.",
    });
  }
  const labelledRows = rows.map(({ line, id, population, cells }) => ({
    line,
    cells: [id, population, ...cells],
  }));
  const table = buildTable(["id", "population", ...names], labelledRows);
  const roles = table.columns.slice(2).map(({ values }): ColumnRole => {
    const called = values.filter((cell) => Number(cell) > 0);
    return called.length > 0 && called.every((cell) => cell.length <= digitCount)
      ? "haploid"
      : "locus";
  });
  return {
    format,
    table,
    roles: ["id", "population", ...roles],
    getSplitter: () => createDigitSplitter(digitCount),
  };
}
