import type { Dataset, Grouping, Locus } from "../../model/dataset.ts";
import { groupByLabel } from "../../model/grouping.ts";
import { buildLocus, countGenotypes, getCalledAlleles } from "./locus.ts";

/**
 * The individuals at `indexes`, in that order, without unused labels and alleles. `keepAlleles`
 * preserves the allele coding, so that it still matches another dataset's.
 */
export function selectIndividuals(
  dataset: Dataset,
  indexes: number[],
  { keepAlleles = false } = {},
): Dataset {
  const selectValues = <T>(values: ArrayLike<T>) => indexes.map((i) => values[i]);
  const selectGrouping = ({ names, index }: Grouping) =>
    groupByLabel(selectValues(index).map((i) => names[i] ?? ""));
  const selectOptionalGrouping = (grouping?: Grouping) => {
    const selected = grouping && selectGrouping(grouping);
    return selected?.names.length ? selected : undefined;
  };
  const selectCalls = (locus: Locus) => {
    const calls = Uint16Array.from(selectValues(locus.calls));
    if (keepAlleles) return { ...locus, calls };
    const counts = countGenotypes({ ...locus, calls });
    const called = getCalledAlleles(locus).map((alleles, i) => (counts[i] > 0 ? alleles : []));
    return buildLocus(locus, called, calls);
  };
  return {
    ...dataset,
    ids: selectValues(dataset.ids),
    loci: dataset.loci.map(selectCalls),
    populations: selectOptionalGrouping(dataset.populations),
    reportingGroups: selectOptionalGrouping(dataset.reportingGroups),
    isReference: dataset.isReference && selectValues(dataset.isReference),
    labels: new Map(
      [...dataset.labels].map(([heading, labels]) => [heading, selectGrouping(labels)]),
    ),
  };
}
