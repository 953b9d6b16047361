import { InputError } from "../../model/errors.ts";
import { formatUngroupedCount } from "../../model/text-format.ts";
import type { Row } from "../input/row.ts";
import { getSpacedRows, isCount, type Sheet } from "../input/sheet.ts";
import { parsePackedRows } from "./packed-rows.ts";
import type { Reader } from "./reader.ts";

const isCountRow = (row?: Row) =>
  row?.cells.length === 4 && row.cells.every(isCount) && /^[123]$/.test(row.cells[3]);
const hasOneCell = ({ cells }: Row, sheet: Sheet) =>
  cells.length === 1 || (!isCount(cells[0]) && !/[\t,;]/.test(sheet.lines[0].trim()));

export const fstatReader: Reader = {
  canRead(sheet) {
    const [counts, ...rest] = getSpacedRows(sheet, 3);
    // A GenAlEx file of one population also starts with four numbers, but its third row is wide.
    const names = rest.slice(0, Number(counts?.cells[1]));
    return isCountRow(counts) && names.every((row) => hasOneCell(row, sheet));
  },

  parse(sheet) {
    const [counts, ...rest] = getSpacedRows(sheet);
    if (!isCountRow(counts)) {
      throw new InputError({
        line: counts?.line,
        found: "This is not the first line of an FSTAT file.",
        fix: "Give the populations, loci, highest allele and digits per allele (1 to 3).",
      });
    }
    const [populationCount, locusCount, , digitCount] = counts.cells.map(Number);
    const names = rest.slice(0, locusCount);
    const earlyGenotypeRow = names.find(({ cells }) => cells.length > 2 && cells.every(isCount));
    if (earlyGenotypeRow) {
      throw new InputError({
        line: earlyGenotypeRow.line,
        found: `Genotypes start after ${formatUngroupedCount(names.indexOf(earlyGenotypeRow), "locus name")}, but the first line announces ${locusCount}.`,
        fix: "Put each locus name on a line of its own, or correct the count.",
      });
    }
    const body = rest.slice(locusCount);
    // quantiNemo appends five columns for age, sex and parentage.
    const hasExtras = body.every(({ cells }) => cells.length === locusCount + 6);
    const rows = body.map(({ line, cells }) => ({
      line,
      id: "",
      population: cells[0].replace(/^0+(?=\d)/, ""),
      cells: cells.slice(1, hasExtras ? locusCount + 1 : undefined),
    }));
    const parsed = parsePackedRows(
      "fstat",
      names.map(({ cells }) => cells.join(" ")),
      rows,
      digitCount,
    );
    const actualCount = parsed.table.columns[1].values.length;
    const warnings = [];
    if (actualCount !== populationCount)
      warnings.push(
        `The first line announces ${formatUngroupedCount(populationCount, "population")}, and the file has ${actualCount}.`,
      );
    if (hasExtras) warnings.push("The five columns after the loci were left out.");
    return { ...parsed, warnings };
  },
};
