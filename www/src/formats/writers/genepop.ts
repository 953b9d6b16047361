import { getPloidy } from "../../model/dataset.ts";
import { recodeAsIntegers } from "./numeric-alleles.ts";
import {
  formatGenotypeRows,
  generateLines,
  groupByPopulation,
  sanitizeNames,
  type Writer,
} from "./writer.ts";

/** A name cannot contain a separator or equal the keyword Pop. */
const FORBIDDEN = /[,;"\t\r\n]|(?<=^pop)$/gi;

export const writeGenepop: Writer = (dataset, warnings) => {
  const loci = recodeAsIntegers(dataset.loci, 999, warnings);
  const ids = sanitizeNames(dataset.ids, FORBIDDEN, warnings);
  const { blocks, order } = groupByPopulation(dataset, warnings);
  const rows = formatGenotypeRows(order, loci, " ", (alleles, locus) =>
    alleles
      .map((allele) => allele.padStart(3, "0"))
      .join("")
      .padEnd(3 * getPloidy(locus), "0"),
  );
  const title = blocks.map(({ name }) => name.replace(/\s+/g, " ") || "unlabelled").join("; ");
  if (dataset.populations)
    warnings.push("Genepop does not name populations, so their names are in the title line.");
  const headerLines = [
    dataset.populations ? `Populations: ${title}` : "Genotypes",
    ...sanitizeNames(
      loci.map(({ name }) => name),
      FORBIDDEN,
      warnings,
    ),
  ];
  const blockStarts = new Set(blocks.map(({ members }) => members[0]));
  return generateLines(headerLines, rows, ([i, row]) => [
    ...(blockStarts.has(i) ? ["Pop"] : []),
    `${ids[i]} , ${row}`,
  ]);
};
