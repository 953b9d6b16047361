import type { Dataset } from "../../model/dataset.ts";
import { InputError } from "../../model/errors.ts";
import { findSplitPopulation, getLabels } from "../../model/grouping.ts";
import type { LabelEdit } from "../../model/inputs.ts";
import { formatTruncatedList, quoteText } from "../../model/text-format.ts";
import { DEFAULT_HEADINGS, type GroupingField, getHeading, setLabels } from "./set-labels.ts";

const FIELDS: GroupingField[] = ["populations", "reportingGroups"];

/** Applies edits in order. Renaming a population to another's name merges the two. */
export function applyLabelEdits(dataset: Dataset, edits: LabelEdit[]): Dataset {
  const edited = edits.reduce(applyEdit, dataset);
  const split = findSplitPopulation(edited);
  if (split) throw new InputError(split.problem);
  return edited;
}

function applyEdit(dataset: Dataset, edit: LabelEdit): Dataset {
  const { populations, ids } = dataset;
  const population = populations?.names.indexOf(edit.population) ?? -1;
  if (!populations || population < 0) {
    throw new InputError({
      found: `There is no population ${quoteText(edit.population)} to edit.`,
      fix: populations
        ? `Choose from ${formatTruncatedList(populations.names)}.`
        : "Choose a population column first.",
    });
  }
  const { heading, field } = getEditTarget(dataset, edit);
  const oldGrouping = field ? dataset[field] : dataset.labels.get(heading);
  const labels = oldGrouping ? getLabels(oldGrouping) : ids.map(() => "");
  const newLabels = labels.map((label, i) =>
    populations.index[i] === population ? edit.value.trim() : label,
  );
  return setLabels(dataset, heading, newLabels, field);
}

function getEditTarget(
  dataset: Dataset,
  edit: LabelEdit,
): { heading: string; field?: GroupingField } {
  if (edit.kind === "label") {
    return {
      heading: edit.heading,
      field: FIELDS.find((field) => getHeading(dataset, field) === edit.heading),
    };
  }
  const field = edit.kind === "rename" ? "populations" : "reportingGroups";
  return { heading: getHeading(dataset, field) ?? DEFAULT_HEADINGS[field], field };
}
