import { InputError } from "../../model/errors.ts";
import { formatUngroupedCount } from "../../model/text-format.ts";
import type { Row } from "../input/row.ts";
import { getSpacedRows, isCount } from "../input/sheet.ts";
import { type PackedRow, parsePackedRows } from "./packed-rows.ts";
import type { Reader } from "./reader.ts";

const ID_WIDTH = 10;

const isAlleleList = (row?: Row) =>
  row?.cells.every(isCount) && Number(row.cells[0]) === row.cells.length - 1;

export const genetixReader: Reader = {
  canRead(sheet) {
    const [locusRow, populationRow, name, alleles] = getSpacedRows(sheet, 4);
    const hasCounts = [locusRow, populationRow].every(
      (row) => isCount(row?.cells[0]) && !isCount(row.cells[1]),
    );
    return (
      hasCounts &&
      Boolean(isAlleleList(alleles)) &&
      !name.cells.slice(1).some((cell) => /^\d{3}/.test(cell))
    );
  },

  parse(sheet) {
    const rows = getSpacedRows(sheet);
    let nextIndex = 0;
    const consumeRow = (expected: string, isValid: (row: Row) => unknown = () => true): Row => {
      const row = rows[nextIndex++];
      if (row && isValid(row)) return row;
      throw new InputError({
        line: (row ?? rows.at(-1))?.line,
        found: row
          ? `This line should hold ${expected}.`
          : `The file ends where ${expected} should follow.`,
        fix: "Check the counts of loci, populations and individuals above it.",
      });
    };
    const readCount = (expected: string) =>
      Number(consumeRow(expected, ({ cells }) => isCount(cells[0]) && !isCount(cells[1])).cells[0]);

    const locusCount = readCount("the number of loci");
    const populationCount = readCount("the number of populations");
    const names: string[] = [];
    while (names.length < locusCount) {
      names.push(consumeRow("a locus name").cells.join(" "));
      consumeRow("the locus's alleles", ({ cells }) => cells.every(isCount));
    }
    const individuals: PackedRow[] = [];
    for (let block = 0; block < populationCount; block++) {
      const population = consumeRow("a population's name").cells.join(" ");
      const size = readCount(`the size of ${population}`);
      for (let i = 0; i < size; i++) {
        const { line, cells } = consumeRow(
          `an individual with ${formatUngroupedCount(locusCount, "genotype")}`,
          (row) => row.cells.length >= locusCount,
        );
        const id = cells.slice(0, -locusCount).join(" ");
        // An id of ID_WIDTH characters has no separator before the first genotype.
        const isJoined = !id && cells[0].length === ID_WIDTH + 6;
        individuals.push(
          isJoined
            ? {
                line,
                population,
                id: cells[0].slice(0, ID_WIDTH),
                cells: cells.with(0, cells[0].slice(ID_WIDTH)),
              }
            : { line, population, id, cells: cells.slice(-locusCount) },
        );
        const isMisaligned =
          individuals[individuals.length - 1].cells.some((cell) => cell.length !== 6) ||
          /\s\d{6}$/.test(id);
        if (isMisaligned) {
          throw new InputError({
            line,
            found: `This row does not hold an id and ${formatUngroupedCount(locusCount, "genotype")} of 6 digits.`,
            fix: "Give every locus a genotype, with 000000 where it is missing.",
          });
        }
      }
    }
    if (nextIndex < rows.length)
      consumeRow("nothing, since every population has been read", () => false);
    return parsePackedRows("genetix", names, individuals, 3);
  },
};
