import type { Dataset, Grouping } from "./dataset.ts";

/** Groups individuals by their labels. An empty label gives the index -1. */
export function groupByLabel(labels: string[]): Grouping {
  const indexByLabel = new Map<string, number>();
  const index = new Int32Array(labels.length);
  labels.forEach((label, i) => {
    if (label && !indexByLabel.has(label)) indexByLabel.set(label, indexByLabel.size);
    index[i] = indexByLabel.get(label) ?? -1;
  });
  return { names: [...indexByLabel.keys()], index };
}

/** Each individual's label, empty if it has none. */
export const getLabels = ({ names, index }: Grouping): string[] =>
  Array.from(index, (groupIndex) => names[groupIndex] ?? "");

/** The first individual whose population has another reporting group in an earlier row. */
export function findSplitPopulation({
  populations,
  reportingGroups: groups,
  isReference,
}: Partial<Dataset>) {
  if (!populations || !groups) return undefined;
  const groupByPopulation = new Map<number, number>();
  for (let individual = 0; individual < groups.index.length; individual++) {
    const group = groups.index[individual];
    const population = populations.index[individual];
    // A mixture's rows may carry their true groups, which are independent of its collection name.
    if (population < 0 || group < 0 || isReference?.[individual] === false) continue;
    const firstGroup = groupByPopulation.get(population) ?? group;
    groupByPopulation.set(population, firstGroup);
    if (firstGroup === group) continue;
    const groupNames = `${groups.names[firstGroup]} and ${groups.names[group]}`;
    const found = `The collection ${populations.names[population]} is in two reporting units, ${groupNames}.`;
    const fix = "Give all of a collection the same reporting unit, or split it under two names.";
    return { individual, problem: { found, fix } };
  }
}
