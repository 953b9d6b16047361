import { getPloidy } from "../../model/dataset.ts";
import { getLabels } from "../../model/grouping.ts";
import { recodeAsIntegers } from "./numeric-alleles.ts";
import {
  formatCsvCell,
  formatGenotypeRows,
  generateLines,
  groupByPopulation,
  type Writer,
} from "./writer.ts";

export const writeGenalex: Writer = (dataset, warnings) => {
  const isBinary = dataset.loci.every(({ kind }) => kind === "band");
  const loci = isBinary
    ? dataset.loci
    : recodeAsIntegers(dataset.loci, Number.MAX_SAFE_INTEGER, warnings);
  const isDiploid = loci.some((locus) => getPloidy(locus) === 2);
  if (isDiploid && loci.some((locus) => getPloidy(locus) === 1)) {
    warnings.push("GenAlEx cannot mix ploidies, so a haploid locus has 0 as its second allele.");
  }
  const missing = isBinary ? "-1" : "0";
  const { blocks, order } = groupByPopulation(dataset, warnings);
  const rows = formatGenotypeRows(order, loci, ",", ([first = missing, second = missing]) =>
    isDiploid ? `${first},${second}` : first,
  );
  const headerLines = [
    [
      loci.length,
      dataset.ids.length,
      blocks.length,
      ...blocks.map(({ members }) => members.length),
    ].join(),
    ["Genotypes", "", "", ...blocks.map(({ name }) => formatCsvCell(name))].join(),
    [
      "Sample",
      "Pop",
      ...loci.map(({ name }) => formatCsvCell(name) + (isDiploid ? "," : "")),
    ].join(),
  ];
  const populations = dataset.populations ? getLabels(dataset.populations) : [];
  return generateLines(headerLines, rows, ([i, row]) => [
    `${formatCsvCell(dataset.ids[i])},${formatCsvCell(populations[i] ?? "")},${row}`,
  ]);
};
