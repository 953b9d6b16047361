import type { Dataset } from "../model/dataset.ts";
import type { ReadOptions } from "../model/read-options.ts";
import { formatTruncatedList, formatUngroupedCount } from "../model/text-format.ts";
import { deduplicateNames, findDuplicateNames } from "./dataset/names.ts";
import { READ_OPTIONS } from "./input/options.ts";
import { checkSimilarLabels } from "./labels/similar-labels.ts";
import type { Reading } from "./table/parsed-table.ts";

/** Deduplicates locus names, and adds the warnings that apply to every format. */
export function addCommonWarnings(reading: Reading, options: ReadOptions): Reading {
  const { dataset } = reading;
  const warnings = [...reading.warnings];
  const addWarning = (names: string[], sentence: string) => {
    if (names.length > 0) warnings.push(`${sentence}: ${formatTruncatedList(names)}.`);
  };
  addWarning(
    findUnusedOptions(reading, options),
    `These options do not apply to this ${reading.format} file`,
  );
  const names = dataset.loci.map((locus) => locus.name);
  addWarning(findDuplicateNames(names), "Locus names that occur more than once were numbered");
  addWarning(
    findDuplicateNames(dataset.ids),
    "These ids occur more than once, and every row was kept",
  );
  warnings.push(...checkSimilarLabels(dataset));
  const unassignedIds = findIndexes(dataset.populations?.index ?? [], -1).map(
    (i) => dataset.ids[i],
  );
  addWarning(
    unassignedIds,
    `No population for ${formatUngroupedCount(unassignedIds.length, "individual")}`,
  );
  const untypedIds = findUntypedIds(dataset);
  addWarning(
    untypedIds,
    `No genotype at any locus for ${formatUngroupedCount(untypedIds.length, "individual")}`,
  );
  const loci = deduplicateNames(names).map((name, i) => ({ ...dataset.loci[i], name }));
  return { ...reading, dataset: { ...dataset, loci }, warnings };
}

function findIndexes(values: Pick<number[], "indexOf">, value: number): number[] {
  const indexes: number[] = [];
  for (let i = values.indexOf(value); i >= 0; i = values.indexOf(value, i + 1)) indexes.push(i);
  return indexes;
}

const findUntypedIds = ({ ids, loci }: Dataset) =>
  findIndexes(loci[0].calls, 0)
    .filter((i) => loci.every(({ calls }) => calls[i] === 0))
    .map((i) => ids[i]);

function findUnusedOptions({ format, preview }: Reading, options: ReadOptions): string[] {
  const usedKeys = [
    "encoding",
    ...(format === "vcf" ? [] : ["columns"]),
    ...preview.choices.map(({ option }) => option),
  ];
  return READ_OPTIONS.filter(
    ({ key }) => options[key] !== undefined && !usedKeys.includes(key),
  ).map(({ label }) => label);
}
