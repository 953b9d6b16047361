// Labels a sample's sampling units (individuals with one origin) and strata (separate mixtures).

import { createNameLookup, deduplicateNames } from "../formats/dataset/names.ts";
import type { Dataset, Grouping } from "../model/dataset.ts";
import { InputError } from "../model/errors.ts";
import { getLabels, groupByLabel } from "../model/grouping.ts";
import { type Design, POPULATION_COLUMN } from "../model/inputs.ts";
import { formatTruncatedList, quoteText } from "../model/text-format.ts";
import type { LabelledFile } from "./label-files.ts";

/** Keys of the labels that a design adds. A file's headings never start with a space. */
export const UNITS_LABEL = " sampling units";
export const STRATA_LABEL = " mixtures of the catch";

/** Labels each file's units and strata, with names that are distinct across `files`. */
export function applyDesign(files: LabelledFile[], { units, strata }: Design): LabelledFile[] {
  const labelled = files.map((part) => ({
    ...part,
    dataset: { ...part.dataset, labels: new Map(part.dataset.labels) },
  }));
  const setLabel = (label: string, groupings: Grouping[]) => {
    const names = deduplicateNames(groupings.flatMap(({ names }) => names));
    groupings.forEach(({ names: fileNames, index }, fileIndex) => {
      labelled[fileIndex].dataset.labels.set(label, {
        names: names.splice(0, fileNames.length),
        index,
      });
    });
  };
  if (units)
    setLabel(
      UNITS_LABEL,
      files.map((file) => requireColumn(file, units)),
    );
  const createStrata = (part: LabelledFile) => {
    const { ids, isReference, populations } = part.dataset;
    // In the rubias layout a catch's collection names its mixture. Genepop blocks are ambiguous.
    const grouping = strata ? requireColumn(part, strata) : isReference && populations;
    const stem = part.file.name.replace(/(\.\w{2,9})?(\.gz)?$/, "");
    const labels = grouping ? getLabels(grouping) : ids.map(() => "");
    return groupByLabel(labels.map((label) => label || stem));
  };
  setLabel(STRATA_LABEL, files.map(createStrata));
  return labelled;
}

export function findColumn({ labels, populations }: Dataset, heading: string) {
  if (heading.toLowerCase() === POPULATION_COLUMN && populations) return populations;
  return [...labels.values()][createNameLookup([...labels.keys()])(heading) ?? -1] as
    | Grouping
    | undefined;
}

function requireColumn({ file, dataset }: LabelledFile, heading: string): Grouping {
  const grouping = findColumn(dataset, heading);
  if (grouping) return grouping;
  const headings = [...(dataset.populations ? [POPULATION_COLUMN] : []), ...dataset.labels.keys()];
  throw new InputError({
    file: file.name,
    found: `There is no label column ${quoteText(heading)}.`,
    fix:
      headings.length > 0
        ? `Choose from ${formatTruncatedList(headings)}.`
        : "Add one, or add a side table.",
  });
}
