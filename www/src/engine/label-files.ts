import type { Reading } from "../formats/read.ts";
import { applyLabelEdits, joinSideTable, type SideTable } from "../formats/side-table.ts";
import type { Dataset } from "../model/dataset.ts";
import { InputError } from "../model/errors.ts";
import { type InputFile, TRUTH_COLUMN } from "../model/inputs.ts";

/** A genotype file with its side tables joined and its edits applied. */
export interface LabelledFile {
  file: InputFile;
  dataset: Dataset;
  warnings: string[];
}

export function labelFiles(
  readings: { file: InputFile; reading: Reading }[],
  sideTables: { file: InputFile; table: SideTable }[],
): LabelledFile[] {
  const labelled = readings.map(({ file, reading }) => ({
    file,
    dataset: reading.dataset,
    warnings: reading.warnings.map((warning) => `${file.name}: ${warning}`),
  }));
  for (const { file, table } of sideTables) {
    const roleMatches = labelled.filter((target) => target.file.role === file.labels);
    const targets = roleMatches.length > 0 ? roleMatches : labelled;
    const errors = targets.flatMap((target) => {
      try {
        const joined = joinSideTable(
          target.dataset,
          file.gives ? table : markTruthAsLabel(table),
          file,
        );
        target.dataset = joined.dataset;
        target.warnings.push(...joined.warnings);
        return [];
      } catch (error) {
        if (error instanceof InputError) return [error];
        throw error;
      }
    });
    // A side table is valid if it joins at least one of `targets`.
    if (targets.length > 0 && errors.length === targets.length) throw errors[0];
  }
  return labelled.map((labelledFile) => ({
    ...labelledFile,
    dataset: applyLabelEdits(labelledFile.dataset, labelledFile.file.edits),
  }));
}

/** Prevents TRUTH_COLUMN from becoming the population column of a file that has none. */
function markTruthAsLabel(table: SideTable): SideTable {
  const columns = table.columns.map((column) =>
    column.heading === TRUTH_COLUMN ? { ...column, role: column.role ?? "label" } : column,
  );
  return { ...table, columns };
}
