import { getLabels } from "../../model/grouping.ts";
import { deduplicateNames } from "../dataset/names.ts";
import { formatCsvCell, formatGenotypeRows, generateLines, type Writer } from "./writer.ts";

export const writeRubias: Writer = (dataset, warnings) => {
  const { loci, populations, reportingGroups, isReference } = dataset;
  const ids = deduplicateNames(dataset.ids);
  if (ids.some((id, i) => id !== dataset.ids[i]))
    warnings.push("Repeated ids were numbered, as rubias requires.");
  const collections = populations ? getLabels(populations) : [];
  const units = reportingGroups ? getLabels(reportingGroups) : [];
  const references = isReference ?? ids.map((_, i) => Boolean(collections[i]));
  if (!isReference)
    warnings.push(
      "Individuals with a population were written as reference, and any others as mixture.",
    );
  if (references.some((reference, i) => reference && !units[i])) {
    warnings.push("A collection without a reporting group was made its own reporting unit.");
  }
  const rows = formatGenotypeRows(
    [...ids.keys()],
    loci,
    ",",
    ([first = "NA", second = "NA"]) => `${formatCsvCell(first)},${formatCsvCell(second)}`,
  );
  const headings = loci.flatMap(({ name }) => [name, `${name}.1`]);
  const headerLine = ["sample_type", "repunit", "collection", "indiv", ...headings]
    .map(formatCsvCell)
    .join();
  return generateLines([headerLine], rows, ([i, row]) => {
    const type = references[i] ? "reference" : "mixture";
    const collection = collections[i] || type;
    const unit = units[i] || (references[i] ? collection : "NA");
    return [`${[type, unit, collection, ids[i]].map(formatCsvCell)},${row}`];
  });
};
