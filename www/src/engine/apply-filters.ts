// Quality filters: the engine selects the loci and individuals, and this module removes them.

import { createNameLookup } from "../formats/dataset/names.ts";
import { selectIndividuals } from "../formats/dataset/subset.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Filters, Removal, RemovalReason } from "../model/engine-types.ts";
import { InputError } from "../model/errors.ts";
import type { FilterChoices } from "../model/inputs.ts";
import type { LedgerEntry } from "../model/report.ts";
import { formatTruncatedList } from "../model/text-format.ts";
import { runWithStudy } from "./load-study.ts";

/** A catch has the baseline's loci, so only its individuals are filtered. */
export function applyFilters(dataset: Dataset, choices: FilterChoices, set: LedgerEntry["set"]) {
  if (!Object.values(choices).some(Boolean)) return { dataset, ledger: [] };
  const { ids } = dataset;
  const locusNames = dataset.loci.map(({ name }) => name);
  const idsToRemove = new Set(choices.removeIndividuals);
  const findLocus = createNameLookup(locusNames);
  const filters: Filters = {
    removeIndividuals: [...ids.keys()].filter((i) => idsToRemove.has(ids[i])),
    minIndividualCallRate: choices.minIndividualCallRate,
    removeDuplicates: choices.removeDuplicates,
    ...(set !== "catch" && {
      removeLoci: choices.removeLoci?.flatMap((name) => findLocus(name) ?? []),
      minLocusCallRate: choices.minLocusCallRate,
      minMinorAlleleFrequency: choices.minMinorAlleleFrequency,
      oneLocusPerTag: choices.oneSnpPerTag ? getRadTagIndexes(locusNames) : undefined,
    }),
  };
  const removed = runWithStudy(dataset, (study) => study.applyFilters(filters));
  if (removed.individualsKept === 0 || removed.lociKept === 0) {
    throw new InputError({
      found: `The filters leave the ${set} with no ${removed.lociKept === 0 ? "loci" : "individuals"}.`,
      fix: "Loosen them.",
    });
  }
  const createEntries = (what: LedgerEntry["what"], removals: Removal[], names: string[]) =>
    removals.map(({ index, reason }) => ({
      set,
      what,
      name: names[index],
      ...describeRemoval(reason, what, names),
    }));
  const listRetainedIndexes = (names: string[], removals: Removal[]) => {
    const removedIndexes = new Set(removals.map(({ index }) => index));
    return [...names.keys()].filter((index) => !removedIndexes.has(index));
  };
  const loci = listRetainedIndexes(locusNames, removed.loci).map((index) => dataset.loci[index]);
  const filtered = selectIndividuals(
    { ...dataset, loci },
    listRetainedIndexes(ids, removed.individuals),
    {
      keepAlleles: true,
    },
  );
  const ledger = [
    ...createEntries("locus", removed.loci, locusNames),
    ...createEntries("individual", removed.individuals, ids),
  ];
  return { dataset: filtered, ledger };
}

function describeRemoval(
  reason: RemovalReason,
  what: LedgerEntry["what"],
  names: string[],
): Pick<LedgerEntry, "filter" | "reason"> {
  const isLocus = what === "locus";
  switch (reason.kind) {
    case "named":
      return { filter: isLocus ? "removeLoci" : "removeIndividuals", reason: "Removed by name" };
    case "callRate":
      return {
        filter: isLocus ? "minLocusCallRate" : "minIndividualCallRate",
        reason: `Call rate ${reason.value.toFixed(3)}`,
      };
    case "minorAlleleFrequency":
      return {
        filter: "minMinorAlleleFrequency",
        reason: `Minor allele frequency ${reason.value.toFixed(4)}`,
      };
    case "duplicate":
      return {
        filter: "removeDuplicates",
        reason: `Matches ${names[reason.kept]} at ${reason.matching} of ${reason.shared} loci`,
      };
    case "sameTag":
      return { filter: "oneSnpPerTag", reason: `On the same RAD locus as ${names[reason.kept]}` };
  }
}

/** SNPs share a tag if their names differ only in a final position, as in 17_42 or 17:42:+. */
function getRadTagIndexes(names: string[]): (number | null)[] {
  const indexByTag = new Map<string, number>();
  return names.map((name) => {
    const tag = name.match(/^(.*\d)[:_](?:pos)?\d+(:[+-])?$/)?.[1];
    if (tag === undefined) return null;
    if (!indexByTag.has(tag)) indexByTag.set(tag, indexByTag.size);
    return indexByTag.get(tag) ?? null;
  });
}

/** A mistyped name in `removeIndividuals` or `removeLoci` would otherwise be ignored silently. */
export function listUnknownNameWarnings(
  datasets: Dataset[],
  { removeIndividuals = [], removeLoci = [] }: FilterChoices,
): string[] {
  const unknown = [
    ...removeIndividuals.filter((id) => !datasets.some(({ ids }) => ids.includes(id))),
    ...removeLoci.filter((name) =>
      datasets.every(
        ({ loci }) => createNameLookup(loci.map((locus) => locus.name))(name) === undefined,
      ),
    ),
  ];
  return unknown.length > 0
    ? [`Not found, and so not removed: ${formatTruncatedList(unknown)}.`]
    : [];
}
