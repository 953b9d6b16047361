import { formatTruncatedList } from "../../model/text-format.ts";
import { recodeAsIntegers } from "./numeric-alleles.ts";
import { formatGenotypeRows, generateLines, sanitizeNames, type Writer } from "./writer.ts";

const FORBIDDEN = /[\s,;"|#]/g;
const MISSING = "-9";
const MAX_ALLELE = 32_767;

/**
 * A row of locus names, then two rows per individual. A haploid locus is missing on the second row.
 */
export const writeStructure: Writer = (dataset, warnings) => {
  const { populations } = dataset;
  const loci = recodeAsIntegers(dataset.loci, MAX_ALLELE, warnings);
  const ids = sanitizeNames(dataset.ids, FORBIDDEN, warnings);
  const [firstRows, secondRows] = [0, 1].map((copy) =>
    formatGenotypeRows([...ids.keys()], loci, "\t", (alleles) => alleles[copy] ?? MISSING),
  );
  if (populations) {
    const legend = formatTruncatedList(populations.names.map((name, i) => `${name}=${i + 1}`));
    warnings.push(`Populations were numbered in order of first appearance: ${legend}.`);
  }
  const labels = ids.map((id, i) => (populations ? `${id}\t${populations.index[i] + 1}` : id));
  const names = sanitizeNames(
    loci.map(({ name }) => name),
    FORBIDDEN,
    warnings,
  );
  const headerLine = [...(populations ? ["", ""] : [""]), ...names].join("\t");
  return generateLines([headerLine], firstRows, ([i, first]) =>
    [first, secondRows.next().value?.[1]].map((row) => `${labels[i]}\t${row}`),
  );
};
