import type { ColumnRole } from "../../model/read-options.ts";
import { getSpacedRows, SAMPLE_ROW_COUNT } from "../input/sheet.ts";
import { createAmbiguityError, createChoice } from "../table/preview.ts";
import { buildTable, buildTwoRowTable, createBlankHeadings } from "../table/table.ts";
import { checkRowPairs, checkWidths, getMedianWidth, groupRuns, isInteger } from "./matrix.ts";
import type { Reader } from "./reader.ts";

/** A matrix of integers whose last column numbers the individuals, or else their groups. */
export const bapsReader: Reader = {
  canRead(sheet) {
    const sample = getSpacedRows(sheet, SAMPLE_ROW_COUNT);
    if (!sample.every(({ cells }) => cells.length > 1 && cells.every(isInteger))) return false;
    const runs = groupRuns(getSpacedRows(sheet), -1);
    return runs.length > 1 && runs.every(([{ cells }], i) => Number(cells.at(-1)) === i + 1);
  },

  parse(sheet, options) {
    const rows = getSpacedRows(sheet);
    checkWidths(rows, -1);
    const locusCount = Math.max(0, getMedianWidth(rows) - 1);
    const headings = [...createBlankHeadings(locusCount), "number"];
    const runs = groupRuns(rows, -1);
    const createRoles = (markerRole: ColumnRole, lastRole: ColumnRole) => [
      ...new Array<ColumnRole>(locusCount).fill(markerRole),
      lastRole,
    ];
    const rowsPerIndividual =
      options.rowsPerIndividual ?? (runs.length === rows.length ? 1 : undefined);
    if (!rowsPerIndividual) {
      throw createAmbiguityError(
        {
          found:
            "Rows that end in the same number may be a diploid's two gene copies or a group of haploids.",
          fix: "Choose the rows per individual: 2 for diploids, 1 for haploids.",
          option: "rowsPerIndividual",
          values: [2, 1],
        },
        buildTable(headings, rows),
        createRoles("locus", "id"),
      );
    }
    if (rowsPerIndividual === 2) checkRowPairs(runs, -1);
    const isGrouped = runs.length * rowsPerIndividual < rows.length;
    const ploidy = rowsPerIndividual === 2 ? "diploid" : "haploid";
    return {
      format: "baps",
      table: (rowsPerIndividual === 2 ? buildTwoRowTable : buildTable)(headings, rows),
      roles: createRoles(
        rowsPerIndividual === 2 ? "locus" : "haploid",
        isGrouped ? "population" : "id",
      ),
      zeroMayBeAllele: true,
      choices: [createChoice("rowsPerIndividual", rowsPerIndividual, [1, 2])],
      warnings: [
        `Read as ${ploidy} BAPS data whose last column numbers the ${isGrouped ? "groups" : "individuals"}.`,
      ],
    };
  },
};
