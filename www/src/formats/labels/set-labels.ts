import type { Dataset, Grouping } from "../../model/dataset.ts";
import { groupByLabel } from "../../model/grouping.ts";

export type GroupingField = "populations" | "reportingGroups";

export const DEFAULT_HEADINGS = { populations: "population", reportingGroups: "reporting group" };

const isSameGrouping = (a: Grouping, b?: Grouping) =>
  a.names.join("\n") === b?.names.join("\n") && a.index.every((number, i) => number === b.index[i]);

/** The heading under which `labels` lists the populations or the reporting groups. */
export const getHeading = (dataset: Dataset, field: GroupingField): string | undefined =>
  [...dataset.labels].find(([, grouping]) => grouping === dataset[field])?.[0] ??
  [...dataset.labels].find(([, grouping]) => isSameGrouping(grouping, dataset[field]))?.[0];

/**
 * A copy of `dataset` with the label column `heading` set, and also assigned to `field` if given.
 */
export function setLabels(
  dataset: Dataset,
  heading: string,
  labels: string[],
  field?: GroupingField,
): Dataset {
  const grouping = groupByLabel(labels);
  const changed = { ...dataset, labels: new Map(dataset.labels).set(heading, grouping) };
  if (field) changed[field] = grouping.names.length > 0 ? grouping : undefined;
  return changed;
}
